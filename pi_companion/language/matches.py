"""The score, the cube, resigning, and the start and end of games."""

from typing import assert_never

from pi_companion.language import N_, _, club, phrases
from pi_companion.language.phrases import capital, joined
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.game import CubeAction, CubeWord, Ending
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import MenuItem
from pi_companion.rules.scoring import Cube

WINS = {
    1: N_("{name} wins a single game, {points}."),
    2: N_("{name} wins a gammon, {points}."),
    3: N_("{name} wins a backgammon, {points}."),
}
OTHER_WINS = {Ending.PASSED: N_("{name} wins the game, {points}."), Ending.TIME: N_("{name} wins on time, {points}.")}
RESIGNATIONS = {
    1: N_("{name} resigns a single game."),
    2: N_("{name} resigns a gammon."),
    3: N_("{name} resigns a backgammon."),
}
CUBE_ACTIONS = {
    CubeWord.DOUBLE: N_("{name} doubles to {value}."),
    CubeWord.TAKE: N_("{name} takes, and has the cube at {value}."),
    CubeWord.BEAVER: N_("{name} beavers, and keeps the cube at {value}."),
    CubeWord.RACCOON: N_("{name} raccoons, and the cube goes to {value}."),
    CubeWord.PASS: N_("{name} passes the double."),
}
MENU_ITEMS = {
    MenuItem.PAUSE: N_("pause"),
    MenuItem.RESIGN_SINGLE: N_("resign a single game"),
    MenuItem.RESIGN_GAMMON: N_("resign a gammon"),
    MenuItem.RESIGN_BACKGAMMON: N_("resign a backgammon"),
    MenuItem.NEW_MATCH: N_("start a new match"),
    **club.MENU_ITEMS,
    MenuItem.PAIR: N_("pair a phone"),
    MenuItem.SHUT_DOWN: N_("shut down"),
}


def match_news(message: say.MatchNews | CubeAction | say.ResignationOffered, phrasing: Phrasing) -> str:
    who = phrasing.who
    match message:
        case say.Score((first, second), (won, lost), length):
            score = f"{phrasing.person(first)} {won}, {phrasing.person(second)} {lost}"
            return _("{score}, in a match to {length}.", score=score, length=length) if length else f"{score}."
        case say.Resumed(in_play, on_other_terms):
            then = _("Checking the board against its record.") if in_play else _("Set up the next game.")
            terms = on_other_terms and _("It keeps its own terms. Others need a new match.")
            return joined(_("The last match goes on."), terms, then)
        case say.NewGameOffered():
            return _("This is the opening position, but a game is unfinished.")
        case say.BoardAgrees():
            return _("The board agrees with the record.")
        case say.MatchLeft():
            return _("That match is put away. Set up the board for a new one.")
        case say.GameReady(crawford):
            return joined(_("The board is set up."), crawford and _("This is the Crawford game, with no doubling."))
        case say.Seated(name):
            return _("{name} plays light.", name=phrasing.person(name))
        case say.GameWon(winner, points, level, ending):
            return capital(_(OTHER_WINS.get(ending, WINS[level]), name=who(winner), points=phrases.points(points)))
        case say.MatchWon(name=name):
            return _("{name} wins the match.", name=phrasing.person(name))
        case say.Paused():
            return _("Paused.")
        case say.Menu(item):
            return _("Menu: {item}?", item=_(MENU_ITEMS[item]))
        case say.Chosen(item):
            return _("Shutting down.") if item is MenuItem.SHUT_DOWN else ""
        case say.PlayOn(player):
            return _("Play goes on. It is {name}'s turn.", name=who(player))
        case CubeAction(player, word, value):
            on_a_die = _("If a die is your cube, turn it to {pips}.", pips=Cube(value).pips)
            taken = word in (CubeWord.TAKE, CubeWord.BEAVER, CubeWord.RACCOON) and phrasing.buttons
            return joined(capital(_(CUBE_ACTIONS[word], name=who(player), value=value)), taken and on_a_die)
        case say.ResignationOffered(player, level):
            return capital(_(RESIGNATIONS[level], name=who(player)))
        case _:
            assert_never(message)

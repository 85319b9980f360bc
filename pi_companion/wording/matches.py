"""The score, the cube, resigning, and the start and end of games."""

from typing import assert_never

from pi_companion.referee import announcements as say
from pi_companion.referee.game import CubeAction, CubeWord, Ending
from pi_companion.rules.scoring import Cube
from pi_companion.wording.phrases import counted

LEVELS = {1: "a single game", 2: "a gammon", 3: "a backgammon"}
CUBE_ACTIONS = {
    CubeWord.DOUBLE: "{Player} doubles to {value}. {Other}: hold main to take, or hold side to pass.",
    CubeWord.TAKE: "{Player} takes, and has the cube at {value} ({pips} on a die).",
    CubeWord.BEAVER: "{Player} beavers, and keeps the cube at {value} ({pips} on a die).",
    CubeWord.PASS: "{Player} passes the double.",
}


def match_news(message: say.MatchNews | CubeAction | say.ResignationOffered) -> str:
    match message:
        case say.Score((first, second), (won, lost), length):
            return f"{first} {won}, {second} {lost}" + (f", in a match to {length}." if length else ".")
        case say.Resumed(in_play):
            return "The last match goes on. " + (
                "Checking the board against its record." if in_play else "Set up the next game."
            )
        case say.NewGameOffered():
            return "This is the opening position, but a game is unfinished. Hold main to drop it, or put it back."
        case say.BoardAgrees():
            return "The board agrees with the record."
        case say.MatchLeft():
            return "That match is put away. Set up the board for a new one."
        case say.GameReady(crawford):
            rule = " This is the Crawford game, with no doubling." * crawford
            return f"The board is set up.{rule} Whoever plays light, press your main button."
        case say.Seated(name):
            return f"{name} plays light."
        case say.GameWon(winner, points, level, ending):
            how = {Ending.PASSED: "the game", Ending.TIME: "on time"}.get(ending, LEVELS[level])
            return f"{winner.title()} wins {how}, {counted(points, 'point')}."
        case say.MatchWon(name=name):
            return f"{name} wins the match."
        case say.Paused():
            return "Paused. Press a main button to go on."
        case say.Menu(item):
            return f"Menu: {item}? Hold your main button to choose it. Tap side for the next, or main to leave."
        case say.PlayOn(player):
            return f"Play goes on. It is {player}'s turn."
        case CubeAction(player, word, value):
            pips = counted(Cube(value).pips, "pip")
            return CUBE_ACTIONS[word].format(Player=player.title(), Other=player.other.title(), value=value, pips=pips)
        case say.ResignationOffered(player, level):
            offer = f"{player.title()} resigns {LEVELS[level]}."
            return f"{offer} {player.other.title()}: hold main to accept, or hold side to refuse."
        case _:
            assert_never(message)

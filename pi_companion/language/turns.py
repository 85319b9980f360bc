"""Rolls, verdicts, questions and undo."""

from typing import assert_never

from pi_companion.language import _
from pi_companion.language.faults import NAMES, broken_rule
from pi_companion.language.phrases import capital, either, joined, roll
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.candidates import Candidate
from pi_companion.match.game import CubeAction, Edit, Turn
from pi_companion.messages import announcements as say
from pi_companion.rules import Correction
from pi_companion.rules.sides import Side

MAX_NAMED_ROLLS = 3


def dice_news(message: say.DiceNews, phrasing: Phrasing) -> str:
    match message:
        case say.DiceSealed(digest):
            sealed = _(
                "The dice are sealed as {hash}. Each player may add a phrase before the first throw.", hash=digest
            )
            return "" if phrasing.spoken else sealed
        case say.PhraseTaken(name):
            return _("{name}'s phrase is mixed into the dice.", name=name)
        case say.SeedShown(seed):
            return "" if phrasing.spoken else _("The dice's seed was {seed}", seed=seed)
        case say.OpeningThrow(light, dark):
            thrown = _("Light throws {light} and dark throws {dark}.", light=light, dark=dark)
            return joined(thrown, light == dark and _("A tie: throwing again."))
        case say.Rolled(player, dice, can_move):
            text = _("{name} rolls {roll}.") if can_move else _("{name} rolls {roll} and has no legal play.")
            return capital(text.format(name=phrasing.who(player), roll=phrasing.roll(dice)))
        case _:
            assert_never(message)


def turn_news(message: say.TurnNews, phrasing: Phrasing) -> str:
    match message:
        case say.LegalPlay():
            return _played(message, phrasing)
        case say.IllegalPlay(player, violation):
            steps = phrasing.steps(violation.way_back, player)
            way_back = steps and _("To start again, move {steps}.", steps=steps)
            return joined(_("Illegal."), broken_rule(violation, player, phrasing), way_back)
        case say.Unchanged(player, dice):
            return joined(_("Nothing has moved."), _to_play(player, dice and phrasing.roll(dice), phrasing))
        case say.Obstructed():
            return _("Part of the board cannot be seen. Clear the view, and I will look again.")
        case say.Question(player, asked, candidates, index):
            count = _("({number} of {total})", number=index + 1, total=len(candidates))
            return joined(
                _question(candidates[index], player, asked, phrasing),
                phrasing.buttons and not phrasing.spoken and count,
            )
        case say.NoneFitted():
            return _("Then straighten the checkers and press the main button again, or enter the play by hand.")
        case say.ConsentRequest(is_undo=True):
            return _("Take the play back? The next roll has been seen already, so both players must agree.")
        case say.ConsentRequest():
            return _("This leaves the match unfinished, for good.")
        case say.Undone():
            return _undone(message, phrasing)
        case say.Edited(player):
            return _("The position is set, with {name} on roll.", name=phrasing.who(player))
        case _:
            assert_never(message)


def _question(candidate: Candidate, player: Side, asked: Side, phrasing: Phrasing) -> str:
    name = phrasing.who(player)
    if candidate.play and candidate.play.moves:
        return capital(_("Did {name} play {play}?", name=name, play=phrasing.play(candidate.play, player)))
    if not (candidate.violation and candidate.violation.way_back):
        return capital(_("Did {name} leave the board as it was?", name=name))
    steps = phrasing.steps(
        (Correction(step.own, step.end, step.start) for step in candidate.violation.way_back), player
    )
    if asked is player:
        fault = _("That would be illegal: {fault}.", fault=_(NAMES[candidate.violation.fault]))
        return joined(_("Was this moved: {steps}?", steps=steps), fault)
    return _("Let the illegal play stand ({steps})?", steps=steps)


def marks(turn: Turn) -> list[str]:
    """What a reviewer should know of a recorded turn. It goes into .mat files, so it is always in English."""
    found = []
    if turn.inferred:
        found.append(f"dice inferred as {' or '.join(map(roll, turn.rolls))}")
    if turn.doubtful:
        found.append("doubtful")
    if turn.fault:
        found.append(f"stands in for an illegal board ({turn.fault})" if turn.is_legal else f"illegal ({turn.fault})")
    return found


def _played(news: say.LegalPlay, phrasing: Phrasing) -> str:
    name, play = phrasing.who(news.player), phrasing.play(news.play, news.player)
    named = 0 < len(news.inferred) <= MAX_NAMED_ROLLS
    return joined(
        capital(_("{name} plays {play}.", name=name, play=play) if play else _("{name} passes.", name=name)),
        named and _("The roll must have been {rolls}.", rolls=either(map(phrasing.roll, news.inferred))),
        (news.fault or news.doubtful) and _("It stands, marked for review."),
    )


def _to_play(player: Side, dice: str | None, phrasing: Phrasing) -> str:
    name = phrasing.who(player)
    return capital(
        _("{name} has {roll} to play.", name=name, roll=dice) if dice else _("{name} is to play.", name=name)
    )


def _undone(undone: say.Undone, phrasing: Phrasing) -> str:
    match undone.entry:
        case Turn(player, play=play):
            what = phrasing.play(play, player) or _("the turn with no move")
        case CubeAction():
            what = _("the cube action")
        case Edit():
            what = _("the edit")
        case _:
            what = _("the end of the game")
    steps = phrasing.steps(undone.way_back, undone.player)
    way_back = _("With the earlier undo, move {steps} in all.") if undone.covers_earlier else _("Move {steps}.")
    return joined(
        _("Taken back: {what}.", what=what),
        steps and way_back.format(steps=steps),
        undone.dice and _to_play(undone.player, phrasing.roll(undone.dice), phrasing),
    )

"""Rolls, verdicts, questions and undo."""

from typing import assert_never

from pi_companion.referee import announcements as say
from pi_companion.referee.game import CubeAction, Edit, Turn
from pi_companion.rules import Correction
from pi_companion.wording.faults import broken_rule, steps
from pi_companion.wording.phrases import listed, roll


def dice_news(message: say.DiceNews) -> str:
    match message:
        case say.DiceSealed(digest):
            return f"The dice are sealed as {digest}. Each player may add a phrase before the first throw."
        case say.PhraseTaken(name):
            return f"{name}'s phrase is mixed into the dice."
        case say.SeedShown(seed):
            return f"The dice's seed was {seed}"
        case say.OpeningThrow(light, dark):
            return f"Light throws {light} and dark throws {dark}." + (" A tie: throwing again." * (light == dark))
        case say.Rolled(player, dice, can_move):
            rest = "." if can_move else " and has no legal play. Press the main button to pass."
            return f"{player.title()} rolls {roll(dice)}{rest}"
        case _:
            assert_never(message)


def turn_news(message: say.TurnNews) -> str:
    match message:
        case say.LegalPlay(player, play, fault, doubtful, inferred):
            made = f"{player.title()} plays {play}" if play.moves else f"{player.title()} passes"
            dice = f" with {listed(map(roll, inferred), 'or')}" if 0 < len(inferred) <= 3 else ""
            return f"{made}{dice}.{' It stands, marked for review.' if fault or doubtful else ''}"
        case say.IllegalPlay(player, violation):
            way_back = f" To start again, move {steps(player, violation.way_back)}." if violation.way_back else ""
            appeal = f"{player.other.title()} can overrule this by holding main."
            return f"Illegal. {broken_rule(violation, player, player.other)}{way_back} {appeal}"
        case say.Unchanged(player, dice):
            return f"Nothing has moved. {player.title()} has {roll(dice) if dice else 'a roll'} to play."
        case say.Obstructed():
            return "Part of the board cannot be seen. Clear the view, and I will look again."
        case say.Question():
            return _question(message)
        case say.NoneFitted():
            return "Then straighten the checkers and press the main button again, or enter the play by hand."
        case say.Wish(asked, is_undo):
            what = "This undo passes a shown roll." if is_undo else "This leaves the match unfinished, for good."
            return f"{what} {asked.title()}: hold main to agree, or tap side to refuse."
        case say.Undone():
            return _undone(message)
        case say.Edited(player):
            return f"The position is set, with {player} on roll."
        case _:
            assert_never(message)


def _undone(undone: say.Undone) -> str:
    match undone.entry:
        case Turn(play=play):
            what = str(play) or "the turn with no move"
        case CubeAction(word=word):
            what = f"the {word}"
        case Edit():
            what = "the edit"
        case _:
            what = "the end of the game"
    moves = f" Move {steps(undone.player, undone.way_back)}." if undone.way_back else ""
    return f"Taken back: {what}.{moves}" + (
        f" {undone.player.title()} has {roll(undone.dice)} to play." if undone.dice else ""
    )


def _question(question: say.Question) -> str:
    candidate, player = question.candidates[question.index], question.player
    if candidate.play and candidate.play.moves:
        text = f"Did {player} play {candidate.play}?"
    elif candidate.violation and candidate.violation.way_back:
        moves = steps(player, (Correction(step.own, step.end, step.start) for step in candidate.violation.way_back))
        text = f"Was this moved: {moves}?" if question.asked is player else f"Let the illegal play stand ({moves})?"
    else:
        text = f"Did {player} leave the board as it was?"
    count = f"({question.index + 1} of {len(question.candidates)})"
    return f"{text} {count} {question.asked.title()}: tap main for yes, or side for no."


def marks(turn: Turn) -> list[str]:
    """What a reviewer should know of a recorded turn."""
    found = [f"dice inferred as {listed(map(roll, turn.rolls), 'or')}"] * turn.inferred + ["doubtful"] * turn.doubtful
    if turn.fault:
        found.append(f"stands in for an illegal board ({turn.fault})" if turn.is_legal else f"illegal ({turn.fault})")
    return found

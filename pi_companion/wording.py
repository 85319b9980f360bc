"""The sentences that players read. Points are numbered from the mover's side."""

from collections.abc import Iterable
from typing import assert_never

from pi_companion import notices
from pi_companion.layout import BAR_PLACE, COLUMNS
from pi_companion.messages import Message
from pi_companion.reading import Side
from pi_companion.referee import announcements as say
from pi_companion.referee.announcements import Reason
from pi_companion.rules import BAR, OFF, Correction, Fault, Violation
from pi_companion.rules.moves import Dice

MAX_LISTED_PLACES = 8

RULES = {
    Fault.LARGER_DIE: "Only one die can be played, so it must be the larger.",
    Fault.DIE_UNPLAYED: "A die is left that can still be played, so it must be.",
    Fault.BAR_FIRST: "{Player} has a checker on the bar, and it must enter first.",
    Fault.BEAR_OFF_EARLY: "No checker may be borne off until all are home. Still outside: {points}.",
    Fault.BLOCKED_POINT: "{Other} holds {points} with two or more, so no checker may land or touch down there.",
    Fault.HIT_NOT_ON_BAR: "The checker that was hit on {points} must go on the bar.",
    Fault.OPPONENT_MOVED: "One of {other}'s checkers has moved. Look at {points}.",
    Fault.WRONG_DIRECTION: "A checker went backwards. {Player} moves from 24 towards 1. Look at {points}.",
    Fault.WRONG_DISTANCE: "The moves do not match the dice. Look at {points}.",
}
REFUSALS = {
    Reason.NO_GAME: "No game has begun. Calibrate on the opening position first.",
    Reason.GAME_OVER: "The game is over. Undo its last play, or set up a new game.",
    Reason.NOT_ROLLED: "The dice have not been rolled. Roll first.",
    Reason.OUT_OF_TURN: "It is {detail}'s turn. Finish that turn first, or undo.",
    Reason.OPENING_DOUBLE: "A game cannot open with a double. Each player throws one die again.",
    Reason.ELECTRONIC_DICE: "This game has electronic dice, which nobody may choose. Press the main button to roll.",
    Reason.NOTHING_TO_UNDO: "There is no play to take back.",
    Reason.BAD_PLAY: "{detail}",
    Reason.SHARED_POINT: "A play cannot stand with both sides on one point. Move one of them first.",
}
WINS = {1: "a single game, 1 point", 2: "a gammon, 2 points", 3: "a backgammon, 3 points"}


def sentence(message: Message) -> str:
    match message:
        case say.GameReady():
            return "The board is set up. Whoever plays light, press your main button."
        case say.Seated(seat):
            return f"Seat {seat.name} plays light."
        case say.OpeningThrow(light, dark):
            return f"Light throws {light} and dark throws {dark}." + (" A tie: throwing again." * (light == dark))
        case say.Rolled(player, dice, can_move):
            rest = "." if can_move else " and has no legal play. Press the main button to pass."
            return f"{player.title()} rolls {roll(dice)}{rest}"
        case say.LegalPlay(player, play, violation):
            if violation:
                return f"{player.title()}'s illegal play stands: {str(play) or 'no move'}."
            return f"{player.title()} plays {play}." if play.moves else f"{player.title()} passes."
        case say.IllegalPlay(player, violation):
            return f"Illegal. {broken_rule(player, violation)} {way_back(player, violation)}".strip()
        case say.Unchanged(player, dice):
            return f"Nothing has moved. {player.title()} has {roll(dice)} to play."
        case say.Obstructed():
            return "Part of the board cannot be seen. Clear the view, and I will look again."
        case say.Question():
            return _question(message)
        case say.NoneFitted():
            return "Then straighten the checkers and press the main button again, or enter the play by hand."
        case say.Undone(player, play, dice):
            return f"Taken back: {str(play) or 'the pass'}. {player.title()} has {roll(dice)} to play again."
        case say.GameWon(winner, points):
            return f"{winner.title()} wins {WINS[points]}."
        case say.Score(light, dark):
            return f"The score is light {light}, dark {dark}."
        case say.Refused(reason, detail):
            return REFUSALS[reason].format(detail=detail)
        case notices.SetUpProblem():
            return _set_up_problem(message)
        case notices.BoardFound(orientation):
            row = "bottom" if orientation.light_home_at_bottom else "top"
            return f"Light's home is at the {row} {'right' if orientation.homes_on_right else 'left'} of the picture."
        case notices.CameraTrouble(text):
            return text
        case _:
            assert_never(message)


def roll(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def broken_rule(player: Side, violation: Violation) -> str:
    points = _listed(_point(point) for point in violation.points if point != OFF) or "the checkers borne off"
    return RULES[violation.fault].format(
        Player=player.title(), other=player.other, Other=player.other.title(), points=points
    )


def way_back(player: Side, violation: Violation) -> str:
    def step(correction: Correction) -> str:
        side = player if correction.own else player.other
        return f"{side} from {_point(correction.start)} to {_point(correction.end)}"

    return f"To start again, move {_listed(map(step, violation.way_back))}." if violation.way_back else ""


def place_name(place: int) -> str:
    if place == BAR_PLACE:
        return "the bar"
    return f"{'top' if place < COLUMNS else 'bottom'} row, point {place % COLUMNS + 1} from the left"


def _point(point: int) -> str:
    return {BAR: "the bar", OFF: "off the board"}.get(point, f"the {point}-point")


def _listed(items: Iterable[str]) -> str:
    *most, last = [*items] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def _question(question: say.Question) -> str:
    candidate, player = question.candidates[question.index], question.player
    if candidate.play:
        text = (
            f"Did {player} play {candidate.play}?"
            if candidate.play.moves
            else f"Did {player} leave the board as it was?"
        )
    elif candidate.violation and candidate.violation.way_back:
        moves = _listed(
            f"{player if step.own else player.other} from {_point(step.end)} to {_point(step.start)}"
            for step in candidate.violation.way_back
        )
        text = (
            f"Did {player} move {moves}?" if question.asked is player else f"Let it stand that {player} moved {moves}?"
        )
    else:
        text = "Is nothing moved yet?"
    count = f"({question.index + 1} of {len(question.candidates)})"
    return f"{text} {count} {question.asked.title()}: main button for yes, side button for no."


def _checkers(counts: tuple[int, int]) -> str:
    return _listed(f"{count} {side}" for count, side in zip(counts, Side, strict=True) if count) or "none"


def _set_up_problem(problem: notices.SetUpProblem) -> str:
    if not problem.board_found:
        return "No board is in the picture. Aim the camera at the whole board, or give its corners."
    if problem.covered:
        return "Something hides part of the board. Clear the view, with the opening position set up."
    listed = [
        f"{place_name(each.place)} has {_checkers(each.seen)} and needs {_checkers(each.wanted)}"
        for each in problem.misplaced[:MAX_LISTED_PLACES]
    ]
    if more := problem.misplaced[MAX_LISTED_PLACES:]:
        listed.append(f"and {len(more)} more")
    return f"This is not the opening position yet. As the camera sees it: {'; '.join(listed)}."

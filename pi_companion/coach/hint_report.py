"""A whole hint as JSON, for a position that is not at the table. The page and the command line both show it."""

from typing import Any

from msgspec import to_builtins

from pi_companion.coach.decisions import cube_option
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.reasons import explained
from pi_companion.language import _
from pi_companion.language.coach import choice, explanation
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import WRITTEN, Phrasing
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side


def hint_fields(
    evaluator: Evaluator, state: MatchState, top: int | None = None, phrasing: Phrasing = WRITTEN
) -> dict[str, Any]:
    """The best plays if the state has dice, and else the cube action."""
    if state.dice:
        return {"engine": evaluator.engine, "plays": _plays(evaluator, state, state.dice, top, phrasing)}
    return {"engine": evaluator.engine, "plays": [], "cube": _cube(evaluator, state)}


def _plays(
    evaluator: Evaluator, state: MatchState, dice: Dice, top: int | None, phrasing: Phrasing
) -> list[dict[str, Any]]:
    rated = evaluator.plays(state, dice)
    listed = explained(state.position, dice, rated, top or len(rated))
    whys = [explanation(option, Side.LIGHT, phrasing) for option in listed]
    if len(rated) == 1:
        whys[-1] = _("It is the only legal play.") if rated[0].play.moves else _("No checker can move.")
    elif len(listed) == len(rated):
        whys[-1] = _("The engine prefers the others.")
    return [
        {"play": str(each.play), "position": each.play.result.id, "equity": each.equity, "wins": each.wins, "why": why}
        for each, why in zip(listed, whys, strict=True)
    ]


def _cube(evaluator: Evaluator, state: MatchState) -> dict[str, Any]:
    best, barred = cube_option(state, evaluator.evaluate(state)), _why_no_double(state)
    return {
        "action": None if barred else best.choice,
        "verdict": None if barred else choice(best, Side.LIGHT, WRITTEN),
        "too_good": best.too_good,
        "wins": best.wins,
        "equities": to_builtins(best.equities),
        "why": joined(barred, explanation(best, Side.LIGHT, WRITTEN)),
    }


def _why_no_double(state: MatchState) -> str | None:
    if state.doubled or state.may_double:
        return None
    if not state.has_cube:
        return _("This game has no cube.")
    if state.crawford:
        return _("Nobody may double in the Crawford game.")
    if not state.cube.open_to(0):
        return _("You may not double: your opponent owns the cube.")
    return _("A double gains nothing: winning this game already wins you the match.")

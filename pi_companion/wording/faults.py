"""The rule that a play broke, and which checkers to move."""

from collections import Counter
from collections.abc import Iterable

from pi_companion.reading import Side
from pi_companion.rules import OFF, Correction, Fault, Violation
from pi_companion.wording.phrases import listed, point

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


def broken_rule(violation: Violation, player: str, other: str) -> str:
    if not violation.points:
        return "A checker is moved from a point that has none."
    points = listed(point(number) for number in violation.points if number != OFF) or "the checkers borne off"
    capitals = {"Player": player[:1].upper() + player[1:], "Other": other[:1].upper() + other[1:]}
    return RULES[violation.fault].format(other=other, points=points, **capitals)


def steps(player: Side, corrections: Iterable[Correction]) -> str:
    return listed(
        f"{count} {player if step.own else player.other} from {point(step.start)} to {point(step.end)}".replace(
            "to off", "off"
        )
        for step, count in Counter(corrections).items()
    )

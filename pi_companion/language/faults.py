"""The rule that a play broke."""

from pi_companion.language import N_, _
from pi_companion.language.phrases import capital, listed
from pi_companion.language.phrasing import Phrasing
from pi_companion.rules import OFF, Fault, Violation
from pi_companion.rules.sides import Side

RULES = {
    Fault.LARGER_DIE: N_("Only one die can be played, so it must be the larger."),
    Fault.DIE_UNPLAYED: N_("A die is left that can still be played, so it must be."),
    Fault.BAR_FIRST: N_("{player} has a checker on the bar, and it must enter first."),
    Fault.BEAR_OFF_EARLY: N_("No checker may be borne off until all are home. Still outside: {points}."),
    Fault.BLOCKED_POINT: N_("{other} holds {points} with two or more, so no checker may land or touch down there."),
    Fault.HIT_NOT_ON_BAR: N_("The checker that was hit on {points} must go on the bar."),
    Fault.OPPONENT_MOVED: N_("One of {other}'s checkers has moved. Look at {points}."),
    Fault.WRONG_DIRECTION: N_("A checker went backwards. Checkers move towards their own home. Look at {points}."),
    Fault.WRONG_DISTANCE: N_("The moves do not match the dice. Look at {points}."),
}
NAMES = {
    Fault.LARGER_DIE: N_("the smaller die was played"),
    Fault.DIE_UNPLAYED: N_("a die was left unplayed"),
    Fault.BAR_FIRST: N_("a checker was left on the bar"),
    Fault.BEAR_OFF_EARLY: N_("borne off too early"),
    Fault.BLOCKED_POINT: N_("a blocked point"),
    Fault.HIT_NOT_ON_BAR: N_("a hit checker not on the bar"),
    Fault.OPPONENT_MOVED: N_("the opponent's checker moved"),
    Fault.WRONG_DIRECTION: N_("the wrong direction"),
    Fault.WRONG_DISTANCE: N_("the wrong distance"),
}


def broken_rule(violation: Violation, player: Side, phrasing: Phrasing) -> str:
    if not violation.points:
        return _("A checker is moved from a point that has none.")
    places = listed(phrasing.point(number, player) for number in violation.points if number != OFF)
    names = {"player": phrasing.who(player), "other": phrasing.who(player.other)}
    return capital(_(RULES[violation.fault], points=places or _("the checkers borne off"), **names))

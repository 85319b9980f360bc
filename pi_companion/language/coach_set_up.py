"""Guided set-up: one point at a time."""

from pi_companion.board.layout import BAR_PLACE
from pi_companion.language import _, ngettext
from pi_companion.language.coach import is_for_page
from pi_companion.language.phrases import checkers, joined, listed
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.set_up import place_name
from pi_companion.messages.notices import Misplacement, SetUpProblem
from pi_companion.rules.sides import Side


def next_place(problem: SetUpProblem) -> Misplacement:
    """Checkers are taken away first, so that there are some to put down."""
    return min(problem.misplaced, key=lambda each: sum(each.wanted) > sum(each.seen))


def next_step(problem: SetUpProblem, phrasing: Phrasing) -> str:
    step = next_place(problem)
    changes = [(side, wanted - seen) for side, seen, wanted in zip(Side, step.seen, step.wanted, strict=True)]
    taken = listed(checkers(-change, side) for side, change in changes if change < 0)
    put = listed(checkers(change, side) for side, change in changes if change > 0)
    left = len(problem.misplaced) - 1
    is_lit = is_for_page(phrasing) and step.place != BAR_PLACE
    return joined(
        _("Look at the point that is lit up.") if is_lit else _("Look at {place}.", place=place_name(step.place)),
        taken and _("Take {checkers} away.", checkers=taken),
        put and _("Put {checkers} there.", checkers=put),
        not (taken or put) and _("Straighten the checkers there."),
        left
        and ngettext(
            "Then {count} more point needs putting right.", "Then {count} more points need putting right.", left
        ),
    )

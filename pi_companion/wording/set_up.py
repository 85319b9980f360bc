"""What the camera makes of the board, in places as the picture shows them."""

from pi_companion import notices
from pi_companion.layout import BAR_PLACE, COLUMNS
from pi_companion.notices import Notice
from pi_companion.reading import Side
from pi_companion.wording.phrases import listed

MAX_LISTED_PLACES = 8


def notice(message: Notice) -> str:
    match message:
        case notices.SetUpProblem():
            return _problem(message)
        case notices.BoardFound(orientation):
            row = "bottom" if orientation.light_home_at_bottom else "top"
            return f"Light's home is at the {row} {'right' if orientation.homes_on_right else 'left'} of the picture."
        case _:
            return message.message


def place_name(place: int) -> str:
    if place == BAR_PLACE:
        return "the bar"
    return f"{'top' if place < COLUMNS else 'bottom'} row, point {place % COLUMNS + 1} from the left"


def _checkers(counts: tuple[int, int]) -> str:
    return listed(f"{count} {side}" for count, side in zip(counts, Side, strict=True) if count) or "none"


def _problem(problem: notices.SetUpProblem) -> str:
    wanted = "the opening position" if problem.is_opening else "the recorded position"
    if not problem.board_found:
        return "No board is in the picture. Aim the camera at the whole board, or give its corners."
    if problem.covered:
        return f"Something hides part of the board. Clear the view, with {wanted} set up."
    places = [
        f"{place_name(each.place)} has {_checkers(each.seen)} and needs {_checkers(each.wanted)}"
        for each in problem.misplaced[:MAX_LISTED_PLACES]
    ]
    if more := problem.misplaced[MAX_LISTED_PLACES:]:
        places.append(f"and {len(more)} more")
    return f"This is not {wanted} yet. As the camera sees it: {'; '.join(places)}."

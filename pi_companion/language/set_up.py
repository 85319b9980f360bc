"""News of the camera, the journal and pairing. Places are named as the picture shows them."""

from typing import assert_never

from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.board.observation import Difference
from pi_companion.board.orientation import Orientation
from pi_companion.language import N_, _, club, ngettext
from pi_companion.language.phrases import checkers, joined, listed
from pi_companion.language.phrasing import WRITTEN, Phrasing
from pi_companion.messages import notices
from pi_companion.messages.notices import Notice
from pi_companion.rules.sides import Side

MAX_LISTED_PLACES = 8
MAX_SPOKEN_PLACES = 2
BLACK_PICTURE = N_("The camera's picture is black. Put a light on, and uncover the lens.")
SAY_IT_IS_RIGHT = N_("If the checkers are set up right, hold a main button, and the camera will learn this board.")
TAKEN_ON_TRUST = N_("The camera sees this set-up differently, and goes by your word that it is right.")
TOO_UNLIKE_TO_TRUST = N_("The camera cannot go by your word here: it sees checkers on the wrong points, or too few.")
HOMES = {
    Orientation(True, True): N_("Light's home is at the bottom right of the picture."),
    Orientation(True, False): N_("Light's home is at the top right of the picture."),
    Orientation(False, True): N_("Light's home is at the bottom left of the picture."),
    Orientation(False, False): N_("Light's home is at the top left of the picture."),
}


def notice(message: Notice, phrasing: Phrasing = WRITTEN) -> str:
    match message:
        case notices.SetUpProblem():
            return _problem(message, phrasing)
        case notices.BoardFound(orientation):
            return "" if phrasing.spoken else _(HOMES[orientation])
        case notices.CameraTrouble(text) | notices.CameraAdvice(text) | notices.CoachNews(text):
            return _(text)
        case notices.JournalNews(text, detail=detail) | notices.DeviceNews(text, detail=detail):
            return joined(_(text), not phrasing.spoken and detail)
        case notices.PairingOpen(address):
            host = address.removeprefix("http://").rstrip("/")
            return _("On the phone, open {address} and tap Pair within two minutes.", address=host)
        case notices.ClubMatchOffered() | notices.ClubNews():
            return club.news(message, phrasing)
        case notices.Paired():
            return _("A phone is paired.")
        case _:
            assert_never(message)


def place_name(place: int) -> str:
    if place == BAR_PLACE:
        return _("the bar")
    if place < COLUMNS:
        return _("top row, point {number} from the left", number=place + 1)
    return _("bottom row, point {number} from the left", number=place - COLUMNS + 1)


def _checkers(counts: tuple[int, int]) -> str:
    return listed(checkers(count, side) for count, side in zip(counts, Side, strict=True) if count) or _("none")


def _problem(problem: notices.SetUpProblem, phrasing: Phrasing) -> str:
    if problem.black:
        return _(BLACK_PICTURE)
    if not problem.board_found:
        return _("No board is in the picture. Aim the camera at the whole board, or give its corners.")
    if problem.covered and problem.is_opening:
        return _("Something hides part of the board. Clear the view, with the opening position set up.")
    if problem.covered:
        return _("Something hides part of the board. Clear the view, with the recorded position set up.")
    places = [
        _(
            "{place} has {seen} and needs {wanted}",
            place=place_name(each.place),
            seen=_checkers(each.seen),
            wanted=_checkers(each.wanted),
        )
        for each in problem.misplaced
    ]
    return joined(
        _("This is not the opening position yet.")
        if problem.is_opening
        else _("This is not the recorded position yet."),
        _as_seen(places, phrasing),
    )


def differences_seen(differences: tuple[Difference, ...], phrasing: Phrasing) -> str:
    places = [
        _(
            "{name} has {seen} on {point}, not {recorded}",
            name=phrasing.who(each.side),
            seen=each.seen,
            point=phrasing.point(each.point, each.side),
            recorded=each.recorded,
        )
        for each in differences
    ]
    return joined(
        _("The board differs from the record."),
        _as_seen(places, phrasing),
        _("Put the checkers right, or correct the record."),
    )


def _as_seen(places: list[str], phrasing: Phrasing) -> str:
    most = MAX_SPOKEN_PLACES if phrasing.spoken else MAX_LISTED_PLACES
    if more := places[most:]:
        places = [*places[:most], ngettext("and {count} more", "and {count} more", len(more))]
    return _("As the camera sees it: {places}.", places="; ".join(places))

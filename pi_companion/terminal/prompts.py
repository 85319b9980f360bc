"""What can be typed at the table, and the event that each line stands for."""

from collections.abc import Callable

from pi_companion.language import N_, _
from pi_companion.match.terms import Seat
from pi_companion.messages import events
from pi_companion.messages.events import Statement
from pi_companion.messages.status import Status
from pi_companion.rules.notation import read_roll
from pi_companion.rules.sides import Side
from pi_companion.value import Value


class Prompt(Value):
    """A request for one typed line, and the way to turn that line into an event."""

    label: str
    parse: Callable[[str, Status], Statement]
    """Raises ValueError for a line that makes no sense."""


def _with_side(text: str, status: Status) -> tuple[Side, str]:
    """A leading colour, or else the player on roll."""
    first, _space, rest = text.strip().partition(" ")
    return (Side(first.lower()), rest) if first.lower() in list(Side) else (status.game.player, text)


def _roll(text: str, status: Status) -> Statement:
    player, rest = _with_side(text, status)
    if not (dice := read_roll(rest)):
        raise ValueError(_("{text} is not a roll. Type two dice, such as 31.", text=repr(rest.strip())))
    return events.Roll(player, dice)


def _edit(text: str, status: Status) -> Statement:
    player, rest = _with_side(text, status)
    return events.Edit(rest, player)


def _phrase(text: str, status: Status) -> Statement:
    seat, _space, phrase = text.strip().partition(" ")
    if seat.lower() not in list(Seat):
        raise ValueError(_("Begin with your seat, a or b, then a space and the phrase."))
    return events.Phrase(Seat(seat.lower()), phrase)


PROMPTS = {
    "e": Prompt(N_("The play that was made, such as 13/7 8/7"), lambda text, status: events.Enter(play=text)),
    "m": Prompt(
        N_("The whole play from the start of this turn, legal or not, such as 13/7 8/7"),
        lambda text, status: events.Enter(play=text),
    ),
    "r": Prompt(N_("Your own roll, such as 31 or dark 31"), _roll),
    "i": Prompt(N_("The position's ID, after light or dark if the other is on roll"), _edit),
    "f": Prompt(N_("Your seat and a phrase for the dice, such as b good luck"), _phrase),
}

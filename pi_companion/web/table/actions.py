"""The page's labelled buttons: whatever the panel's buttons mean just now."""

from pi_companion.language import N_, _, coach_states
from pi_companion.language.page import UNNAMED
from pi_companion.match.cube import may_beaver, why_not_double
from pi_companion.match.terms import Seat
from pi_companion.messages.codec import dump_statement
from pi_companion.messages.events import Gesture
from pi_companion.messages.status import Action, Phase, Status
from pi_companion.value import Json

LABELS = {
    Action.ROLL: N_("Roll"),
    Action.DONE: N_("Done"),
    Action.YES: N_("Yes"),
    Action.NO: N_("No"),
    Action.OVERRULE: N_("It was fine"),
    Action.DOUBLE: N_("Double"),
    Action.TAKE: N_("Take"),
    Action.PASS: N_("Pass"),
    Action.BEAVER: N_("Beaver"),
    Action.ACCEPT: N_("Accept"),
    Action.REFUSE: N_("Refuse"),
    Action.NEW_GAME: N_("Start a new game"),
    Action.MENU: N_("Next"),
    Action.CHOOSE: N_("Choose"),
    Action.PLAY_ON: N_("Play on"),
}
"""An action with no label has some other place on the page."""
EXPECTED = (Action.TAKE_LIGHT, Action.ROLL, Action.DONE, Action.YES, Action.TAKE, Action.ACCEPT, Action.PLAY_ON)
"""The usual ways on, whose buttons stand out."""


def actions(status: Status, *, has_camera: bool, may_vouch: bool = False) -> list[Json]:
    """`may_vouch` says that the camera has refused a set-up that it may have misread."""
    expected = {*EXPECTED} if has_camera else {*EXPECTED, Action.BY_HAND}
    if status.hands_free and has_camera:
        expected -= {Action.ROLL, Action.DONE}
    found: dict[str, Json] = {}
    for press, action in status.meanings.items():
        label = _("It is right") if may_vouch and action is Action.BY_HAND else _label(action, press.seat, status)
        if press.gesture is not Gesture.BOTH_SIDES and label:
            found.setdefault(label, {"label": label, "event": dump_statement(press), "primary": action in expected})
    return list(found.values())


def _label(action: Action, seat: Seat, status: Status) -> str | None:
    player, names = status.game.player, status.terms.names
    if label := coach_states.label(action, status):
        return label
    match action:
        case Action.BY_HAND if status.phase in (Phase.SETTING_UP, Phase.CHECKING):
            return _("Go on without the camera")
        case Action.BY_HAND if status.phase is Phase.GAME_OVER and status.is_unseen:
            return _("Go on without the camera")
        case Action.TAKE_LIGHT if names == UNNAMED:
            # Players with no names go by their colours, so they keep them from game to game.
            return _("Start the game") if seat is status.game.light else None
        case Action.TAKE_LIGHT if names[seat.number] == UNNAMED[seat.number]:
            return _("{name} plays dark", name=names[seat.other.number])
        case Action.TAKE_LIGHT:
            return _("{name} plays light", name=names[seat.number])
        case Action.ROLL if status.terms.own_dice:
            return _(LABELS[Action.DONE])
        case Action.DOUBLE if why_not_double(status.match, player):
            return None
        case Action.BEAVER if not may_beaver(status.match, player.other):
            return None
    return _(LABELS[action]) if action in LABELS else None

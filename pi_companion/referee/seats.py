"""Whom a press speaks for, and so what it means."""

from pi_companion.reading import Side
from pi_companion.referee import pi_seat, stakes
from pi_companion.referee.buttons import Action, Phase, Who, meaning
from pi_companion.referee.desk import Desk
from pi_companion.referee.events import Gesture, Press
from pi_companion.referee.terms import Level, Seat

PI_THINKS = (Phase.BEFORE_ROLL, Phase.DOUBLED, Phase.RESIGNING, Phase.CONSENT)


def side_of(desk: Desk, seat: Seat) -> Side:
    """One who plays alone may use either seat's buttons, and presses them for the Pi's checkers too."""
    if desk.coaching.study or (desk.match.terms.pi and desk.phase is Phase.QUESTION):
        return desk.active
    if desk.match.terms.pi is None:
        return desk.game.side(seat)
    return desk.game.player if pi_seat.is_on_roll(desk) and desk.phase not in PI_THINKS else desk.game.side(Seat.A)


def gets_hints(desk: Desk) -> bool:
    """Of the player who is to act."""
    return desk.match.terms.level(desk.game.seat(desk.active)) is not Level.OFF


def has_choice(desk: Desk) -> bool:
    if desk.phase is Phase.BEFORE_ROLL:
        return stakes.bar_to_doubling(desk.match, desk.active) is None
    return desk.phase is Phase.DOUBLED or (desk.phase in (Phase.MOVING, Phase.ILLEGAL) and desk.game.dice is not None)


def action_of(desk: Desk, press: Press) -> Action | None:
    if desk.coaching.solved and not desk.menu:
        # A lesson may end with the game, and still waits only to go on.
        return meaning(Phase.PAUSED, Who.ACTIVE, press.gesture)
    # The Pi cannot overrule, so its opponent may. In a lesson nobody may: the question would give the answer away.
    overrules = desk.match.terms.pi and desk.phase is Phase.ILLEGAL and press.gesture is Gesture.MAIN_HOLD
    who = Who.ACTIVE if side_of(desk, press.seat) is desk.active and not overrules else Who.WAITING
    coached = has_choice(desk) and (gets_hints(desk) or (pi_seat.is_on_roll(desk) and desk.phase is Phase.MOVING))
    return meaning(desk.phase, who, press.gesture, coached=coached)

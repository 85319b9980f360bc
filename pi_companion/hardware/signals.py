"""What the lights and the buzzer say. Each signal has its own rhythm and tune, so none depends on colour."""

from dataclasses import dataclass
from enum import Enum

from pi_companion import notices
from pi_companion.messages import Message
from pi_companion.referee import announcements as say
from pi_companion.referee.buttons import Phase
from pi_companion.referee.events import Seat
from pi_companion.referee.referee import Status


class Rhythm(Enum):
    """Seconds on, and seconds off."""

    STEADY = (1.0, 0.0)
    SLOW = (0.6, 0.6)
    FAST = (0.1, 0.1)
    FLASH = (0.08, 1.1)
    WINK = (1.1, 0.12)


@dataclass(frozen=True, slots=True)
class Signal:
    lights: tuple[str, ...]
    rhythm: Rhythm
    tune: str
    """Notes of equal length, with `-` for a rest."""


LEGAL = Signal(("green",), Rhythm.STEADY, "A5 A5")
ILLEGAL = Signal(("red",), Rhythm.FAST, "A3 A3 A3 - A3 A3 A3 - A3 A3 A3")
QUESTION = Signal(("amber",), Rhythm.SLOW, "C5 C5 - G5 G5")
OBSTRUCTED = Signal(("amber",), Rhythm.FLASH, "E4 - E4")
STILL_TO_PLAY = Signal(("amber",), Rhythm.WINK, "E5 - E5 - E5")
NO_LEGAL_PLAY = Signal(("green", "amber"), Rhythm.STEADY, "G5 G5 E5 E5 C5 C5")
TAKEN_BACK = Signal(("green", "amber"), Rhythm.SLOW, "G5 - G4 G4")
NOT_SET_UP = Signal(("amber", "red"), Rhythm.SLOW, "")
NO_CAMERA = Signal(("amber", "red"), Rhythm.FAST, "D4 D4 D4 D4 D4 D4")
READY = Signal(("green", "amber", "red"), Rhythm.STEADY, "C5 E5 G5")
GAME_WON = Signal(("green", "amber", "red"), Rhythm.SLOW, "C5 C5 E5 E5 G5 G5 - E5 G5 G5 G5")
ROLLED = Signal((), Rhythm.STEADY, "D5 F5 D5")

_BY_MESSAGE: dict[type, Signal] = {
    say.GameReady: READY,
    say.LegalPlay: LEGAL,
    say.IllegalPlay: ILLEGAL,
    say.Unchanged: STILL_TO_PLAY,
    say.NoneFitted: STILL_TO_PLAY,
    say.Obstructed: OBSTRUCTED,
    say.Question: QUESTION,
    say.Undone: TAKEN_BACK,
    say.GameWon: GAME_WON,
    notices.SetUpProblem: NOT_SET_UP,
    notices.CameraTrouble: NO_CAMERA,
}


def signal_for(message: Message, status: Status) -> Signal | None:
    if isinstance(message, say.Rolled):
        return None if status.phase is Phase.OBSTRUCTED else ROLLED if message.can_move else NO_LEGAL_PLAY
    return _BY_MESSAGE.get(type(message))


def turn_lights(status: Status) -> dict[Seat, Rhythm]:
    """Steady for the player who is moving, and blinking for one who should press."""
    if status.phase is Phase.SEATING:
        return dict.fromkeys(Seat, Rhythm.SLOW)
    seat = status.seat(status.active.other if status.phase is Phase.GAME_OVER else status.active)
    if seat is None or status.phase is Phase.SETTING_UP:
        return {}
    rhythms = {Phase.BEFORE_ROLL: Rhythm.SLOW, Phase.QUESTION: Rhythm.SLOW, Phase.GAME_OVER: Rhythm.FAST}
    return {seat: rhythms.get(status.phase, Rhythm.STEADY)}

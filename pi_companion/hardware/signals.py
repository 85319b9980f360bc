"""What the lights and the buzzer say. Each signal has its own rhythm and tune, so none depends on colour."""

from enum import Enum

from msgspec.structs import replace

from pi_companion.match.game import CubeAction, CubeWord
from pi_companion.match.terms import Manner, Seat
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.value import Value

COUNT_SECONDS = 0.22
GAP_STEPS = 3
COUNT_ROUNDS = 2


class Rhythm(Enum):
    """How a light blinks: its seconds on, and its seconds off."""

    STEADY = (1.0, 0.0)
    SLOW = (0.6, 0.6)
    FAST = (0.1, 0.1)
    FLASH = (0.08, 1.1)
    WINK = (1.1, 0.12)


class Signal(Value):
    """The lights and the tune that stand for one kind of message."""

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
TROUBLE = Signal(("amber", "red"), Rhythm.FAST, "D4 D4 D4 D4 D4 D4")
READY = Signal(("green", "amber", "red"), Rhythm.STEADY, "C5 E5 G5")
GAME_WON = Signal(("green", "amber", "red"), Rhythm.SLOW, "C5 C5 E5 E5 G5 G5 - E5 G5 G5 G5")
OFFER = Signal(("green", "red"), Rhythm.SLOW, "C5 E5 - C5 E5")
MENU = Signal(("green", "red"), Rhythm.WINK, "F5")
PAIRING = Signal(("green", "red"), Rhythm.FLASH, "C5 - C5 - A5")
SHUTTING_DOWN = Signal(("amber", "red"), Rhythm.STEADY, "G5 G5 E5 E5 C5 C5 G4 G4")
ROLLED = Signal((), Rhythm.STEADY, "D5 F5 D5")

_BY_MESSAGE: dict[type, Signal] = {
    say.GameReady: READY,
    say.LegalPlay: LEGAL,
    say.IllegalPlay: ILLEGAL,
    say.Unchanged: STILL_TO_PLAY,
    say.NoneFitted: STILL_TO_PLAY,
    say.Obstructed: OBSTRUCTED,
    say.Question: QUESTION,
    say.DiceUnclear: QUESTION,
    say.GameStopped: OFFER,
    say.Undone: TAKEN_BACK,
    say.GameWon: GAME_WON,
    notices.SetUpProblem: NOT_SET_UP,
    say.BoardDiffers: STILL_TO_PLAY,
    notices.CameraTrouble: TROUBLE,
    notices.PairingOpen: PAIRING,
    notices.Paired: LEGAL,
    say.ConsentRequest: OFFER,
    say.ResignationOffered: OFFER,
    say.NewGameOffered: OFFER,
    say.Menu: MENU,
    say.Paused: MENU,
    say.PlayOn: ROLLED,
    say.BoardAgrees: LEGAL,
    say.Edited: LEGAL,
    advice.TakeBackOffer: OFFER,
    advice.OtherPlay: STILL_TO_PLAY,
}
EITHER_TO_PRESS = {
    Phase.SEATING: Rhythm.SLOW,
    Phase.OPENING: Rhythm.SLOW,
    Phase.NEW_GAME_OFFERED: Rhythm.SLOW,
    Phase.MENU: Rhythm.WINK,
    Phase.PAUSED: Rhythm.FLASH,
}


def signal_for(message: Message, status: Status) -> Signal | None:
    if isinstance(message, say.Rolled):
        if status.phase is Phase.OBSTRUCTED:
            return None
        return ROLLED if message.can_move else NO_LEGAL_PLAY
    if isinstance(message, CubeAction):
        return OFFER if message.word is CubeWord.DOUBLE else LEGAL
    if message == say.Chosen(say.MenuItem.SHUT_DOWN):
        return SHUTTING_DOWN
    if isinstance(message, notices.DeviceNews):
        return ROLLED if message.working else TROUBLE
    if isinstance(message, notices.JournalNews):
        return None if message.working else TROUBLE
    if isinstance(message, say.Obstructed | say.Unchanged) and status.match.terms.manner is Manner.SILENT:
        return replace(_BY_MESSAGE[type(message)], tune="")
    return _BY_MESSAGE.get(type(message))


def counts_for(message: Message) -> dict[str, int]:
    """Numbers that lights blink out, one after the other, for a table with no display and no speaker."""
    match message:
        case say.Rolled(dice=(first, second)):
            return {"green": first, "amber": second}
        case say.Menu(item):
            return {"amber": list(say.MenuItem).index(item) + 1}
    return {}


def timeline(light: str, counts: dict[str, int], *, rests_lit: bool) -> list[bool]:
    """The light's state at each step. It keeps the last."""
    steps = []
    for name, count in counts.items():
        steps += [False] * GAP_STEPS + [name == light, False] * count
    return (steps + [False] * GAP_STEPS) * COUNT_ROUNDS + [rests_lit]


def state_lights(status: Status) -> dict[str, Rhythm]:
    """A turn light is steady for the player who is moving, and blinks for one who should press."""
    game, phase = status.game, status.phase
    if phase in (Phase.SETTING_UP, Phase.CHECKING):
        return {}
    if phase in EITHER_TO_PRESS:
        return {f"turn_{seat}": EITHER_TO_PRESS[phase] for seat in Seat}
    if game.result:
        return {f"turn_{game.seat(game.result.winner)}": Rhythm.FAST}
    moving = phase in (Phase.MOVING, Phase.LOOKING, Phase.OBSTRUCTED, Phase.ILLEGAL)
    lights = {f"turn_{status.active_seat}": Rhythm.STEADY if moving else Rhythm.SLOW}
    if game.doubled or game.cube.value > 1:
        lights["cube"] = Rhythm.FAST if game.doubled else Rhythm.STEADY
    return lights

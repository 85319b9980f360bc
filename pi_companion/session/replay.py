"""Feeds recorded events to the same `Session` that runs a live table, and turns what it announces into JSON."""

from pathlib import Path

from msgspec import to_builtins
from msgspec.structs import replace

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.language import wording
from pi_companion.match.candidates import Candidate
from pi_companion.match.game import CubeAction
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import announcements as say
from pi_companion.messages import events, notices
from pi_companion.messages.events import Statement
from pi_companion.messages.output import Message
from pi_companion.messages.requests import DiceRequest
from pi_companion.messages.status import Phase, Status
from pi_companion.pictures import PREVIEW_SIDE_PIXELS, shrunk
from pi_companion.rules.sides import Side
from pi_companion.session import replay_events as recorded
from pi_companion.session.session import Session, Trigger
from pi_companion.session.vision_worker import UNREADABLE
from pi_companion.storage.layouts import load_layout
from pi_companion.tracking.verdicts import Kind
from pi_companion.value import Json
from pi_companion.vision.board.geometry import corner_shares
from pi_companion.vision.picture_files import load_frame

NO_PICTURE = "This event has no picture."
NEED_NO_GAME = (events.Press, events.NewMatch, events.Resume, events.Undo, events.Tick, events.Phrase)


class _RecordedThrows:
    """A dice source that throws nothing, because the recording holds each throw as an event."""

    def answer(self, request: DiceRequest) -> None:
        return None


class Replay:
    """Answers the lines of a recording. It is its session's camera, clock and only output."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._live, self._time = folder, False, 0.0
        self._picture: Picture | None = None
        self._size = (0, 0)
        """That of the picture's file. The picture itself may be smaller."""
        self._heard: list[Message] = []
        # The recording also holds each look and each of the coach's answers.
        self.session = Session(
            self,
            clock=lambda: self._time,
            dice=_RecordedThrows(),
            outputs=[self],
            trigger=Trigger.CALLER,
            coached=False,
        )
        self.session.start(Terms(length=0, own_dice=True))
        self.session.finish()

    def capture(self) -> Picture:
        if self._picture is None:
            raise CameraError(NO_PICTURE)
        return self._picture

    def preview(self) -> Picture:
        return shrunk(self.capture(), PREVIEW_SIDE_PIXELS)

    def show(self, messages: list[Message], status: Status) -> None:
        self._heard += messages

    def close(self) -> None:
        self.session.close()

    def answer(self, text: bytes) -> Json:
        self._heard = []
        try:
            answer = self._feed(recorded.parse_line(text, live=self._live))
        except InputError as error:
            return {"error": str(error)}
        self.session.finish()
        heard = [message for message in self._heard if not (self._live and isinstance(message, notices.CameraTrouble))]
        for message in heard:
            if isinstance(message, say.Refused) or message in (notices.CameraTrouble(NO_PICTURE), UNREADABLE):
                return {"error": wording.sentence(message)}
            if isinstance(message, notices.BoardFound):
                zoom = self._size[0] / self.capture().shape[1]
                answer["corners"] = [(round(x * zoom, 1), round(y * zoom, 1)) for x, y in message.corners]
            answer |= _fields(message)
        told = {"message": " ".join(map(wording.sentence, heard))} if heard else {}
        return ({} if "verdict" in answer else {"status": "ok"}) | answer | told

    def _feed(self, line: recorded.Line) -> Json:
        self._picture = None
        if line.image is not None:
            self._picture, self._size = load_frame(self._folder / line.image)
        self._time = self._time if line.time is None else line.time
        match event := line.event:
            case recorded.Version(version=version, live=live):
                self._live = live
                if live and version == 1:
                    self.session.allow_dead_cube()
            case recorded.Calibrate():
                self.session.aim(self._hint(event))
                self.session.finish()
                self.session.set_up(vouched=event.vouched)
            case recorded.Look():
                self.session.look()
            case recorded.RollInPicture(player=player):
                return self._roll(player)
            case recorded.Glance():
                self.session.glance()
            case recorded.CatchUp():
                self.session.catch_up()
            case recorded.Watch(taken, moving, is_idle, is_last):
                self.session.watch(self._time if taken is None else taken, moving, is_idle=is_idle, is_last=is_last)
            case _ if isinstance(event, Statement):
                self._state(event)
        return {}

    def _roll(self, player: Side) -> Json:
        status = self.session.status
        if status.phase is Phase.SETTING_UP or status.is_unseen:
            raise InputError("No board is known yet. Send a calibrate event first.")
        self._take_light()
        self.session.glance(player)
        self.session.finish()
        if rolled := [message for message in self._heard if isinstance(message, say.Rolled)]:
            return {"dice": rolled[-1].dice}
        self._heard = [message for message in self._heard if isinstance(message, say.Refused)]
        return {"status": "unsure", "message": "The picture does not show two clear, newly thrown dice. Give them."}

    def _hint(self, event: recorded.Calibrate) -> BoardHint:
        layout = event.whole_layout
        if isinstance(event.layout, str):
            layout = load_layout(str(self._folder / event.layout) if event.layout.endswith(".toml") else event.layout)
        return BoardHint(layout, corner_shares(event.corners, self._size) if event.corners else None)

    def _take_light(self) -> None:
        """In a session that was not recorded live, nobody presses to take a colour."""
        if self.session.status.phase is Phase.SEATING and not self._live:
            self.session.post(events.Press(Seat.A, events.Gesture.MAIN_TAP))
            self.session.finish()
            self._heard = []

    def _state(self, event: Statement) -> None:
        """A session that was not recorded live has real dice."""
        if isinstance(event, events.NewMatch) and not self._live:
            event = events.NewMatch(replace(event.terms, own_dice=True))
        if not isinstance(event, NEED_NO_GAME):
            self._take_light()
        self.session.post(event)
        self.session.finish()
        if self._picture is not None and self.session.status.phase is Phase.LOOKING:
            self.session.look()


def _candidate(candidate: Candidate) -> Json:
    detail = {"fault": candidate.violation.fault} if candidate.violation else {"play": str(candidate.play)}
    return detail | {"position": candidate.result.id}


def _fields(message: Message) -> Json:
    match message:
        case notices.SetUpProblem(board_found=found):
            return {"status": "wrong_setup" if found else "no_board"}
        case say.BoardDiffers(differences):
            return {"differences": to_builtins(differences)}
        case say.LegalPlay(_, play, fault, doubtful, inferred):
            marks = {"fault": fault, "doubtful": doubtful, "inferred_dice": inferred}
            played = {"verdict": Kind.LEGAL, "play": str(play), "position": play.result.id}
            return played | {name: mark for name, mark in marks.items() if mark}
        case say.IllegalPlay(violation=violation):
            return {"verdict": Kind.ILLEGAL, "fault": violation.fault, "points": violation.points}
        case say.Unchanged():
            return {"verdict": Kind.UNCHANGED}
        case say.Obstructed():
            return {"verdict": Kind.OBSTRUCTED}
        case say.Question(candidates=candidates):
            return {"verdict": Kind.UNSURE, "candidates": [_candidate(each) for each in candidates]}
        case CubeAction(value=value):
            return {"cube": value}
        case say.GameWon(winner, points):
            return {"result": {"winner": winner, "points": points}}
        case say.Score(points=points):
            return {"score": points}
        case say.MatchWon(seat):
            return {"match_winner": seat}
    return {}

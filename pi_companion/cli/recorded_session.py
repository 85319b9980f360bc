"""Feeds recorded events to the same `App` that runs a live table, and turns what it announces into JSON."""

from pathlib import Path
from typing import Any, TypeAlias

from pi_companion import notices, wording
from pi_companion.app import App
from pi_companion.arrays import Picture
from pi_companion.cli import recorded_events as recorded
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.layout import load_layout
from pi_companion.lookout import BoardHint
from pi_companion.messages import Message
from pi_companion.referee import announcements as say
from pi_companion.referee import events
from pi_companion.referee.judge import Candidate, Kind
from pi_companion.referee.referee import Status
from pi_companion.rules import Position
from pi_companion.schema import Schema
from pi_companion.vision.geometry import checked_corners
from pi_companion.vision.pictures import load_picture

Json: TypeAlias = dict[str, Any]


class RecordedSession:
    """It is the app's camera, and its only outlet."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._picture: Picture | None = None
        self._heard: list[Message] = []
        self._app = App(self, [self])

    def capture(self) -> Picture:
        if self._picture is None:
            raise CameraError("This event has no picture.")
        return self._picture

    def show(self, messages: list[Message], status: Status) -> None:
        self._heard += messages

    def close(self) -> None:
        self._app.close()

    def answer(self, line: bytes) -> Json:
        self._heard = []
        try:
            answer = self._feed(recorded.parse_event(line))
        except InputError as error:
            return {"error": str(error)}
        self._app.settle()
        for message in self._heard:
            answer |= _fields(message)
        return answer or {"status": "ok"}

    def _feed(self, event: Schema) -> Json:
        image = getattr(event, "image", None)
        self._picture = None if image is None else load_picture(self._folder / image)
        match event:
            case recorded.Calibrate(layout=layout, corners=corners):
                picture = self.capture()
                shares = (checked_corners(corners, picture) / picture.shape[1::-1]).tolist() if corners else None
                named = str(self._folder / layout) if layout and layout.endswith(".toml") else layout
                self._app.set_up(BoardHint(load_layout(named) if named else None, shares))
            case recorded.Roll(player=player, dice=dice) if dice:
                self._app.post(events.Roll(player, dice))
            case recorded.Roll() if image:
                return {"status": "unsure", "message": "This release does not read dice from pictures. Give the dice."}
            case recorded.Roll():
                raise InputError("'dice' is missing. Add two dice, such as [3, 1].")
            case recorded.Done():
                self._app.post(events.Done())
            case recorded.Enter():
                self._app.post(events.Enter(_entered(event), event.force))
            case recorded.Undo():
                self._app.post(events.Undo())
        return {}


def _entered(event: recorded.Enter) -> Position | str:
    if (event.position is None) == (event.play is None):
        raise InputError("Give either 'position', a Position ID with the opponent on roll, or 'play', such as 8/5 6/5.")
    try:
        return (event.play or "") if event.position is None else Position.from_id(event.position)
    except ValueError as error:
        raise InputError(str(error)) from None


def _candidate(candidate: Candidate) -> Json:
    detail = {"fault": candidate.violation.fault} if candidate.violation else {"play": str(candidate.play)}
    return detail | {"position": candidate.result.id}


def _fields(message: Message) -> Json:
    text = {"message": wording.sentence(message)}
    match message:
        case notices.BoardFound(corners=corners):
            return {"status": "ok", "corners": corners}
        case notices.SetUpProblem(board_found=found):
            return {"status": "wrong_setup" if found else "no_board"} | text
        case say.Refused() | notices.CameraTrouble():
            return {"error": text["message"]}
        case say.Rolled(can_move=False):
            return {"status": "ok", "message": "There is no legal play."}
        case say.LegalPlay(play=play, violation=violation):
            fault = {"fault": violation.fault} if violation else {}
            return {"verdict": Kind.LEGAL, "play": str(play), "position": play.result.id} | fault
        case say.IllegalPlay(violation=violation):
            return {"verdict": Kind.ILLEGAL, "fault": violation.fault, "points": violation.points} | text
        case say.Unchanged():
            return {"verdict": Kind.UNCHANGED}
        case say.Obstructed():
            return {"verdict": Kind.OBSTRUCTED}
        case say.Question(candidates=candidates):
            return {"verdict": Kind.UNSURE, "candidates": [_candidate(each) for each in candidates]}
        case say.GameWon(winner, points):
            return {"result": {"winner": winner, "points": points}}
    return {}

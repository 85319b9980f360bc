"""Makes a report of the latest verdict, and tries whether it replays to the same one."""

import hashlib
import json
import platform
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from importlib import metadata, resources

import cv2
import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.language import _, wording
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.facts import Fact
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.codec import dump_statement
from pi_companion.messages.notices import BoardFound
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.pictures import from_jpeg, to_jpeg
from pi_companion.session.recent_turns import Step, Verdict
from pi_companion.session.replay import Replay
from pi_companion.storage.recording import EVENTS_FILE, FORMAT_VERSION, as_line
from pi_companion.storage.reports import About, Counts, Report, in_folder
from pi_companion.value import Json
from pi_companion.vision.board.geometry import UNIT_CORNERS, Geometry
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.photo import read_photo

EARLIER_TURNS = 3
MARGIN_CELLS = 2.0
"""So much is kept around the board in a report's pictures: room for the frame, the trays and a nudge."""
DICE_MARGIN_CELLS = 4.5
"""In hands-free play, dice that land beside the board are read too."""

Entry = tuple[Json, bytes | None]


def make_report(steps: Sequence[Step], hint: BoardHint, capture: Callable[[], Picture]) -> Report:
    """A report of the latest verdict or, while a set-up is awaited, of what the camera sees now."""
    if steps and (status := steps[-1].status) and status.phase in (Phase.SETTING_UP, Phase.CHECKING):
        return _report_of_set_up(steps[-1].facts_after, status, hint, capture)
    judged = max((index for index, step in enumerate(steps) if step.verdict), default=None)
    if judged is None:
        raise InputError(_("No play has been judged from a picture yet, so there is nothing to report."))
    step = steps[judged]
    assert step.verdict and step.jpeg and step.status
    geometry, counts = _read(from_jpeg(step.jpeg.result()), hint, step.board)
    said = wording.sentence(step.verdict, Phrasing(buttons=False).in_game(step.status.game, step.status.terms))
    for entries in _recordings(steps[: judged + 1], hint):
        report = _report(entries, said, geometry, counts, step.status)
        if _same(_replayed(report), step.verdict):
            return replace(report, about=replace(report.about, reproduced=True))
    return replace(report, about=replace(report.about, reproduced=False))


def _report_of_set_up(
    facts: tuple[Fact, ...], status: Status, hint: BoardHint, capture: Callable[[], Picture]
) -> Report:
    try:
        picture = capture()
    except CameraError as error:
        raise InputError(_(str(error))) from None
    line = as_line(events.BoardSetUp(status.terms.opening), 0, hint.layout, hint.corners_in(picture))
    return _report([*_opening(facts, status), (line, to_jpeg(picture))], "", *_read(picture, hint, None), status)


def _recordings(steps: Sequence[Step], hint: BoardHint) -> list[list[Entry]]:
    """Recordings that end with the last step: one of a few turns, and one that goes back as far as it can.

    The reader learns from every turn, so the short one does not always come to the same verdict.
    """
    set_up = max((index for index, step in enumerate(steps) if step.line["event"] == "calibrate"), default=0)
    starts = [
        index
        for index, step in enumerate(steps[:-1])
        if index >= set_up and (step.line["event"] == "calibrate" or isinstance(step.verdict, say.LegalPlay))
    ] or [len(steps) - 1]
    return [_recording(steps[start:], hint) for start in dict.fromkeys([starts[-EARLIER_TURNS:][0], starts[0]])]


def _recording(steps: Sequence[Step], hint: BoardHint) -> list[Entry]:
    """It begins as a restart would: the match is resumed, and the board is learned from the first step's picture."""
    first = steps[0]
    assert first.status
    entries = [(step.line, step.jpeg.result() if step.jpeg else None) for step in steps]
    if first.line["event"] == "calibrate":
        return [*_opening(first.facts_before, first.status), *entries]
    layout, corners = (first.board.layout, np.array(first.board.corners)) if first.board else (hint.layout, None)
    line = as_line(events.BoardSetUp(first.status.game.board), round(first.line["time"] * 1000), layout, corners)
    return [*_opening(first.facts_after, first.status), (line, entries[0][1]), *entries[1:]]


def _opening(facts: tuple[Fact, ...], status: Status) -> list[Entry]:
    terms = status.next_terms if status.match.games else status.terms
    statements = dump_statement(events.NewMatch(terms)), dump_statement(events.Resume(facts))
    return [(line, None) for line in ({"event": "version", "version": FORMAT_VERSION, "live": True}, *statements)]


def _read(picture: Picture, hint: BoardHint, board: BoardFound | None) -> tuple[Geometry | None, Counts | None]:
    """Where the board lies in a picture, and the checkers that the picture alone seems to show."""
    layout, corners = (board.layout, np.array(board.corners)) if board else (hint.layout, hint.corners_in(picture))
    seen = read_photo(Scanner(), picture, layout, corners)
    if seen.detections is None:
        return Geometry.guess(layout, corners, picture) if layout and corners is not None else None, None
    signed = tuple((seen.counts[:BAR_PLACE, 0] - seen.counts[:BAR_PLACE, 1]).tolist())
    return seen.detections.geometry, Counts(signed[:COLUMNS], signed[COLUMNS:], tuple(seen.counts[BAR_PLACE].tolist()))


def _report(
    entries: Sequence[Entry], said: str, geometry: Geometry | None, counts: Counts | None, status: Status
) -> Report:
    files: dict[str, bytes] = {}
    lines = []
    for line, jpeg in entries:
        if jpeg:
            line = line | {"image": f"{len(files) + 1:05}.jpg"}
            files[line["image"]] = _cropped(jpeg, geometry, hands_free=status.hands_free) if geometry else jpeg
        lines.append(json.dumps(line) + "\n")
    about = About(
        made=datetime.now(UTC).isoformat(timespec="seconds"),
        software=_software(),
        said=said,
        line=len(lines),
        picture=max(files),
        reproduced=None,
        corners=geometry.corners.round(1).tolist() if geometry else None,
        counts=counts,
    )
    return Report(about, files | {EVENTS_FILE: "".join(lines).encode()})


def _cropped(jpeg: bytes, geometry: Geometry, *, hands_free: bool) -> bytes:
    """All but the board is painted over. The picture keeps its size, from which the reader judges the perspective."""
    picture = from_jpeg(jpeg)
    margin = DICE_MARGIN_CELLS if hands_free else MARGIN_CELLS, MARGIN_CELLS + geometry.layout.overhang
    outline = geometry.to_picture(UNIT_CORNERS * (geometry.half_size + margin)).astype(np.int32)
    outside = cv2.fillConvexPoly(np.ones(picture.shape[:2], np.uint8), outline, (0,))
    picture[outside > 0] = cv2.mean(picture, outside)[:3]
    return to_jpeg(picture)


class _LastVerdict:
    """An output that remembers the latest verdict."""

    verdict: Verdict | None = None

    def show(self, messages: list[Message], status: Status) -> None:
        self.verdict = next((each for each in reversed(messages) if isinstance(each, Verdict)), self.verdict)


def _replayed(report: Report) -> Verdict | None:
    """The verdict with which the report's last line is answered."""
    *earlier, last = report.files[EVENTS_FILE].splitlines()
    with in_folder(report.files) as folder, closing(Replay(folder)) as replay:
        for line in earlier:
            replay.answer(line)
        replay.session.add_output(heard := _LastVerdict())
        replay.answer(last)
    return heard.verdict


def _same(one: Verdict | None, other: Verdict) -> bool:
    """Two questions are the same if they ask first about the same board, whatever they would ask next."""
    if isinstance(one, say.Question) and isinstance(other, say.Question):
        return one.candidates[0] == other.candidates[0]
    return one == other


def _software() -> dict[str, str]:
    versions = {"python": platform.python_version(), "machine": platform.machine()}
    versions |= {"opencv": cv2.__version__, "numpy": np.__version__}
    with suppress(metadata.PackageNotFoundError):
        versions["pi-companion"] = metadata.version("pi-companion")
    models = sorted((resources.files("pi_companion.vision") / "models").iterdir(), key=str)
    return versions | {model.name: hashlib.sha256(model.read_bytes()).hexdigest()[:12] for model in models}

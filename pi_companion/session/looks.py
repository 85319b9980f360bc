"""The camera work that the referee needs, done on the vision worker's thread."""

from collections.abc import Sequence

from msgspec.structs import replace

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.board.observation import Observation
from pi_companion.board.orientation import Orientation
from pi_companion.hardware.cameras import Camera, CameraError
from pi_companion.language.set_up import BLACK_PICTURE, SAY_IT_IS_RIGHT, TAKEN_ON_TRUST, TOO_UNLIKE_TO_TRUST
from pi_companion.messages import events, notices
from pi_companion.messages.events import Event
from pi_companion.messages.notices import Notice
from pi_companion.pictures import from_jpeg, to_jpeg
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.value import Value
from pi_companion.vision.calibration import calibrate, overruled
from pi_companion.vision.camera_advice import advise
from pi_companion.vision.checkers.detections import Detections, Scanner
from pi_companion.vision.motion import Outline
from pi_companion.vision.networks import white_level
from pi_companion.vision.observer import Observer, Reads
from pi_companion.vision.watcher import Watcher

BLACK_LEVEL = 16
LOST_VIEWS = 3
"""After so many in a row with no board in them, the players are told."""


class VisionResult(Value):
    """What came of one job of the vision worker."""

    event: Event | None = None
    notice: Notice | None = None
    picture: Picture | None = None
    jpeg: bytes | None = None
    glance: events.Glanced | None = None
    """What the table showed as the players stated the event."""
    advice: tuple[notices.CameraAdvice, ...] = ()
    blind: bool = False
    """The camera gave no picture."""


class Looks:
    """Takes pictures, has them observed, and turns them into events for the referee."""

    def __init__(self, camera: Camera, scanner: Scanner, *, through_jpeg: bool = False) -> None:
        """`through_jpeg` reads each picture as a recording will hold it, so that a replay sees the same pixels."""
        self._camera, self._through_jpeg, self._scanner = camera, through_jpeg, scanner
        self._observer = Observer(scanner)
        self.watcher = Watcher(scanner, self._observer)
        self._lost_views = 0
        self._watched: Picture | None = None
        self._misread: set[notices.Misplacement] = set()
        """What the players have said that the camera gets wrong on this board. They need not say it for each game."""

    def set_up(self, hint: BoardHint, boards: Sequence[Position], *, vouched: bool = False) -> VisionResult:
        """`vouched` is the players' word that the first of the boards stands on the table."""
        taken = self._capture()
        if taken.picture is None:
            return taken if taken.blind else VisionResult(notice=notices.SetUpProblem(board_found=False, black=True))
        found = calibrate(self._scanner, taken.picture, hint.layout, hint.corners_in(taken.picture), boards)
        advice = _advice(taken.picture, found.detections, hint)
        if problem := found.problem:
            if not problem.may_be_misread:
                is_refused = vouched and problem.board_found and not problem.covered
                reason = [notices.CameraAdvice(TOO_UNLIKE_TO_TRUST)] if is_refused else []
                return VisionResult(notice=problem, advice=(*advice, *reason))
            if not (vouched or self._misread.issuperset(problem.misplaced)):
                return VisionResult(notice=problem, advice=(*advice, notices.CameraAdvice(SAY_IT_IS_RIGHT)))
            self._misread.update(problem.misplaced)
            found, advice = overruled(self._scanner, found), (*advice, notices.CameraAdvice(TAKEN_ON_TRUST))
        assert found.detections
        self._observer.learn_board(found.detections)
        observation = self._observer.observe(taken.picture, 0.0)
        event = events.BoardSetUp(found.board, found.orientation, observation, vouched=problem is not None)
        return replace(taken, event=event, notice=_found(found.orientation, found.detections), advice=advice)

    def take_word(self, hint: BoardHint, boards: Sequence[Position], press: events.Press) -> VisionResult:
        """Learns the set-up that the players vouch for. If there is none to learn, their press goes on as it is."""
        result = self.set_up(hint, boards, vouched=True)
        return result if result.event else VisionResult(press)

    def catch_up(self, hint: BoardHint, board: Position) -> VisionResult:
        """Learn the board in the middle of a game that began without the camera."""
        found = self.set_up(hint, (board,))
        if isinstance(found.event, events.BoardSetUp):
            return replace(found, event=events.Glanced(found.event.observation, found.event.orientation), advice=())
        return VisionResult(blind=found.blind)

    def describe(self, hint: BoardHint, orientation: Orientation) -> VisionResult:
        """Says where the board is, once the tracker has found a game on it."""
        detections, picture = self._observer.detections, self._watched
        if detections is None or picture is None:
            return VisionResult()
        return VisionResult(notice=_found(orientation, detections), advice=_advice(picture, detections, hint))

    def look(self, seconds: float, reads: Reads) -> VisionResult:
        taken, observation = self._observe(seconds, reads)
        return replace(taken, event=events.Seen(observation))

    def glance(self, seconds: float, roller: Side | None = None) -> VisionResult:
        """A look that asks for no verdict: for a player's roll, or else for how the board stands."""
        taken, observation = self._observe(seconds, Reads.ONLY_DICE if roller else Reads.CHECKERS)
        event = events.Glanced(observation, compares=roller is None, roller=roller)
        return replace(taken, event=event if observation else None, notice=None)

    def glance_before(self, seconds: float, event: Event) -> VisionResult:
        """Looks at the board that the players state by hand."""
        taken, observation = self._observe(seconds, Reads.CHECKERS)
        return replace(taken, event=event, glance=events.Glanced(observation), notice=None)

    def watch(
        self,
        hint: BoardHint,
        seconds: float,
        moving: tuple[Outline, ...] = (),
        *,
        is_idle: bool = False,
        is_last: bool = False,
    ) -> VisionResult:
        """Reads all that a hands-free game shows. What lies within the `moving` outlines counts as hidden."""
        taken = self._capture()
        self._watched = taken.picture
        if taken.picture is None:
            return taken
        if observation := self.watcher.look(taken.picture, seconds, moving, hint):
            self._lost_views = 0
            return replace(taken, event=events.Watched(observation, moving, is_idle, is_last))
        self._lost_views += 1
        return VisionResult(notice=notices.SetUpProblem(board_found=False) if self._lost_views == LOST_VIEWS else None)

    def _observe(self, seconds: float, reads: Reads) -> tuple[VisionResult, Observation | None]:
        taken = self._capture()
        return taken, None if taken.picture is None else self._observer.observe(taken.picture, seconds, reads=reads)

    def _capture(self) -> VisionResult:
        """A black picture counts as none."""
        try:
            picture = self._camera.capture()
        except CameraError as error:
            return VisionResult(notice=notices.CameraTrouble(str(error)), blind=True)
        if white_level(picture[::16, ::16]) < BLACK_LEVEL:
            return VisionResult(notice=notices.CameraTrouble(BLACK_PICTURE))
        jpeg = to_jpeg(picture) if self._through_jpeg else None
        return VisionResult(picture=from_jpeg(jpeg) if jpeg else picture, jpeg=jpeg)


def _found(orientation: Orientation, detections: Detections) -> notices.BoardFound:
    outline = tuple((round(x, 1), round(y, 1)) for x, y in detections.geometry.corners.tolist())
    return notices.BoardFound(orientation, outline, detections.geometry.layout)


def _advice(picture: Picture, detections: Detections | None, hint: BoardHint) -> tuple[notices.CameraAdvice, ...]:
    return (
        tuple(notices.CameraAdvice(each.value) for each in advise(picture, detections, hint.layout))
        if detections
        else ()
    )

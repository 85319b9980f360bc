"""Films a scripted match on a seeded table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import Layout
from pi_companion.rules import Variant
from pi_companion.simulator import looks
from pi_companion.simulator.actions import Action, ActionKind
from pi_companion.simulator.customs import Customs, random_customs
from pi_companion.simulator.drawing.renderer import Renderer
from pi_companion.simulator.match_script import MatchScript
from pi_companion.simulator.video.conditions import Conditions, VideoCamera, random_conditions, random_times
from pi_companion.simulator.video.gestures import RELEASE_SHARE, Gesture, plan_gesture
from pi_companion.simulator.video.overlays import Overlays
from pi_companion.simulator.video.placement import Placement
from pi_companion.simulator.video.still import Still

SIZE = (960, 540)
IN_VIEW_CELLS = (3.0, 0.9)
"""How much of the table the camera takes in around the playing surface."""
WITHDRAW_CELLS_A_SECOND = 26
AWAY_CELLS = 9.0
"""How far beyond the board's edge a hand is out of the picture."""
DRUMMING_POSES_A_SECOND = 6
CLOCK_SECONDS = 1800


class MatchVideo:
    """A match on video. The same arguments give the same frames, and what is left as None is drawn from the seed."""

    def __init__(
        self,
        layout: Layout,
        seed: int,
        length: int = 3,
        customs: Customs | None = None,
        conditions: Conditions | None = None,
        size: tuple[int, int] = SIZE,
        rate: float = 10,
        max_turns: int | None = None,
        variant: Variant = Variant.BACKGAMMON,
    ) -> None:
        self.customs, self.conditions = customs or random_customs(seed), conditions or random_conditions(seed)
        script = MatchScript(seed, length, self.customs, max_turns, variant)
        self.actions, self.truth = script.actions, script.truth
        self._seed, self._rate = seed, rate
        rng = np.random.default_rng([seed, layout.is_grid, 16])
        self.look = looks.random_look(rng, layout)
        board = self.look.board
        in_view = board.corners + np.sign(board.corners) * np.add(IN_VIEW_CELLS, (0, layout.overhang))
        self.view = replace(looks.random_view(rng, board), size=size).framing(in_view, rng.uniform(0.94, 1.0))
        corners = board.corners.astype(np.float32), self.view.project(board.corners).astype(np.float32)
        self._to_pixels = cv2.getPerspectiveTransform(*corners)
        self._light = looks.random_light(rng)
        self.things = Placement(self.actions, self.look, self.conditions.cube, self.customs.one_pair, rng).things
        """What lies where after each action."""
        self._lamp_changes = random_times(self.conditions.lamp_changes_an_hour, self.truth["seconds"], rng)
        self._camera = VideoCamera(self.conditions, size, self.truth["seconds"], self._light.grain, rng)

    @property
    def corners(self) -> Array:
        return self.corners_at(0.0)

    def corners_at(self, seconds: float) -> Array:
        """The corners of the playing surface in the frame at that time, clockwise from the top left."""
        steady, movement = self.view.project(self.look.board.corners), self._camera.movement(seconds)
        return steady if movement is None else cv2.perspectiveTransform(steady[None], movement)[0]

    def write(self, file: Path) -> None:
        write_video(self.frames(), file)

    def frames(self) -> Iterator[tuple[float, Picture]]:
        """Each frame with its time in seconds."""
        rng, lamp_changes = np.random.default_rng([self._seed, 17]), list(self._lamp_changes)
        still, overlays = self._lit_table(Renderer(self.look, self.view, self._light))
        hands = {end: self._rest(end) for end in (-1, 1)}
        number, before = 0, self.things[0]
        for action, after in zip(self.actions, self.things, strict=True):
            if lamp_changes and lamp_changes[0] < action.start:
                del lamp_changes[0]
                still, overlays = self._lit_table(Renderer(self.look, self.view, looks.random_light(rng)))
            busy = 0 if action.kind is ActionKind.WAIT else action.state.end_of(action.player)
            gesture = plan_gesture(action, before, after, hands[busy], self._rest(busy), rng) if busy else None
            untouched = before.shared_with(after)
            while (seconds := number / self._rate) < action.start + action.seconds:
                share = (seconds - action.start) / action.seconds
                if gesture and share < gesture.drop:
                    still.show(before if share < gesture.lift else untouched)
                else:
                    still.show(after)
                for end in hands:
                    hands[end] = (
                        gesture.fingertips(share) if gesture and end == busy else self._withdrawn(hands[end], end)
                    )
                picture = still.picture.copy()
                self._lay_equipment(picture, overlays, action, share)
                if gesture:
                    self._lay_moving_things(picture, overlays, action, gesture, share)
                for end, spot in hands.items():
                    self._lay_arm(picture, overlays, end, spot, seconds)
                yield seconds, self._camera.frame(picture, seconds)
                number += 1
            before = after

    def _lit_table(self, renderer: Renderer) -> tuple[Still, Overlays]:
        return Still(renderer, self.things[0]), Overlays(renderer, np.random.default_rng([self._seed, 18]))

    def _rest(self, end: int) -> Array:
        beyond = self.look.board.frame_width + 0.8 if self.conditions.drumming else AWAY_CELLS
        return np.array([end * 3.0, end * (self.look.board.height / 2 + self.look.board.layout.overhang + beyond)])

    def _withdrawn(self, hand: Array, end: int) -> Array:
        """Where an idle hand is one frame later."""
        rest, step = self._rest(end), WITHDRAW_CELLS_A_SECOND / self._rate
        distance = float(np.linalg.norm(rest - hand))
        return rest if distance <= step else hand + (rest - hand) * step / distance

    def _lay_equipment(self, picture: Picture, overlays: Overlays, action: Action, share: float) -> None:
        """Lay the clock and the cups that stand beside the board."""
        (left, _), _, (right, bottom), _ = self.look.board.outline
        if self.conditions.clock:
            seconds = int(action.start + share * action.seconds)
            times = CLOCK_SECONDS - seconds % CLOCK_SECONDS, CLOCK_SECONDS - seconds // 2 % CLOCK_SECONDS
            beside = 2.4 if self.look.board.layout.is_grid else 1.1
            overlays.clock(times).lay(picture, self._pixel((right + beside, 0)))
        if self.conditions.cups:
            in_use = action.state.end_of(action.player) if action.kind is ActionKind.THROW else 0
            for end in {-1, 1} - {in_use}:
                overlays.cup().lay(picture, self._pixel((left - 3, end * (bottom - 1.5))))

    def _lay_moving_things(
        self, picture: Picture, overlays: Overlays, action: Action, gesture: Gesture, share: float
    ) -> None:
        in_hand = self._pixel(gesture.fingertips(share))
        if gesture.carried and gesture.lift <= share < gesture.drop:
            overlays.carried(gesture.carried).lay(picture, in_hand)
        for index, (die, spot) in enumerate(gesture.tumbling(share)):
            overlays.tumbling(die, int((share - RELEASE_SHARE) * 23) + 2 * index).lay(picture, self._pixel(spot))
        if self.conditions.cups and action.kind is ActionKind.THROW:
            overlays.cup().lay(picture, in_hand)

    def _lay_arm(self, picture: Picture, overlays: Overlays, end: int, spot: Array, seconds: float) -> None:
        resting = bool((spot == self._rest(end)).all())
        if resting and not self.conditions.drumming:
            return
        pose = int(seconds * DRUMMING_POSES_A_SECOND) % 3 if resting else 0
        # The arm points back to its shoulder, which is near the middle of the player's edge.
        slant = 0 if abs(spot[0]) < 3.5 else int(np.sign(spot[0])) * end
        overlays.arm(end, slant, pose).lay(picture, self._pixel(spot))

    def _pixel(self, spot: Array | tuple[float, float]) -> Array:
        """Near enough for what moves: the lens and the fold are left out."""
        return np.asarray(cv2.perspectiveTransform(np.array([[spot]], float), self._to_pixels)[0, 0])


def write_video(frames: Iterable[tuple[float, Picture]], file: Path, preset: str = "ultrafast") -> None:
    """Write frames with their times as H.264, in the container that the file's name asks for."""
    milliseconds = Fraction(1, 1000)
    with av.open(file, "w") as container:
        stream = container.add_stream("libx264", rate=30, options={"preset": preset, "crf": "23"})
        stream.codec_context.time_base = milliseconds
        for index, (seconds, picture) in enumerate(frames):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            planes: Array = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            frame.pts, frame.time_base = round(seconds / milliseconds), milliseconds
            container.mux(stream.encode(frame))
        container.mux(stream.encode())

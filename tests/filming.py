"""Continuous video of the simulated table. Only the stills are drawn: hands and tumbling dice are laid over them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.rules.sides import Side
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover
from pi_companion.simulator.looks import SKINS
from pi_companion.simulator.script import Beat
from pi_companion.simulator.table import SimulatedTable

NOISE_LEVELS = 4
NOISE_FRAMES = 5
TUMBLE_PIXELS = 220
HAND_REACH_CELLS = 3.0
"""How far past the middle of the board a palm goes."""


class Film:
    def __init__(self, table: SimulatedTable, seed: int) -> None:
        self._table, self._rng = table, np.random.default_rng(seed)
        width, height = table.renderer.view.size
        self._noise = self._rng.integers(NOISE_LEVELS, size=(NOISE_FRAMES, height, width, 3), dtype=np.uint8)
        self._hands = {side: self._hand(side) for side in Side}

    def frames(
        self, beats: Iterable[Beat], rate: float, still_rate: float | None = None
    ) -> Iterator[tuple[float, Picture]]:
        """Each frame with its time. With a lower `still_rate` for when nothing moves, the rate is variable."""
        now, scene, still = 0.0, None, None
        for beat in beats:
            before = still
            if scene != self._table.scene:
                scene, still = self._table.scene, self._table.photograph()
            assert still is not None
            before = still if before is None else before
            step = 1 / (rate if beat.hand else still_rate or rate)
            count = max(1, round(beat.seconds / step))
            start, end, depth = self._rng.uniform((-0.25, -0.25, 0.05), (0.25, 0.25, 0.4))
            for share in (np.arange(count) + 0.5) / count:
                frame = self._tumbling(before, still, beat, share) if beat.thrown else still if share > 0.5 else before
                frame = cv2.add(frame, self._noise[self._rng.integers(NOISE_FRAMES)])
                if beat.hand:
                    reach = min(1.0, 4 * min(share, 1 - share)) if beat.hand_rests else np.sin(np.pi * share)
                    across = start if beat.hand_rests else start + (end - start) * share
                    self._lay_hand(frame, beat.hand, across, depth + 0.3 * bool(beat.thrown) + 0.6 * (1 - reach))
                yield now, frame
                now += step

    def _hand(self, side: Side) -> tuple[Picture, Array]:
        """A picture of an arm at full stretch, and its mask."""
        end, rng = 1 if side is Side.LIGHT else -1, self._rng
        blue, green, red = rng.uniform(20, 220, 3).tolist()
        skin, sleeve = Material(SKINS[rng.integers(len(SKINS))], "mottle", 0.03), Material((blue, green, red), "weave")
        hand = Cover("hand", 0, -end * HAND_REACH_CELLS, end * np.pi / 2, 2.4, skin, sleeve, int(rng.integers(2**31)))
        picture, mask = self._table.renderer.photograph([], [], [hand], rng)
        return picture, (mask > 127).astype(np.uint8)

    def _lay_hand(self, frame: Picture, side: Side, across: float, drawn_back: float) -> None:
        """Both distances are shares of the picture."""
        height, width = frame.shape[:2]
        shift = round(across * width), round(min(drawn_back, 0.95) * height) * (1 if side is Side.LIGHT else -1)
        source, target = (
            (slice(max(0, y), height + min(0, y)), slice(max(0, x), width + min(0, x)))
            for x, y in (np.negative(shift), shift)
        )
        picture, mask = self._hands[side]
        cv2.copyTo(picture[source], mask[source], frame[target])

    def _tumbling(self, before: Picture, after: Picture, beat: Beat, share: float) -> Picture:
        """The dice spin towards their places, over a table that has all else as it will be."""
        view = self._table.renderer.view
        frame = (after if share > 0.5 else before).copy()
        half = round(0.9 * beat.thrown[0].size * view.focal / view.distance)
        side = 2 * half
        disc = cv2.circle(np.zeros((side, side), np.uint8), (half, half), round(half * 0.7), (1,), cv2.FILLED)
        spots = view.project(np.array([view.lift((die.x, die.y), die.size / 2) for die in beat.thrown]))

        def window(spot: Array) -> tuple[slice, slice]:
            x, y = np.clip(spot - half, 0, np.array(view.size) - side).astype(int)
            return slice(y, y + side), slice(x, x + side)

        for spot in spots:
            frame[window(spot)] = before[window(spot)]
        for spot in spots if share > 0.3 else ():
            spin = cv2.getRotationMatrix2D((half, half), 900 * (1 - share), 1)
            die = cv2.blur(cv2.warpAffine(after[window(spot)], spin, (side, side)), (1, 1 + round(12 * (1 - share))))
            way = np.array([0.3, 1 if beat.hand is Side.LIGHT else -1])
            cv2.copyTo(die, disc, frame[window(spot + way * TUMBLE_PIXELS * (1 - share))])
        return frame


def write_video(frames: Iterable[tuple[float, Picture]], file: Path, preset: str = "ultrafast") -> None:
    """H.264, in the container that the name asks for."""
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

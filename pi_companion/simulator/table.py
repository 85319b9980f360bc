"""The simulated table, which holds the true position, and its camera, which yields only pixels."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pi_companion.arrays import Picture
from pi_companion.board.layout import BAR_PLACE, Layout
from pi_companion.board.orientation import ORIENTATIONS
from pi_companion.pictures import PREVIEW_SIDE_PIXELS, shrunk
from pi_companion.rules import OFF, Position
from pi_companion.rules.moves import Dice
from pi_companion.simulator import looks
from pi_companion.simulator.arrangement import OFF_PLACE, Arrangement
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover, Die
from pi_companion.simulator.drawing.renderer import Renderer


class SimulatedCamera:
    """A camera whose pictures are drawn."""

    def __init__(self, photograph: Callable[[], Picture], preview: Callable[[], Picture]) -> None:
        self.capture, self.preview = photograph, preview

    def close(self) -> None:
        """There is nothing to release."""


class SimulatedTable:
    """A seeded table that starts with the opening position. Positions given to it have light on roll."""

    def __init__(self, layout: Layout, seed: int, size: tuple[int, int] = looks.PICTURE_SIZE) -> None:
        self._rng = rng = np.random.default_rng([seed, layout.is_grid])
        self._sensor_rng = np.random.default_rng(seed)
        self._lock = threading.Lock()
        look = looks.random_look(rng, layout)
        self._first_view = replace(looks.random_view(rng, look.board), size=size)
        self.renderer = Renderer(look, self._first_view, looks.random_light(rng))
        self.orientation = ORIENTATIONS[rng.integers(4)]
        self._arrangement = Arrangement(look, looks.random_stacking(rng), rng)
        self._dice: list[Die] = []
        self._covers: list[Cover] = []
        self.lying: Sequence[Die] = ()
        """Dice that stay where they are while checkers are moved."""
        self._last_preview: tuple[object, Picture] | None = None
        self.board = Position.opening()
        self.arrange(self.board)

    @property
    def camera(self) -> SimulatedCamera:
        return SimulatedCamera(self.photograph, self._preview)

    @property
    def pieces(self) -> list[Piece]:
        return self._arrangement.pieces

    @property
    def scene(self) -> object:
        """A value that stays equal for as long as nothing on the table is touched."""
        with self._lock:
            return self.renderer, self.pieces, [*self._dice, *self.lying], self._covers

    def photograph(self) -> Picture:
        with self._lock:
            return self.renderer.photograph(self.pieces, [*self._dice, *self.lying], self._covers, self._sensor_rng)[0]

    def _preview(self) -> Picture:
        scene = self.scene
        if self._last_preview is None or self._last_preview[0] != scene:
            self._last_preview = scene, shrunk(self.photograph(), PREVIEW_SIDE_PIXELS)
        return self._last_preview[1]

    def arrange(self, board: Position) -> None:
        """Move the checkers that must move, and leave the others as they lie."""
        wanted = {spot: int(count) for spot, count in np.ndenumerate(self.orientation.counts(board))}
        wanted |= {(OFF_PLACE, 0): board.mover[OFF], (OFF_PLACE, 1): board.opponent[OFF]}
        with self._lock:
            self.board, self._dice = board, []
            self._arrangement.set_counts(wanted)

    def tidy(self, place: int | None = None) -> None:
        """Straighten one place, or all of them, without changing the position."""
        with self._lock:
            for each in range(BAR_PLACE + 1) if place is None else [place]:
                self._arrangement.tidy(each)

    def push(self, place: int, cells: float) -> None:
        """Slide the checker that was laid last on a place to the right."""
        with self._lock:
            self._arrangement.push(place, cells)

    def leave_dice(self, dice: Dice) -> None:
        with self._lock:
            self._dice = []
            for value in dice:
                x, y = self._rng.uniform(1.5, 5.5) * self._rng.choice((-1, 1)), self._rng.normal(0, 1.2)
                others: list[Piece | Die] = [*self._arrangement.pieces, *self._dice]
                if all(np.hypot(other.x - x, other.y - y) > 0.9 for other in others):
                    self._dice.append(Die(x, y, value, self._rng.uniform(0, np.pi)))

    def rest_hand(self, place: int | None = None) -> None:
        """Hold a hand over the given place, or over a random one."""
        rng = self._rng
        place = int(rng.integers(BAR_PLACE)) if place is None else place
        end = -1 if place < 12 else 1
        skin = Material(looks.SKINS[rng.integers(len(looks.SKINS))], "mottle", 0.03)
        blue, green, red = rng.uniform(20, 220, 3).tolist()
        x, y, angle = (place % 12 - 5.5) * 1.07, end * rng.uniform(2.5, 4), end * np.pi / 2 + rng.normal(0, 0.25)
        sleeve = Material((blue, green, red), "weave", 0.1)
        self._covers = [Cover("hand", x, y, angle, rng.uniform(2, 2.8), skin, sleeve, int(rng.integers(2**31)))]

    def put_down(self, cover: Cover) -> None:
        self._covers = [*self._covers, cover]

    def clear_view(self) -> None:
        self._covers = []

    def nudge(self, cells: float = 0.4) -> None:
        x, y = self._rng.uniform(-cells, cells, 2).tolist()
        view = replace(self._first_view, aim=(x, y), roll=self._first_view.roll + self._rng.normal(0, cells / 16))
        with self._lock:
            self.renderer = Renderer(self.renderer.look, view, self.renderer.light)

    def change_light(self) -> None:
        with self._lock:
            self.renderer = Renderer(self.renderer.look, self.renderer.view, looks.random_light(self._rng))

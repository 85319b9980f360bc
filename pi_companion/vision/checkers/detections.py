"""One look at a board whose place in the picture is known: its checkers, their sides, and what is hidden."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE, COLUMNS, FULL_ROW
from pi_companion.vision.board.finder import BoardFinder
from pi_companion.vision.board.geometry import Flattener, Geometry, View
from pi_companion.vision.checkers.appearance import describe
from pi_companion.vision.checkers.detector import DetectorOutput, detect, detect_thoroughly
from pi_companion.vision.checkers.edges import fitted_to_rows, nats_for_mirror_images
from pi_companion.vision.checkers.near_wall import NearWall, near_wall
from pi_companion.vision.checkers.ornaments import Ornaments
from pi_companion.vision.checkers.placing import Placing, bar_zones, columns_x, distance_to, place
from pi_companion.vision.checkers.sides import Exemplars, tell_apart
from pi_companion.vision.networks import DETECTOR_PIXELS_A_CELL, STRIDE, Network, sigmoid

MARGIN_CELLS = 0.75
DETECTOR_TRUST = 1.5
"""The detector learned on pictures far harder than most, which leaves its odds too modest."""
RARE_PILE_NATS = 1.0
"""Most full rows in training have a pile on them, and most at a real table have none."""
KINSHIP_LOGITS, KINSHIP_NATS = (2.0, 6.0), 2.0
"""For a detection that looks just like the checkers of one side. A faint one gains next to nothing by it."""
OTHER_SIDE_CHANCE = 0.7
"""A checker's neighbours in its row speak for their own side, so it seldom gets plainer than this."""
BLOCKS_A_CELL = DETECTOR_PIXELS_A_CELL / STRIDE
# A resting hand is as still as the board, so it is known by its looks and never by its motion.
MAX_HIDDEN_CHECKER_AREAS = 0.4
MIN_COVER_CHECKER_AREAS = 1.3


@dataclass(frozen=True)
class Detections:
    """Arrays with a row for each detection, faint ones included."""

    view: View
    found: DetectorOutput
    faces: Array
    """In board coordinates."""
    looks: Array
    brightness: Array
    light: Array
    """The probability that each is light's."""
    placing: Placing
    wall: NearWall
    ornaments: Ornaments
    """Those that are known on this board."""

    @property
    def flattener(self) -> Flattener:
        return self.view.flattener

    @property
    def flat(self) -> Picture:
        return self.view.flat

    @property
    def geometry(self) -> Geometry:
        return self.flattener.geometry

    @property
    def piled(self) -> Array:
        return self.found.piled

    @property
    def diameter(self) -> float:
        return self.found.diameter

    @property
    def cover(self) -> Array:
        return self.found.cover

    @cached_property
    def expected(self) -> Array:
        """The mean count on each place, of light and of dark."""
        seen = self.placing.shares.T @ np.column_stack([self.light, 1 - self.light])
        return seen + self.wall.hidden_first[:, None] * seen / (seen.sum(axis=1, keepdims=True) + 1e-6)

    @property
    def solid(self) -> Array:
        """Which detections are likelier to be checkers than not."""
        return self.placing.shares.sum(axis=1) > 0.5

    def labels(self, counts: Array) -> Array:
        """For each detection, 1 or -1 if these true counts make it clearly light's or dark's, or else 0."""
        shares = self.placing.shares @ (np.sign(counts[:, 0]) - np.sign(counts[:, 1]))
        return np.sign(shares) * (np.abs(shares) > 0.8)

    def of_other_side(self, counts: Array) -> Array:
        """For each place, how many of its checkers look like the other side's, although these counts have none."""
        labels = self.labels(counts)
        is_odd = (labels * (0.5 - self.light) > OTHER_SIDE_CHANCE - 0.5) & ~self.piled
        return np.bincount(self.placing.shares[is_odd].argmax(axis=1), minlength=BAR_PLACE + 1)

    def exemplars(self, labels: Array) -> Exemplars | None:
        return Exemplars.among(self.looks, self.faces, labels)

    def regions(self, counts: Array) -> Array:
        """For each place, the blocks where that many checkers and one more would lie."""
        (x, y), geometry = self.flattener.axes(STRIDE), self.geometry
        pitch, end = self.placing.pitch, geometry.height / 2
        columns = np.abs(x - columns_x(geometry)[:, None]) < 0.45
        longest = FULL_ROW * pitch if geometry.layout.is_grid else end
        lengths = np.minimum((counts[:BAR_PLACE] + 1) * pitch, longest)[:, None]
        depths = end + y * np.repeat([1, -1], COLUMNS)[:, None]
        rows = (depths > 0.15 - geometry.layout.overhang * (counts[:BAR_PLACE, None] >= FULL_ROW)) & (depths < lengths)
        bar = distance_to(bar_zones(geometry), x, y[:, None]) < 0.25
        return np.concatenate([rows[:, :, None] & np.tile(columns, (2, 1))[:, None, :], bar[None]])

    def hidden(self, regions: Array, cover: Array) -> Array:
        """Which places a cover, or the edge of the picture, keeps from view."""
        _, blobs, stats, _ = cv2.connectedComponentsWithStats(cover.astype(np.uint8))
        large = cover & (stats[:, cv2.CC_STAT_AREA] > MIN_COVER_CHECKER_AREAS * BLOCKS_A_CELL**2)[blobs.astype(int)]
        limit = MAX_HIDDEN_CHECKER_AREAS * BLOCKS_A_CELL**2
        return (blocks_in(regions, large) > limit) | (blocks_in(regions, ~self.view.in_view) > 1.5 * limit)


def blocks_in(regions: Array, mask: Array) -> Array:
    """How many of the mask's blocks lie in each region."""
    return regions.reshape(len(regions), -1)[:, mask.ravel()].sum(axis=1)


def flattener_for(geometry: Geometry) -> Flattener:
    reach = geometry.half_size + np.array([0, geometry.layout.overhang])
    for zone in geometry.layout.bar:
        reach = np.maximum(reach, np.abs([zone.x, zone.y]).max(axis=1))
    across, down = reach - geometry.half_size + MARGIN_CELLS
    return Flattener(geometry, DETECTOR_PIXELS_A_CELL, (across, down))


class Scanner:
    """Holds the three networks. `models` is a folder to load them from instead of the shipped ones."""

    def __init__(self, models: Path | None = None) -> None:
        self.finder = BoardFinder(Network("finder", models))
        self.detector = Network("detector", models)
        self._sides = Network("sides", models)

    def scan_afresh(self, picture: Picture, geometry: Geometry, *, thorough: bool = True) -> Detections:
        """For a board that has only just been found. Its checkers may put the outline right."""
        view, search = flattener_for(geometry).view(picture), detect_thoroughly if thorough else detect
        found = search(self.detector, view.flat)
        faces = view.flattener.to_board(found.plain_pixels)
        if better := fitted_to_rows(geometry, faces, found.diameter, picture):
            view = flattener_for(better).view(picture)
            found = search(self.detector, view.flat)
        return self.examine(view, None, found)

    def examine(
        self,
        view: View,
        known: Exemplars | None = None,
        found: DetectorOutput | None = None,
        ornaments: Ornaments | None = None,
    ) -> Detections:
        """`found` spares the detector, where what it would find is known."""
        flattener, geometry, flat = view.flattener, view.flattener.geometry, view.flat
        found = found or detect(self.detector, flat)
        faces, diameter = flattener.to_board(found.pixels), found.diameter
        looks, brightness = describe(flat, found.pixels, diameter, geometry.half_size)
        odd_size = np.maximum(np.abs(np.log(found.diameters / diameter)) - 0.15, 0) * ~found.piled
        logits = found.logits * DETECTOR_TRUST - 15 * odd_size - RARE_PILE_NATS * found.piled
        ornaments = ornaments or Ornaments()
        logits -= ornaments.nats_against(faces, looks)
        logits -= nats_for_mirror_images(geometry, faces, looks, (logits > 0) & ~found.piled, diameter)
        wall = near_wall(flat, flattener, faces, np.where(found.piled, -np.inf, logits), diameter)
        logits, looks, brightness = logits + wall.support, looks[wall.twins], brightness[wall.twins]
        weights = sigmoid(logits) * np.where((np.abs(faces) < geometry.half_size + 0.1).all(axis=1), 1, 0.1)
        light, belonging = tell_apart(self._sides, looks, faces, weights, brightness, known or Exemplars())
        # A die, a hinge or a fingertip that passes for a checker seldom looks like either side.
        kinship = np.interp(belonging, KINSHIP_LOGITS, (0, KINSHIP_NATS)) * ~found.piled
        logits += (np.clip(belonging, -4, 0) + kinship) * weights**2
        placing = place(geometry, faces, logits, found.piled, light, diameter)
        return Detections(view, found, faces, looks, brightness, sigmoid(light), placing, wall, ornaments)

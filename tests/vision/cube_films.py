"""Reads the cube in a simulated match, and holds each reading against where the cube really lies."""

from bisect import bisect_right
from collections import Counter
from itertools import groupby

from pi_companion.board.cube import CubePlace
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.cube.reader import CubeReader

BELIEVED_CHANCE = 0.6
AWAY, OFFERED = "away", "offered"


def true_spot(state):
    """`AWAY`, `OFFERED`, or the end at which the cube lies."""
    if state.cube is None or state.cube.offered:
        return OFFERED if state.cube else AWAY
    return state.end_of(state.cube.owner) if state.cube.owner else 0


def readings(video, reader):
    """For each frame: its time, the spots that the cube may be on in it, and the cube as read."""
    board, starts = video.look.board, [action.start for action in video.actions]
    for seconds, picture in video.frames():
        index = bisect_right(starts, seconds) - 1
        spots = [true_spot(video.actions[each].state) for each in (max(0, index - 1), index)]
        geometry = Geometry(board.layout, video.corners_at(seconds), board.bar_width, board.height)
        yield seconds, spots, reader.read(picture, geometry)


def read_spot(cube):
    if cube is None or cube.chance < BELIEVED_CHANCE:
        return None
    return OFFERED if cube.place is CubePlace.SURFACE else cube.end


def tally(video, reader=None):
    """Count the times that the cube was put somewhere and seen there, and the pictures that were read wrongly."""
    counts = Counter()
    for spot, stay in groupby(readings(video, reader or CubeReader()), key=lambda reading: reading[1][1]):
        seen = False
        for _, spots, cube in stay:
            read = read_spot(cube)
            seen |= read == spot
            counts["pictures"] += 1
            # A cube in the hand may be read anywhere.
            counts["wrong pictures"] += read not in (None, spot) and spots[0] == spot
        if spot != AWAY:
            counts["placings"] += 1
            counts["seen"] += seen
    return counts

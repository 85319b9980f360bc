"""Calibration: learns a board from one picture of a known position, or says what is wrong with the set-up."""

from collections.abc import Iterator, Sequence

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.board.layout import BAR_PLACE, Layout
from pi_companion.board.orientation import ORIENTATIONS, Orientation
from pi_companion.messages.notices import Misplacement, SetUpProblem
from pi_companion.rules import Position
from pi_companion.rules.moves import CHECKERS
from pi_companion.rules.position import OPENINGS
from pi_companion.value import Value
from pi_companion.vision.board.geometry import Geometry
from pi_companion.vision.checkers import evidence
from pi_companion.vision.checkers.detections import Detections, Scanner
from pi_companion.vision.checkers.ornaments import Ornaments
from pi_companion.vision.locating import (
    MIN_OPENING_CHECKERS,
    at_corners,
    choices,
    find_board,
    other_shape,
    round_opening,
)
from pi_companion.vision.photo import hidden_places

OPENING = Position.opening()
FEW_FAULTS = 4
MAX_SURPLUS_CHECKERS = 3
"""A poor outline leaves every place vague, so that none is plainly wrong. The number of checkers still tells."""


class Calibration(Value):
    """What one picture showed. A game can start from it if there is no `problem`."""

    detections: Detections | None
    orientation: Orientation
    board: Position
    problem: SetUpProblem | None


def calibrate(
    scanner: Scanner,
    picture: Picture,
    layout: Layout | None,
    corners: Array | None,
    boards: Sequence[Position] = (OPENING,),
    *,
    trusting: bool = False,
) -> Calibration:
    """`corners` are tried first. Any of `boards` will do, and a problem is told against the first.

    `layout` gives way to a built-in one if the picture contradicts it.
    `trusting` looks no further than a board that the finder recognises, however wrong its set-up.
    """
    found = _search(scanner, picture, layout, corners, boards, trusting=trusting)
    geometry = found.detections.geometry if found.detections else None
    if layout and (shown := other_shape(scanner, picture, layout, geometry)):
        return _search(scanner, picture, shown.layout, shown.corners, boards, trusting=trusting)
    return found


def overruled(scanner: Scanner, refused: Calibration) -> Calibration:
    """The players say that the set-up is right as it stands, so the picture is learned as showing it."""
    assert refused.detections
    return _accepted(scanner, refused.detections, refused.orientation, refused.board)


def _accepted(scanner: Scanner, detections: Detections, orientation: Orientation, board: Position) -> Calibration:
    """Looks again as it will in play. Whatever is detected beyond the position's checkers belongs to the board."""
    counts = orientation.counts(board)
    exemplars = detections.exemplars(detections.labels(counts))
    detections = scanner.examine(detections.view, exemplars)
    on_surface = detections.placing.shares * ~detections.piled[:, None]
    ornaments = Ornaments.beyond(counts, detections.faces, detections.looks, on_surface)
    if len(ornaments.faces):
        detections = scanner.examine(detections.view, exemplars, detections.found, ornaments)
    return Calibration(detections, orientation, board, None)


def _search(
    scanner: Scanner,
    picture: Picture,
    layout: Layout | None,
    corners: Array | None,
    boards: Sequence[Position],
    *,
    trusting: bool,
) -> Calibration:
    best = Calibration(None, Orientation(), boards[0], SetUpProblem(board_found=False))
    most_wanted = max(Orientation().counts(board).sum() for board in boards)
    for geometry, recognised in _geometries(scanner, picture, choices(layout), corners):
        detections = scanner.scan_afresh(picture, geometry, thorough=recognised)
        attempts = [_compare(scanner, picture, detections, board) for board in boards]
        if match := next((attempt for attempt in attempts if attempt.problem is None), None):
            return match
        if (recognised or _faults(attempts[0]) <= FEW_FAULTS) and _faults(attempts[0]) < _faults(best):
            best = attempts[0]
        # The other guesses are slow, and go by the 30 checkers of the opening position.
        too_few = min(detections.expected.sum(), most_wanted) < MIN_OPENING_CHECKERS
        if recognised and (trusting or too_few or _faults(best) <= FEW_FAULTS):
            break
    return best


def _faults(calibration: Calibration) -> float:
    return len(calibration.problem.misplaced) if calibration.detections and calibration.problem else np.inf


def _geometries(
    scanner: Scanner, picture: Picture, layouts: list[Layout], corners: Array | None
) -> Iterator[tuple[Geometry, bool]]:
    """Where the board may be, likeliest first, and whether the finder recognised it there."""
    if corners is not None:
        if refined := scanner.finder.refine(picture, corners, layouts, hasty=True):
            yield refined, True
        yield at_corners(scanner, picture, corners, layouts), False
    if found := find_board(scanner, picture, layouts):
        yield found, True
    for guess in round_opening(scanner, picture, layouts):
        yield guess, False


def _compare(scanner: Scanner, picture: Picture, detections: Detections, board: Position) -> Calibration:
    orientation, nats, seen = _best_orientation(detections, board)
    wanted = orientation.counts(board)
    # The position itself labels the checkers, which is surer than any split of their looks.
    labels = detections.labels(wanted)
    if min((labels > 0).sum(), (labels < 0).sum()) >= 12:
        terms = np.column_stack([labels, np.ones(len(labels)), detections.faces])[labels != 0]
        brighter = np.linalg.lstsq(terms, np.log(detections.brightness[labels != 0] + 0.02), rcond=None)[0][0] > 0
        agreed = labels * (np.sign(detections.light - 0.5) == labels)
        detections = scanner.examine(
            detections.view, detections.exemplars(agreed if brighter else -agreed), detections.found
        )
        orientation, nats, seen = _best_orientation(detections, board)
        wanted = orientation.counts(board)

    wrong = nats > evidence.MAX_COST_NATS
    differs, is_complete = (seen != wanted).any(axis=1), (seen.sum(axis=0) == wanted.sum(axis=0)).all()
    if min(detections.expected.sum(), 2 * CHECKERS) > wanted.sum() + MAX_SURPLUS_CHECKERS:
        wrong |= differs
    if is_complete and nats[differs].sum() > evidence.MAX_COST_NATS:
        # A checker that stands on the wrong point is evidence on two, and may be too little on either.
        wrong |= differs
    odd = detections.of_other_side(wanted)
    wrong, seen = wrong | (odd > 0), seen + (odd * ~differs)[:, None] * np.where(wanted > 0, -1, 1)
    if wanted[:BAR_PLACE].sum() == 2 * CHECKERS and (seen == wanted)[:BAR_PLACE].all():
        # With all thirty on their points, what lies on the bar is the dice, the cube or a spare.
        wrong[BAR_PLACE] = False
    misplaced = tuple(
        Misplacement(place, (int(seen[place, 0]), int(seen[place, 1])), (int(wanted[place, 0]), int(wanted[place, 1])))
        for place in range(BAR_PLACE + 1)
        if wrong[place]
    )
    if not misplaced:
        return _accepted(scanner, detections, orientation, board)
    # A cup that hides no checker, or stands clear of the places in dispute, is not what is wrong.
    hidden = hidden_places(scanner, picture, detections)
    covered = bool(((hidden & wrong).any() and not is_complete) or (hidden.any() and seen.sum() < wanted.sum()))
    layout = detections.geometry.layout
    problem = SetUpProblem(True, covered, misplaced, board in OPENINGS, orientation=orientation, layout=layout)
    return Calibration(detections, orientation, board, problem)


def _best_orientation(detections: Detections, board: Position) -> tuple[Orientation, Array, Array]:
    """The orientation, the cost of its count on each place, and the counts that were seen."""
    costs = evidence.costs(detections) if board in OPENINGS else evidence.with_any_piles(detections)

    def nats(orientation: Orientation) -> Array:
        return evidence.against(costs, orientation.counts(board))

    best = min(ORIENTATIONS, key=lambda orientation: nats(orientation).sum())
    return best, nats(best), evidence.likeliest(costs)

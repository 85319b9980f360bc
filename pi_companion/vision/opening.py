"""Calibration: learns a board from one picture of a known position, or says what is wrong with the set-up."""

from collections.abc import Iterator, Sequence

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.layout import BAR_PLACE, Layout
from pi_companion.notices import Misplacement, SetUpProblem
from pi_companion.orientation import ORIENTATIONS, Orientation
from pi_companion.rules import Position
from pi_companion.rules.moves import CHECKERS
from pi_companion.value import Value
from pi_companion.vision import evidence
from pi_companion.vision.geometry import Geometry
from pi_companion.vision.locating import MIN_OPENING_CHECKERS, at_corners, choices, other_shape, round_opening
from pi_companion.vision.photo import hidden_places
from pi_companion.vision.survey import Survey, Surveyor, flattener_for

OPENING = Position.opening()
FEW_FAULTS = 4
MAX_SURPLUS_CHECKERS = 3
"""A poor outline leaves every place vague, so that none is plainly wrong. The number of checkers still tells."""


class Calibration(Value):
    """What one picture showed. A game can start from it if there is no `problem`."""

    survey: Survey | None
    orientation: Orientation
    board: Position
    problem: SetUpProblem | None


def calibrate(
    surveyor: Surveyor,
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
    found = _search(surveyor, picture, layout, corners, boards, trusting=trusting)
    geometry = found.survey.geometry if found.survey else None
    if layout and (shown := other_shape(surveyor, picture, layout, geometry)):
        return _search(surveyor, picture, shown.layout, shown.corners, boards, trusting=trusting)
    return found


def _search(
    surveyor: Surveyor,
    picture: Picture,
    layout: Layout | None,
    corners: Array | None,
    boards: Sequence[Position],
    *,
    trusting: bool,
) -> Calibration:
    best = Calibration(None, Orientation(), boards[0], SetUpProblem(board_found=False))
    most_wanted = max(Orientation().counts(board).sum() for board in boards)
    for geometry, recognised in _geometries(surveyor, picture, choices(layout), corners):
        survey = surveyor.survey(picture, flattener_for(geometry))
        attempts = [_compare(surveyor, picture, survey, board) for board in boards]
        if match := next((attempt for attempt in attempts if attempt.problem is None), None):
            return match
        if (recognised or _faults(attempts[0]) <= FEW_FAULTS) and _faults(attempts[0]) < _faults(best):
            best = attempts[0]
        # The other guesses are slow, and go by the 30 checkers of the opening position.
        too_few = min(survey.expected.sum(), most_wanted) < MIN_OPENING_CHECKERS
        if recognised and (trusting or too_few or _faults(best) <= FEW_FAULTS):
            break
    return best


def _faults(calibration: Calibration) -> float:
    return len(calibration.problem.misplaced) if calibration.survey and calibration.problem else np.inf


def _geometries(
    surveyor: Surveyor, picture: Picture, layouts: list[Layout], corners: Array | None
) -> Iterator[tuple[Geometry, bool]]:
    """Where the board may be, likeliest first, and whether the finder recognised it there."""
    if corners is not None:
        if refined := surveyor.finder.refine(picture, corners, layouts, hasty=True):
            yield refined, True
        yield at_corners(surveyor, picture, corners, layouts), False
    if found := surveyor.finder.find(picture, layouts):
        yield found, True
    for guess in round_opening(surveyor, picture, layouts):
        yield guess, False


def _compare(surveyor: Surveyor, picture: Picture, survey: Survey, board: Position) -> Calibration:
    orientation, nats, seen = _best_orientation(survey, board)
    wanted = orientation.counts(board)
    # The position itself labels the checkers, which is surer than any split of their looks.
    labels = survey.labels(wanted)
    if min((labels > 0).sum(), (labels < 0).sum()) >= 12:
        terms = np.column_stack([labels, np.ones(len(labels)), survey.faces])[labels != 0]
        brighter = np.linalg.lstsq(terms, np.log(survey.brightness[labels != 0] + 0.02), rcond=None)[0][0] > 0
        agreed = labels * (np.sign(survey.light - 0.5) == labels)
        survey = surveyor.examine(survey.view, survey.exemplars(agreed if brighter else -agreed), survey.found)
        orientation, nats, seen = _best_orientation(survey, board)
        wanted = orientation.counts(board)

    wrong = nats > evidence.MAX_DOUBT_NATS
    if min(survey.expected.sum(), 2 * CHECKERS) > wanted.sum() + MAX_SURPLUS_CHECKERS:
        wrong |= (seen != wanted).any(axis=1)
    misplaced = tuple(
        Misplacement(place, (int(seen[place, 0]), int(seen[place, 1])), (int(wanted[place, 0]), int(wanted[place, 1])))
        for place in range(BAR_PLACE + 1)
        if wrong[place]
    )
    if not misplaced:
        return Calibration(survey, orientation, board, None)
    covered = bool(hidden_places(surveyor, picture, survey).any())
    return Calibration(survey, orientation, board, SetUpProblem(True, covered, misplaced, board == OPENING))


def _best_orientation(survey: Survey, board: Position) -> tuple[Orientation, Array, Array]:
    """The orientation, the doubt of its count on each place, and the counts that were seen."""
    doubts = evidence.doubts(survey) if board == OPENING else evidence.with_any_piles(survey)

    def nats(orientation: Orientation) -> Array:
        return evidence.against(doubts, orientation.counts(board))

    best = min(ORIENTATIONS, key=lambda orientation: nats(orientation).sum())
    return best, nats(best), evidence.likeliest(doubts)

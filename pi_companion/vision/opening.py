"""Calibration: learns a board from one picture of the opening position, or says what is wrong with the set-up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pi_companion.arrays import Array, Picture
from pi_companion.layout import BAR_PLACE, Layout
from pi_companion.notices import Misplacement, SetUpProblem
from pi_companion.orientation import ORIENTATIONS, Orientation
from pi_companion.rules import Position
from pi_companion.vision import evidence
from pi_companion.vision.geometry import Geometry
from pi_companion.vision.locating import at_corners, choices, round_opening
from pi_companion.vision.photo import hidden_places
from pi_companion.vision.survey import Survey, Surveyor, flattener_for

MAX_DOUBT_NATS = 5.0
"""More evidence than this against a point's opening count is a wrong set-up."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """What one picture showed. A game can start from it if there is no `problem`."""

    survey: Survey | None
    orientation: Orientation
    problem: SetUpProblem | None


def calibrate(
    surveyor: Surveyor, picture: Picture, layout: Layout | None, corners: Array | None, *, thorough: bool = True
) -> Calibration:
    """`corners` are tried first. Unless `thorough`, a board that is found but wrongly set up ends the search."""
    best = Calibration(None, Orientation(), SetUpProblem(board_found=False))
    for geometry, recognised in _geometries(surveyor, picture, choices(layout), corners):
        attempt = _compare(surveyor, picture, geometry)
        if attempt.problem is None:
            return attempt
        assert best.problem
        faults = len(attempt.problem.misplaced)
        if (recognised or faults <= 4) and (best.survey is None or faults < len(best.problem.misplaced)):
            best = attempt
        if best.survey and not thorough:
            break
    return best


def _geometries(
    surveyor: Surveyor, picture: Picture, layouts: list[Layout], corners: Array | None
) -> Iterator[tuple[Geometry, bool]]:
    """Where the board may be, likeliest first, and whether the finder recognised it there."""
    if corners is not None:
        if refined := surveyor.finder.refine(picture, corners, layouts):
            yield refined, True
        yield at_corners(surveyor, picture, corners, layouts), False
    if found := surveyor.finder.find(picture, layouts):
        yield found, True
    for guess in round_opening(surveyor, picture, layouts):
        yield guess, False


def _compare(surveyor: Surveyor, picture: Picture, geometry: Geometry) -> Calibration:
    survey = surveyor.survey(picture, flattener_for(geometry))
    orientation, nats, seen = _best_orientation(survey)
    wanted = orientation.counts(Position.opening())
    # The position itself labels the checkers, which is surer than any split of their looks.
    labels = survey.labels(wanted)
    if min((labels > 0).sum(), (labels < 0).sum()) >= 12:
        terms = np.column_stack([labels, np.ones(len(labels)), survey.faces])[labels != 0]
        brighter = np.linalg.lstsq(terms, np.log(survey.brightness[labels != 0] + 0.02), rcond=None)[0][0] > 0
        agreed = labels * (np.sign(survey.light - 0.5) == labels)
        survey = surveyor.survey(picture, survey.flattener, survey.exemplars(agreed if brighter else -agreed))
        orientation, nats, seen = _best_orientation(survey)
        wanted = orientation.counts(Position.opening())

    misplaced = tuple(
        Misplacement(place, (int(seen[place, 0]), int(seen[place, 1])), (int(wanted[place, 0]), int(wanted[place, 1])))
        for place in range(BAR_PLACE + 1)
        if nats[place] > MAX_DOUBT_NATS
    )
    if not misplaced:
        return Calibration(survey, orientation, None)
    covered = bool(hidden_places(surveyor, picture, survey).any())
    return Calibration(survey, orientation, SetUpProblem(True, covered, misplaced))


def _best_orientation(survey: Survey) -> tuple[Orientation, Array, Array]:
    """The orientation, the doubt of its opening count on each place, and the counts that were seen."""
    doubts = evidence.doubts(survey)

    def nats(orientation: Orientation) -> Array:
        return evidence.against(doubts, orientation.counts(Position.opening()))

    best = min(ORIENTATIONS, key=lambda orientation: nats(orientation).sum())
    return best, nats(best), evidence.likeliest(doubts)

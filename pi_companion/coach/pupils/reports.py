"""The pupils' progress as JSON. The page and the command line both show it."""

import time
from typing import Any

from pi_companion.coach.analysis.review import Performance
from pi_companion.coach.pupils.progress_store import MatchRating, ProgressStore


def progress_fields(progress: ProgressStore) -> dict[str, Any]:
    """Everyone who has a rated match or a mistake to practise, with the one who played last first."""
    players = [pupil_fields(progress, pupil) for pupil in reversed(progress.pupils())]
    players.sort(key=lambda each: each["matches"][-1]["began"] if each["matches"] else "", reverse=True)
    return {"players": [each for each in players if each["matches"] or each["exercises"]]}


def pupil_fields(progress: ProgressStore, pupil: str) -> dict[str, Any]:
    """`exercises` has the positions of the pupil's own mistakes that are due."""
    exercises = [each for each in progress.exercises(pupil) if each.is_own_mistake and each.is_due(time.time())]
    return {
        "name": pupil,
        "matches": [_match_fields(each) for each in progress.results(pupil) if each.decisions],
        "exercises": [each.position for each in exercises],
        "lessons": sorted(progress.lessons_done(pupil)),
    }


def _match_fields(result: MatchRating) -> dict[str, Any]:
    performance = Performance(result.decisions, result.lost, result.choices)
    return {
        "match": result.match,
        "began": result.began,
        "opponent": result.opponent,
        "pr_decisions": result.decisions,
        "pr": performance.pr,
        "error_rate": performance.error_rate,
    }

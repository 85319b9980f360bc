"""Reviews and progress as JSON, in the table's language. The page and the command line both show these."""

from dataclasses import asdict
from typing import Any

from pi_companion.coach.progress_store import ProgressStore, Result
from pi_companion.coach.review import JudgedDecision, Review
from pi_companion.coach.sources import Skipped
from pi_companion.language import _, ngettext
from pi_companion.language.coach import CUBE_CHOICES, choice, explanation
from pi_companion.language.phrasing import WRITTEN
from pi_companion.messages.advice import CubeChoice
from pi_companion.rules.sides import Side


def error_rate(result: Result) -> float | None:
    """Thousandths of equity lost, for each decision."""
    return round(1000 * result.lost / result.decisions, 1) if result.decisions else None


def review_fields(review: Review) -> dict[str, Any]:
    players = [
        {"name": result.name, "decisions": result.decisions, "error_rate": error_rate(result), "luck": round(luck, 2)}
        for result, luck in zip(map(review.result, (0, 1)), review.luck, strict=True)
    ]
    return {
        "engine": review.engine,
        "players": players,
        "games": [
            {"game": game, "chances": [round(each, 3) for each in found]} for game, found in review.chances.items()
        ],
        "costliest": [mistake_fields(review, each) for each in review.costliest(*review.record.people)],
        "skipped": [_skipped_fields(each) for each in review.record.skipped if each.game in review.chances],
    }


def _skipped_fields(skipped: Skipped) -> dict[str, Any]:
    why = ngettext(
        "Game {game}: {count} turn was skipped, as the board is not known after line {line}. Is it mistyped?",
        "Game {game}: {count} turns were skipped, as the board is not known after line {line}. Is it mistyped?",
        skipped.turns,
        game=skipped.game,
        line=skipped.line,
    )
    return asdict(skipped) | {"why": why}


def mistake_fields(review: Review, judged: JudgedDecision) -> dict[str, Any]:
    decision = judged.decision
    return {
        "game": judged.game,
        "turn": judged.turn,
        "name": review.record.names[decision.player],
        "xgid": decision.state.xgid,
        "dice": decision.state.dice,
        "made": _(CUBE_CHOICES[decision.made]) if isinstance(decision.made, CubeChoice) else str(decision.made),
        "best": choice(judged.best, Side.LIGHT, WRITTEN),
        "loss": round(judged.loss, 3),
        "why": explanation(judged.best, Side.LIGHT, WRITTEN, _("the chosen play")),
    }


def progress_fields(progress_store: ProgressStore) -> dict[str, Any]:
    results, exercises = [each for each in progress_store.results() if each.decisions], progress_store.exercises()
    players = [
        {
            "name": name,
            "matches": [{"began": each.began, "error_rate": error_rate(each)} for each in results if each.name == name],
            "exercises": [each.position for each in exercises if each.name == name],
        }
        for name in dict.fromkeys([*(each.name for each in reversed(results)), *(each.name for each in exercises)])
    ]
    return {"players": players}

"""Reviews as JSON, in the table's language. The page and the command line both show these."""

from typing import Any

from msgspec import structs, to_builtins

from pi_companion.coach.analysis.games import Step
from pi_companion.coach.analysis.records import Skipped
from pi_companion.coach.analysis.review import Performance, PlacedStep, Review, best_choice, is_mistake
from pi_companion.language import _, ngettext
from pi_companion.language.coach import CUBE_CHOICES, choice, explanation, severity
from pi_companion.language.coach_positions import score_and_cube
from pi_companion.language.coach_reasons import compared_chances
from pi_companion.language.phrasing import WRITTEN, Phrasing
from pi_companion.messages.advice import CubeOption, Option
from pi_companion.rules.sides import Side

COSTLIEST = 3
EQUITY_DIGITS = 3


def review_fields(review: Review, phrasing: Phrasing = WRITTEN) -> dict[str, Any]:
    """The whole review, with every step."""
    fields = summary_fields(review)
    for game in fields["games"]:
        game["turns"] = [step_fields(review, each, phrasing) for each in review.steps() if each.game == game["game"]]
    costliest = review.costliest(*review.header.people)[:COSTLIEST]
    return fields | {"costliest": [step_fields(review, each, phrasing) for each in costliest]}


def summary_fields(review: Review) -> dict[str, Any]:
    return {
        "engine": review.engine,
        "plies": review.plies,
        "players": [_player_fields(review, seat) for seat in (0, 1)],
        "games": [
            {"game": game, "chances": [round(each, EQUITY_DIGITS) for each in review.chances(game)]}
            for game in review.games
        ],
        "skipped": [_skipped_fields(each) for each in review.header.skipped if each.game in review.games],
    }


def _player_fields(review: Review, seat: int) -> dict[str, Any]:
    steps = review.steps_of(seat)
    overall = Performance.of(steps)
    return {
        "name": review.header.names[seat],
        **_performance_fields(overall),
        "decisions": overall.choices,
        "error_rate": overall.error_rate,
        "checker": _performance_fields(Performance.of(step for step in steps if not step.cube)),
        "cube": _performance_fields(Performance.of(step for step in steps if step.cube)),
        "luck": round(sum(step.luck for step in steps), 2),
    }


def _performance_fields(performance: Performance) -> dict[str, Any]:
    return {"pr": performance.pr, "pr_decisions": performance.decisions, "lost": round(performance.lost, 4)}


def _skipped_fields(skipped: Skipped) -> dict[str, Any]:
    why = ngettext(
        "Game {game}: {count} turn was skipped, as the board is not known after line {line}. Is it mistyped?",
        "Game {game}: {count} turns were skipped, as the board is not known after line {line}. Is it mistyped?",
        skipped.turns,
        game=skipped.game,
        line=skipped.line,
    )
    return structs.asdict(skipped) | {"why": why}


def step_fields(review: Review, placed: PlacedStep, phrasing: Phrasing) -> dict[str, Any]:
    """One decision, with its score, cube and alternatives. Only a mistake has a `severity` and a `why`."""
    step, names = placed.step, review.header.names
    state, best = step.state, best_choice(step)
    decider, opponent = names[step.player], names[1 - step.player]
    on_roll, waiting = (opponent, decider) if state.doubled else (decider, opponent)
    return {
        "game": placed.game,
        "turn": step.turn,
        "name": decider,
        "xgid": step.xgid,
        "dice": state.dice,
        "situation": score_and_cube(state, on_roll, waiting, has_cube=state.has_cube),
        "made": made_text(step, phrasing),
        "best": best and choice(best, Side.LIGHT, phrasing),
        "loss": round(step.loss, EQUITY_DIGITS),
        "severity": severity(step.loss) if is_mistake(step) else None,
        "why": _why(step, best, phrasing) if best and is_mistake(step) else None,
        "alternatives": to_builtins(step.alternatives),
        "equities": to_builtins(best.equities) if isinstance(best, CubeOption) else None,
    }


def made_text(step: Step, phrasing: Phrasing) -> str | None:
    """What the player did, or None for a turn that could not be judged."""
    if step.cube:
        return _(CUBE_CHOICES[step.cube])
    if not step.play or phrasing.notation:
        return step.play
    return phrasing.play(step.state.position.play(step.play), Side.LIGHT)


def _why(step: Step, best: Option | CubeOption, phrasing: Phrasing) -> str:
    rival = _("the chosen play")
    if isinstance(best, Option) and not best.reasons:
        made = next(each for each in step.alternatives if each.play == step.play)
        return compared_chances(best.wins, made.wins, rival)
    return explanation(best, Side.LIGHT, phrasing, rival)

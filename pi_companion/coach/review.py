"""Goes through a match: winning chances, luck, and what each decision cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pi_companion.coach import decisions
from pi_companion.coach.decisions import MISTAKE_EQUITY, Decision
from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluation, Evaluator
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.progress_store import Exercise, ProgressStore, Result
from pi_companion.coach.sources import MatchRecord
from pi_companion.match.terms import Level
from pi_companion.messages.advice import CubeChoice, CubeOption, Engine, Option
from pi_companion.rules import Play, Position

CLOSE_CUBE_EQUITY = 0.16
"""Not doubling counts as a decision only if doubling is about this near to being right."""
COSTLIEST = 3
EXERCISES_A_MATCH = 5


@dataclass(frozen=True, slots=True)
class JudgedDecision:
    """A decision with the best choice and the equity lost. Games and turns are counted from 1."""

    game: int
    turn: int
    decision: Decision
    best: Option | CubeOption
    loss: float


@dataclass(frozen=True, slots=True)
class Review:
    """An engine's analysis of a match. `chances` has the first player's chance to win each game, turn by turn."""

    record: MatchRecord
    engine: Engine
    chances: dict[int, list[float]]
    luck: list[float]
    judged: list[JudgedDecision]
    """Every choice that a player had. It is empty without GNU Backgammon."""

    def result(self, player: int) -> Result:
        losses = [each.loss for each in self.judged if each.decision.player == player]
        return Result(self.record.key, self.record.names[player], self.record.began, len(losses), sum(losses))

    def costliest(self, *players: int, count: int = COSTLIEST, level: Level = Level.ADVANCED) -> list[JudgedDecision]:
        mistakes = (
            each for each in self.judged if each.decision.player in players and each.loss >= MISTAKE_EQUITY[level]
        )
        return sorted(mistakes, key=lambda each: -each.loss)[:count]


def review(engines: Engines, record: MatchRecord, game: int | None, report: Callable[[int, int], None]) -> Review:
    """Of one game, or of all. `report` hears how many decisions are done, of how many. To cancel, it may raise."""
    return engines.using(lambda evaluator: _review(evaluator, record, game, report))


def _review(evaluator: Evaluator, record: MatchRecord, game: int | None, report: Callable[[int, int], None]) -> Review:
    games = {number: each for number, each in enumerate(record.games, 1) if game in (None, number)}
    found = Review(record, evaluator.engine, {number: [] for number in games}, [0.0, 0.0], [])
    quick = replace(evaluator, plies=1) if isinstance(evaluator, Gnubg) else evaluator
    steps = [(number, decision) for number, each in games.items() for decision in each]
    for done, (number, decision) in enumerate(steps):
        report(done, len(steps))
        state, chances = decision.state, found.chances[number]
        choices, turn = [decision], len(chances) + 1
        if not isinstance(decision.made, CubeChoice):
            evaluation = quick.evaluate(state)
            chances.append(1 - evaluation.wins if decision.player else evaluation.wins)
            is_opening = turn == 1 and state.position == Position.opening()
            if state.dice:
                # Either player might have had the opening roll, so its average is nothing.
                found.luck[decision.player] += quick.luck(state, state.dice) + (
                    evaluation.no_double if is_opening else 0
                )
            choices = [*_choices_in_turn(decision, None if is_opening else evaluation)]
        for each in choices:
            if isinstance(evaluator, Gnubg) and each.made:
                found.judged.append(
                    JudgedDecision(number, turn, each, *decisions.judge(evaluator, each.state, each.made))
                )
    for number, chances in found.chances.items():
        if (winner := record.winners[number - 1]) is not None:
            chances.append(1 - winner)
    report(len(steps), len(steps))
    return found


def _choices_in_turn(turn: Decision, evaluation: Evaluation | None) -> Iterator[Decision]:
    state = turn.state
    if evaluation and state.may_double and evaluation.no_double - evaluation.doubled < CLOSE_CUBE_EQUITY:
        yield Decision(turn.player, replace(state, dice=None), CubeChoice.ROLL)
    if isinstance(turn.made, Play) and state.dice and len(state.position.legal_plays(state.dice)) > 1:
        yield turn


def remember(found: Review, progress_store: ProgressStore) -> None:
    """A whole match counts towards each person's progress, and their worst mistakes become exercises."""
    people, is_whole = found.record.people, len(found.chances) == len(found.record.games)
    results = [found.result(player) for player in people if is_whole and found.engine is Engine.GNUBG]
    exercises = [
        Exercise(
            found.record.names[player],
            each.decision.state.xgid,
            str(each.best.play if isinstance(each.best, Option) else each.best.choice),
            each.loss,
        )
        for player in people
        for each in found.costliest(player, count=EXERCISES_A_MATCH, level=Level.IMPROVER)
    ]
    progress_store.add(results, exercises, is_over=found.record.is_over)

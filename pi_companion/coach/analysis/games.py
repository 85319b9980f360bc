"""Has an engine go through one game: winning chances, luck, and what each decision lost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from pi_companion.coach.analysis.records import digest
from pi_companion.coach.decisions import Decision
from pi_companion.coach.evaluator import Evaluation, Evaluator
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import CubeChoice, Option
from pi_companion.rules import Play, Position, Variant
from pi_companion.value import Value

ALTERNATIVES = 5
EQUAL_EQUITY = 0.001
"""A choice is obvious if the best and the worst are this close."""
OBVIOUS_NO_DOUBLE_EQUITY = 0.2
"""Not doubling is obvious if it is better than doubling by this much."""
HOPELESS_EQUITY = -0.9
"""Not doubling is also obvious for a player who is this far behind."""
CLOSE_CUBE_EQUITY = 0.16
"""The error rate takes a roll for a choice if doubling was this near to being right."""


class RatedPlay(Value):
    """A play in notation, with its equity and the mover's chance of winning after it."""

    play: str
    equity: float
    wins: float


class Step(Value):
    """One play or cube action of a game, as an engine rated it. A turn that was not judged has neither."""

    turn: int
    player: int
    xgid: str
    play: str | None = None
    cube: CubeChoice | None = None
    wins: float | None = None
    """The mover's chance of winning before the roll. A cube action has none."""
    luck: float = 0.0
    alternatives: tuple[RatedPlay, ...] = ()
    """The best plays in order, and the one that was made."""
    evaluation: Evaluation | None = None
    """The equities of a cube action."""
    loss: float = 0.0
    counts: bool = False
    """Whether the decision was neither forced nor obvious."""
    choices: int = 0
    """What the error rate counts, obvious or not: a cube action, a play with a choice, and a close cube before it."""

    @property
    def state(self) -> MatchState:
        return MatchState.from_id(self.xgid)


class GameAnalysis(Value):
    """The steps of one game. `plies` is GNU Backgammon's depth, or None for the built-in engine."""

    key: str
    plies: int | None
    steps: tuple[Step, ...]

    def is_as_deep_as(self, plies: int | None) -> bool:
        return plies is None or (self.plies is not None and self.plies >= plies)


def game_key(game: Sequence[Decision]) -> str:
    """Equal games have equal keys, in whichever order their dice were written."""

    def written(decision: Decision) -> str:
        state, made = decision.state.with_dice_in_order(), decision.made
        return f"{decision.player} {state.xgid} {made.result.id if isinstance(made, Play) else made}"

    return digest(map(written, game))


def plies_of(evaluator: Evaluator) -> int | None:
    return evaluator.plies if isinstance(evaluator, Gnubg) else None


def analyse_game(evaluator: Evaluator, game: Sequence[Decision], before_each: Callable[[], None]) -> GameAnalysis:
    """`before_each` is called before each decision, and may wait or raise."""
    steps: list[Step] = []
    turn = 1
    for decision in game:
        before_each()
        step = Step(turn, decision.player, decision.state.xgid)
        if isinstance(decision.made, CubeChoice):
            steps.append(_cube_step(evaluator, step, decision.state, decision.made))
        else:
            steps += _turn_steps(evaluator, step, decision.state, decision.made)
            turn += 1
    return GameAnalysis(game_key(game), plies_of(evaluator), tuple(steps))


def _turn_steps(evaluator: Evaluator, step: Step, state: MatchState, play: Play | None) -> Iterator[Step]:
    is_opening = step.turn == 1 and state.position in map(Position.opening, Variant)
    if state.may_double and not is_opening:
        unrolled = replace(state, dice=None)
        no_double = _cube_step(evaluator, structs.replace(step, xgid=unrolled.xgid), unrolled, CubeChoice.ROLL)
        if no_double.counts:
            yield no_double
        else:
            step = structs.replace(step, choices=no_double.choices)

    wins, average = evaluator.before_roll(state)
    luck = 0.0
    if state.dice:
        # Either player might have had the opening roll, so its average is nothing.
        luck = evaluator.best_equity(state, state.dice) - (0 if is_opening else average)
    step = structs.replace(step, play=str(play) if play else None, wins=wins, luck=luck)
    yield _with_alternatives(evaluator, step, state, play) if play and isinstance(evaluator, Gnubg) else step


def _with_alternatives(engine: Gnubg, step: Step, state: MatchState, play: Play) -> Step:
    assert state.dice
    if len(state.position.legal_plays(state.dice)) == 1:
        return step
    found = replace(engine, thorough=True).compare(state, state.dice, play, ALTERNATIVES)
    counts = found.loss > 0 or found.spread >= EQUAL_EQUITY
    alternatives = tuple(map(_rated, found.options))
    return structs.replace(step, alternatives=alternatives, loss=found.loss, counts=counts, choices=step.choices + 1)


def _rated(option: Option) -> RatedPlay:
    return RatedPlay(str(option.play), option.equity, option.wins)


def _cube_step(evaluator: Evaluator, step: Step, state: MatchState, made: CubeChoice) -> Step:
    if not isinstance(evaluator, Gnubg):
        return structs.replace(step, cube=made)
    evaluation = evaluator.evaluate(state)
    counts = made is not CubeChoice.ROLL or not _is_obvious_no_double(evaluation)
    is_choice = made is not CubeChoice.ROLL or evaluation.no_double - evaluation.doubled < CLOSE_CUBE_EQUITY
    loss = evaluation.loss(made)
    return structs.replace(step, cube=made, evaluation=evaluation, loss=loss, counts=counts, choices=int(is_choice))


def _is_obvious_no_double(evaluation: Evaluation) -> bool:
    margin = evaluation.no_double - evaluation.doubled
    if margin < 0:
        return False
    return margin < EQUAL_EQUITY or margin >= OBVIOUS_NO_DOUBLE_EQUITY or evaluation.no_double < HOPELESS_EQUITY

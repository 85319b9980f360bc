"""A match's review, and the figures that follow from it."""

from collections.abc import Iterable, Iterator

from pi_companion.coach.analysis.games import GameAnalysis, Step
from pi_companion.coach.analysis.records import MatchHeader
from pi_companion.coach.decisions import MISTAKE_EQUITY, cube_option
from pi_companion.coach.reasons import explain
from pi_companion.match.terms import Level
from pi_companion.messages.advice import CubeOption, Engine, Option
from pi_companion.value import Value

PR_SCALE = 500
ERROR_RATE_SCALE = 1000


class Performance(Value):
    """The equity that a player lost over a number of decisions that were neither forced nor obvious."""

    decisions: int
    lost: float
    choices: int
    """The error rate's own count, which has obvious decisions too."""

    @classmethod
    def of(cls, steps: Iterable[Step]) -> "Performance":
        steps = list(steps)
        losses = [step.loss for step in steps if step.counts]
        return cls(len(losses), sum(losses), sum(step.choices for step in steps))

    @property
    def pr(self) -> float | None:
        """The performance rating. Lower is better."""
        return round(PR_SCALE * self.lost / self.decisions, 2) if self.decisions else None

    @property
    def error_rate(self) -> float | None:
        return round(ERROR_RATE_SCALE * self.lost / self.choices, 1) if self.choices else None


class PlacedStep(Value):
    """A step with its place in a review: the game, counted from 1, and its index among that game's steps."""

    game: int
    index: int
    step: Step


class Review(Value):
    """The games of a match that have been analysed, by their numbers. `number` is the review's own, in the store."""

    number: int
    header: MatchHeader
    games: dict[int, GameAnalysis]

    @property
    def is_whole(self) -> bool:
        return len(self.games) == len(self.header.winners)

    @property
    def plies(self) -> int | None:
        """The least depth of any game, or None if the built-in engine had a part."""
        depths = [game.plies for game in self.games.values() if game.plies is not None]
        return min(depths) if depths and len(depths) == len(self.games) else None

    @property
    def engine(self) -> Engine:
        return Engine.BUILT_IN if self.plies is None else Engine.GNUBG

    def steps(self) -> Iterator[PlacedStep]:
        for number, game in self.games.items():
            for index, step in enumerate(game.steps):
                yield PlacedStep(number, index, step)

    def steps_of(self, player: int) -> list[Step]:
        return [each.step for each in self.steps() if each.step.player == player]

    def chances(self, game: int) -> list[float]:
        """The first player's chance of winning a game, before each turn and at its end."""
        steps, winner = self.games[game].steps, self.header.winners[game - 1]
        found = [1 - step.wins if step.player else step.wins for step in steps if step.wins is not None]
        return found if winner is None else [*found, 1 - winner]

    def costliest(self, *players: int, level: Level = Level.ADVANCED) -> list[PlacedStep]:
        """These players' mistakes, the worst first."""
        own = (each for each in self.steps() if each.step.player in players)
        return sorted((each for each in own if is_mistake(each.step, level)), key=lambda each: -each.step.loss)


def is_mistake(step: Step, level: Level = Level.ADVANCED) -> bool:
    return step.loss >= MISTAKE_EQUITY[level]


def best_choice(step: Step) -> Option | CubeOption | None:
    """The engine's choice at a step, with its reasons over the play that was made. None if it was not judged."""
    state = step.state
    if step.evaluation:
        return cube_option(state, step.evaluation)
    if not (step.alternatives and state.dice and step.play):
        return None
    best = step.alternatives[0]
    option = Option(state.position.play(best.play), best.equity, best.wins)
    return explain(state.position, state.dice, option, state.position.play(step.play))

"""Fits the built-in evaluator's weights to GNU Backgammon's quick judgement of games that it plays against itself.

python -m calibration.training.heuristic
"""

import json
import random
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click
import numpy as np

from pi_companion.arrays import Array
from pi_companion.coach import heuristic
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, find_gnubg
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import Option
from pi_companion.rules import Position

BEST_PLAYS, OTHER_PLAYS = 6, 10
SLOPPINESS = 0.05
"""Noise on the equities in self-play, so that the games also hold the positions that people get into."""
SHARPNESS = 22.0
VALUE_SHARE = 0.15
STEPS = 700
DECAY = 2e-5


def self_play(engine: Gnubg, rng: random.Random) -> Iterator[list[Option]]:
    """The best plays of each turn, and a sample of the rest."""
    position = Position.opening()
    while True:
        options = engine.plays(MatchState(position, length=0), (rng.randint(1, 6), rng.randint(1, 6)))
        if len(options) > 1 and not options[0].play.result.points_lost:
            rest = options[BEST_PLAYS:]
            yield options[:BEST_PLAYS] + rng.sample(rest, min(len(rest), OTHER_PLAYS))
        position = max(options, key=lambda option: option.equity + rng.gauss(0, SLOPPINESS)).play.result
        if position.points_lost:
            position = Position.opening()


def fit(turns: list[list[Option]]) -> dict[str, float]:
    """Least equity lost by a soft choice among each turn's plays, while the sum stays a log-odds of winning."""
    options = [option for turn in turns for option in turn]
    columns: dict[str, int] = {}
    table = np.zeros((len(options), 256), np.float32)
    for row, option in zip(table, options, strict=True):
        for name, value in heuristic.terms_of(option.play.result).items():
            row[columns.setdefault(name, len(columns))] = value
    spread = np.sqrt((table**2).sum(axis=0) / (table != 0).sum(axis=0).clip(1))[: len(columns)].clip(0.05)
    table = table[:, : len(columns)] / spread.astype(np.float32)
    sizes = np.array([len(turn) for turn in turns])
    starts = sizes.cumsum() - sizes
    lost = np.array([turn[0].equity - option.equity for turn in turns for option in turn])
    wins = np.array([option.wins for option in options])

    def of_turn(combine: np.ufunc, values: Array) -> Array:
        return combine.reduceat(values, starts).repeat(sizes)

    weights, mean, square = (np.zeros(len(columns)) for _ in range(3))
    for step in range(1, STEPS + 1):
        odds = table @ weights.astype(np.float32)
        sharpness = SHARPNESS * (0.3 + 0.7 * step / STEPS)
        choice = np.exp(sharpness * (odds - of_turn(np.maximum, odds)))
        choice /= of_turn(np.add, choice)
        slope = sharpness * choice * (lost - of_turn(np.add, choice * lost))
        slope += VALUE_SHARE * ((1 + np.tanh(odds / 2)) / 2 - wins) / sizes.repeat(sizes)
        gradient = slope.astype(np.float32) @ table / len(turns) + DECAY * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= 0.03 * (1.02 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
    return {name: round(float(weights[column] / spread[column]), 4) for name, column in sorted(columns.items())}


@click.command()
@click.option("--turns", default=10_000, show_default=True)
def main(turns: int) -> None:
    with closing(GnubgChild(find_gnubg() or "gnubg")) as child:
        games = self_play(Gnubg(child, plies=0), random.Random(1))
        weights = fit([next(games) for _ in range(turns)])
    file = Path(heuristic.__file__).with_name("weights.json")
    file.write_text(json.dumps({"version": 1, "weights": weights}, indent=0) + "\n")


if __name__ == "__main__":
    main()

"""How the Pi plays."""

import random

from pi_companion.coach.decisions import cube_option
from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import FULL_PLIES
from pi_companion.coach.heuristic import Heuristic
from pi_companion.coach.match_state import MatchState
from pi_companion.match.game import Game
from pi_companion.match.terms import Strength, Terms
from pi_companion.messages.advice import CubeChoice, Engine
from pi_companion.messages.coaching import Decided

PLIES = {Strength.STRONG: 0, Strength.EXPERT: FULL_PLIES}
"""How far GNU Backgammon looks ahead at each strength. The other strengths use the built-in evaluator."""
EASY_NOISE_EQUITY = 0.07
RESIGNATION_SLACK_EQUITY = 0.05


def engine_of(engines: Engines, terms: Terms) -> Engine:
    return Engine.GNUBG if engines.child and _plies(terms) is not None else Engine.BUILT_IN


def decide(engines: Engines, terms: Terms, game: Game) -> Decided:
    state = MatchState.of(terms, game)
    if not (state.dice or state.doubled or state.may_double or game.resignation):
        return Decided()

    def choose(evaluator: Evaluator) -> Decided:
        if offer := game.resignation:
            equity = evaluator.evaluate(state).no_double * (-1 if offer.player is game.player else 1)
            return Decided(yes=equity <= offer.level + RESIGNATION_SLACK_EQUITY)
        if state.dice is None:
            choice = cube_option(state, evaluator.evaluate(state)).choice
            return Decided(yes=choice in (CubeChoice.DOUBLE, CubeChoice.TAKE))
        # Seeded by the turn, so that taking its play back does not buy another.
        rng = random.Random(state.xgid)
        noise = EASY_NOISE_EQUITY if terms.pi is Strength.EASY else 0
        best = max(evaluator.plays(state, state.dice), key=lambda option: option.equity + rng.gauss(0, noise))
        return Decided(best.play.result.id)

    plies = _plies(terms)
    return choose(Heuristic()) if plies is None else engines.using(choose, plies)


def _plies(terms: Terms) -> int | None:
    """None where the built-in evaluator plays."""
    return PLIES.get(terms.pi) if terms.pi and terms.can_be_judged else None

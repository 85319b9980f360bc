"""How games end: the last checker, a pass or a concession, and the score that follows."""

from msgspec.structs import replace

from pi_companion.match.game import CubeWord
from pi_companion.rules import BAR, OFF
from pi_companion.rules.moves import has_contact
from pi_companion.rules.scoring import Cube, is_crawford
from pi_companion.rules.sides import Side
from pi_companion.tracking.concessions import level_chances, win_chance
from pi_companion.tracking.cube_actions import may_double
from pi_companion.tracking.hypothesis import Hypothesis, State
from pi_companion.tracking.look import Look
from pi_companion.tracking.signs import Throw
from pi_companion.tracking.steps import Concession, CubeStep, Unfinished, Unread

SURE_CHANCE = 0.8
"""People give up only what is as good as lost, so the position need not say it more clearly than this."""
DECIDED_CHANCE = 0.95
"""Pictures that end on a position as clear as this, which would decide the match, end on its concession."""
HOPELESS_CHANCE = 0.995
MIN_UNREAD_THROWS = 3
"""Fewer between two games are somebody playing with the dice."""


def stop(hypothesis: Hypothesis, look: Look) -> Hypothesis:
    """Nobody plays on. How the game ended is said only later, because it may yet be taken up again."""
    state = hypothesis.state
    is_free = state.doubled or state.is_opening or state.position.points_lost
    cost = hypothesis.stopping_cost + (0.0 if is_free else look.weights.concession)
    stopped = hypothesis.then(replace(state, stopped=True), cost)
    stopped.stopping_cost = 0.0
    return stopped


def ended(hypothesis: Hypothesis, look: Look, next_sign: int) -> Hypothesis:
    """The hypothesis with the result of its game. Throws before `next_sign` belong to no later game."""
    state = hypothesis.state
    if not state.is_opening:
        hypothesis = _with_result(hypothesis, look.seconds)
    throws = [sign for n, sign in look.pending(state) if n < next_sign and isinstance(sign, Throw) and sign.is_firm]
    if len(throws) < MIN_UNREAD_THROWS:
        return hypothesis
    return hypothesis.then(state, 0.0, Unread(since=throws[0].seconds, until=throws[-1].seconds))


def is_given_up(hypothesis: Hypothesis, look: Look) -> bool:
    """Whether a table that is left alone shows a match that was conceded: it is decided, and nobody has thrown."""
    state = hypothesis.state
    if (
        state.stopped
        or state.doubled
        or any(isinstance(sign, Throw) and sign.is_firm for _, sign in look.pending(state))
    ):
        return False
    chance = win_chance(state.position)
    winner = state.player if chance > 0.5 else state.player.other
    is_hopeless = max(chance, 1 - chance) > HOPELESS_CHANCE and _is_a_race_for(winner, state)
    return is_hopeless and _wins_match(hypothesis, winner, 1)


def _with_result(hypothesis: Hypothesis, seconds: float) -> Hypothesis:
    state = hypothesis.state
    since = hypothesis.last_step.until if hypothesis.last_step else seconds
    if level := state.position.points_lost:
        return _scored(hypothesis.then(state, 0.0), state.player.other, level)
    chance = win_chance(state.position)
    if state.doubled:
        # A player who is on the bar and behind is likelier to have failed to enter, unseen, than to have doubled.
        sure = not state.position.mover[BAR] or chance > 0.5
        passed = CubeStep(state.player.other, CubeWord.PASS, sure=sure, since=since, until=seconds)
        return _scored(hypothesis.then(state, 0.0, passed), state.player, 1)

    winner, clearness = state.player if chance > 0.5 else state.player.other, max(chance, 1 - chance)
    chances = level_chances(state.position, mover_wins=winner is state.player)
    is_moot = _wins_match(hypothesis, winner, 1) or (hypothesis.context.jacoby and state.cube == 1)
    # Where a single game settles it, the players shake hands on that unless more is certain.
    level = 1 if is_moot and 1 - chances[0] < DECIDED_CHANCE else 1 + chances.index(max(chances))
    if not state.stopped and not (clearness > DECIDED_CHANCE and _wins_match(hypothesis, winner, level)):
        return hypothesis.then(state, 0.0, Unfinished(since=since, until=seconds))
    # A double that was passed looks just like a concession, if the cube went unseen.
    may_be_a_pass = winner is state.player and may_double(hypothesis)
    is_winner_plain = _is_a_race_for(winner, state) and clearness > (DECIDED_CHANCE if may_be_a_pass else SURE_CHANCE)
    sure = is_winner_plain and (max(chances) > SURE_CHANCE or is_moot)
    return _scored(
        hypothesis.then(state, 0.0, Concession(winner, level, sure, since=since, until=seconds)), winner, level
    )


def _is_a_race_for(winner: Side, state: State) -> bool:
    """Whether the pips say who wins. Behind a prime, or against a back game, a long lead means little."""
    own, other = state.position.mover, state.position.opponent
    return not has_contact(own, other) or (own if winner is state.player else other)[OFF] > 0


def _scored(hypothesis: Hypothesis, winner: Side, level: int) -> Hypothesis:
    context = hypothesis.context
    points = Cube(hypothesis.state.cube).worth(level, jacoby=context.jacoby)
    light, dark = context.score
    score = (light + points, dark) if winner is Side.LIGHT else (light, dark + points)
    hypothesis.context = replace(context, score=score, crawford=is_crawford(context.length, score, context.score))
    return hypothesis


def _wins_match(hypothesis: Hypothesis, winner: Side, level: int) -> bool:
    context = hypothesis.context
    return 0 < context.length <= context.score[winner is Side.DARK] + level * hypothesis.state.cube

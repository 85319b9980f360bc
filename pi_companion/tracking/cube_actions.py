"""The cube actions that may follow a hypothesis, from where the cube was put. A pass shows only when play stops."""

from collections.abc import Iterator

from msgspec.structs import replace

from pi_companion.match.cube import NoDouble
from pi_companion.match.game import CubeWord
from pi_companion.rules.sides import Side
from pi_companion.tracking.concessions import win_chance
from pi_companion.tracking.hypothesis import Hypothesis
from pi_companion.tracking.look import Look
from pi_companion.tracking.signs import CubeMove, Throw
from pi_companion.tracking.steps import CubeStep, ImproperDouble

FAINT_OFFER_CHANCE = 0.65


def cube_actions(hypothesis: Hypothesis, look: Look) -> Iterator[Hypothesis]:
    state = hypothesis.state
    if state.is_opening or not hypothesis.context.has_cube:
        return
    for number, sign in look.pending(state):
        passed_over = look.cost_of_passing(state, number)
        before = hypothesis.then(replace(state, next_sign=number), passed_over)
        if isinstance(sign, Throw):
            if state.doubled and sign.is_firm:
                yield _taken(before, look.weights.unseen_take, sign.seconds, is_seen=False)
                return
            if sign.may_be_cube and not state.doubled:
                yield from _doubles_with_a_die(_using(before), sign, look)
        elif state.doubled:
            yield from _answers(_using(before), sign, look)
        else:
            yield from _doubles(_using(before), sign, look)


def may_double(hypothesis: Hypothesis) -> bool:
    """Whether the rules let the player on roll double."""
    return hypothesis.context.has_cube and _fault(hypothesis, hypothesis.state.player) is None


def _using(hypothesis: Hypothesis) -> Hypothesis:
    return hypothesis.then(replace(hypothesis.state, next_sign=hypothesis.state.next_sign + 1), 0.0)


def _doubles(hypothesis: Hypothesis, move: CubeMove, look: Look) -> Iterator[Hypothesis]:
    state, weights, last = hypothesis.state, look.weights, hypothesis.last_step
    player, seconds = state.player, move.seconds
    if not move.is_offer and move.cube.end in (0, state.cube_owner and state.end_of(state.cube_owner)):
        return
    is_undated = move.was_away and not move.is_offer
    cost = 0.0 if move.is_offer else weights.unseen_offer + weights.undated_double * is_undated
    just_taken = isinstance(last, CubeStep) and last.word is CubeWord.TAKE
    if move.is_offer and just_taken and hypothesis.context.beavers:
        yield _beavered(hypothesis, seconds)
        return
    # The cube goes to the taker's end, so the other player doubled. Only its owner would offer it.
    doubler = (
        state.cube_owner or player
        if move.is_offer
        else player
        if move.cube.end != state.end_of(player)
        else player.other
    )
    if fault := _fault(hypothesis, doubler):
        if move.is_offer and state.cube_owner and move.origin != state.end_of(state.cube_owner):
            # The cube is on its way to the player who took it by a button.
            return
        if isinstance(last, ImproperDouble) and not move.is_offer:
            yield hypothesis
        else:
            yield hypothesis.then(
                state, cost + weights.improper_double, ImproperDouble(doubler, fault, since=seconds, until=seconds)
            )
        return
    # A thrown die can pass for the cube for a moment, and the next throw then looks like a take.
    is_faint = move.is_offer and move.cube.chance < FAINT_OFFER_CHANCE
    double = CubeStep(player, CubeWord.DOUBLE, sure=not (is_undated or is_faint), since=seconds, until=seconds)
    doubled = hypothesis.then(replace(state, doubled=True), cost, double)
    yield doubled if move.is_offer else _taken(doubled, 0.0, seconds)
    ends = [sign.cube.end for _, sign in look.pending(state) if isinstance(sign, CubeMove) and not sign.is_offer]
    if move.is_offer and state.cube_owner is None and ends[:1] == [state.end_of(player)]:
        improper = ImproperDouble(player.other, NoDouble.OUT_OF_TURN, since=seconds, until=seconds)
        yield hypothesis.then(state, weights.improper_double, improper)


def _doubles_with_a_die(hypothesis: Hypothesis, die: Throw, look: Look) -> Iterator[Hypothesis]:
    """It may as well be half of a roll, so only a player who is ahead is taken to have doubled."""
    state = hypothesis.state
    if may_double(hypothesis) and win_chance(state.position) > 0.5:
        double = CubeStep(state.player, CubeWord.DOUBLE, since=die.seconds, until=die.seconds)
        yield hypothesis.then(replace(state, doubled=True), look.weights.lone_die_offer, double)


def _answers(hypothesis: Hypothesis, move: CubeMove, look: Look) -> Iterator[Hypothesis]:
    state, seconds = hypothesis.state, move.seconds
    if move.cube.end == state.end_of(state.player.other):
        yield _taken(hypothesis, 0.0, seconds)
    elif move.is_offer and hypothesis.context.beavers:
        # The taker may have turned the cube again where it lay, or somebody only shifted it. That stays in doubt.
        yield _beavered(_taken(hypothesis, -look.weights.shifted_cube * move.firmness, seconds), seconds)


def _beavered(hypothesis: Hypothesis, seconds: float) -> Hypothesis:
    state = hypothesis.state
    beaver = CubeStep(state.player.other, CubeWord.BEAVER, since=seconds, until=seconds)
    return hypothesis.then(replace(state, cube=2 * state.cube), 0.0, beaver)


def _taken(hypothesis: Hypothesis, cost: float, seconds: float, *, is_seen: bool = True) -> Hypothesis:
    state = hypothesis.state
    take = CubeStep(state.player.other, CubeWord.TAKE, is_seen, since=seconds, until=seconds)
    return hypothesis.then(replace(state, doubled=False, cube=2 * state.cube, cube_owner=take.player), cost, take)


def _fault(hypothesis: Hypothesis, doubler: Side) -> NoDouble | None:
    state, context = hypothesis.state, hypothesis.context
    if context.crawford:
        return NoDouble.CRAWFORD
    if doubler is not state.player or state.cube_owner is doubler.other:
        return NoDouble.OUT_OF_TURN
    if max(context.score) < context.length <= context.score[doubler is Side.DARK] + state.cube:
        return NoDouble.DEAD_CUBE
    return None

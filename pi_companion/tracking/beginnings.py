"""How play begins after a stop: from a set-up, seen or not, or from a board that no known turns lead to."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from pi_companion.arrays import Array
from pi_companion.board.layout import BAR_PLACE
from pi_companion.board.observation import Checkers
from pi_companion.board.orientation import ORIENTATIONS, Orientation
from pi_companion.match.game import CubeWord
from pi_companion.rules.moves import HOME, pips
from pi_companion.rules.sides import Side
from pi_companion.tracking.cube_actions import may_double
from pi_companion.tracking.endings import ended
from pi_companion.tracking.hypothesis import Hypothesis, MatchContext, State
from pi_companion.tracking.likelihood import Memory, may_be_piled, plain_costs, position_of
from pi_companion.tracking.look import Look
from pi_companion.tracking.steps import CubeStep, Gap, SetUp

MAX_HIDDEN_IN_SET_UP = 4
MAX_MOVED_FROM_SET_UP = 6
"""A board that differs by no more checkers may be a game whose set-up was not seen."""
NEW_GAME_PIPS = 25
"""When both sides have gone back by this much, it is another game."""
MAX_PILED = 4


def no_game(context: MatchContext) -> Hypothesis:
    """The table before anything has been seen."""
    return Hypothesis(
        State(context.opening, Side.LIGHT, Orientation(), is_opening=True, stopped=True), context, Memory.blank()
    )


def set_ups(stopped: Hypothesis, look: Look) -> Iterator[Hypothesis]:
    """The board shows the position that a game starts from, any way round."""
    checkers = look.checkers
    if checkers.hidden.sum() > MAX_HIDDEN_IN_SET_UP:
        return
    for state in _first_states(stopped):
        if _is_near(checkers, state):
            # A position that was given may have piles, whose height cannot be seen.
            unknown = checkers.hidden | may_be_piled(checkers, state.board)
            cost = float(plain_costs(replace(checkers, hidden=unknown), state.board))
            if cost < look.weights.lost:
                game = _set_up(stopped, state, cost + look.weights.hidden_place * checkers.hidden.sum(), look)
                game.memory = Memory.blank().showing(state.board, checkers)
                yield game


def unseen_set_ups(stopped: Hypothesis, look: Look) -> Iterator[Hypothesis]:
    """The board is a play or two from the position that a game starts from."""
    for state in _first_states(stopped):
        if _is_near(look.checkers, state):
            yield _set_up(
                stopped,
                state,
                look.weights.unseen_set_up if stopped.context.has_begun else look.weights.late_start,
                look,
            )


def read_positions(stopped: Hypothesis, look: Look) -> Iterator[Hypothesis]:
    """The board is taken as it is read: that of a game whose start was missed, or of this one after a gap."""
    old, weights, checkers = stopped.state, look.weights, look.checkers
    next_sign = max(old.next_sign, look.signs.count - 1)
    cost = weights.read_position + look.cost_of_passing(old, next_sign)
    a_side = old.position.checkers
    readings = [
        (orientation, board, position_of(board, Side.LIGHT, orientation, a_side))
        for orientation in ORIENTATIONS
        for board in _whole_boards(checkers, orientation, a_side)
    ]
    if any(now == stopped.context.opening for _, _, now in readings):
        return
    fewest_pips = min((pips(now.mover) + pips(now.opponent) for _, _, now in readings), default=0)
    for orientation, board, now in readings:
        before = position_of(old.board, Side.LIGHT, orientation, a_side)
        gone_back = min(pips(now.mover) - pips(before.mover), pips(now.opponent) - pips(before.opponent))
        goes_on = not (old.is_opening or old.position.points_lost) and gone_back < NEW_GAME_PIPS
        if goes_on and orientation != old.orientation:
            continue
        unlikely_direction = weights.direction_pip * (pips(now.mover) + pips(now.opponent) - fewest_pips)
        for player in Side:
            state = State(position_of(board, player, orientation, a_side), player, orientation, next_sign)
            if goes_on:
                found = _resumed(stopped, state, cost, look)
            else:
                found = _begun(stopped, _with_cube(state, look), cost + unlikely_direction, look, is_read=True)
            found.memory = Memory.blank().showing(board, checkers)
            yield found


def _first_states(stopped: Hypothesis) -> Iterator[State]:
    """Nothing says beforehand which side moves first, or which way."""
    start = stopped.context.start
    for orientation in ORIENTATIONS:
        for player in Side:
            if start:
                owner = None if start.cube.owner is None else (player, player.other)[start.cube.owner]
                yield State(start.position, player, orientation, cube=start.cube.value, cube_owner=owner)
            else:
                yield State(stopped.context.opening, player, orientation, is_opening=True)


def _set_up(stopped: Hypothesis, state: State, cost: float, look: Look) -> Hypothesis:
    """The throws that were made on much this board, and not on the old game's last, belong to the new game."""
    first, old = look.signs.count, stopped.state
    for number, sign in reversed(look.pending(old)):
        on_old, on_new = (plain_costs(sign.checkers, each.board) for each in (old, state))
        if not _is_near(sign.checkers, state) or (not old.is_opening and on_old + look.weights.order_slack < on_new):
            break
        first = number
    cost += look.cost_of_passing(old, first)
    # A Position ID says nothing of the cube.
    seen = _with_cube(state, look) if stopped.context.start and state.cube_owner is None else state
    return _begun(stopped, replace(seen, next_sign=first), cost, look, is_read=seen != state)


def _begun(stopped: Hypothesis, state: State, cost: float, look: Look, *, is_read: bool) -> Hypothesis:
    before = ended(stopped, look, state.next_sign)
    context = before.context
    if context.start:
        light, dark = context.start.score[:: 1 if state.player is Side.LIGHT else -1]
        context = replace(context, score=(light, dark), crawford=context.start.crawford, start=None)
    elif context.has_begun and state.end_of(Side.LIGHT) != stopped.state.end_of(Side.LIGHT):
        # The players keep their seats, so the score changes colour when the home boards change ends.
        context = replace(context, score=(context.score[1], context.score[0]))
    position = None if state.is_opening else state.position
    step = SetUp(
        state.orientation, state.player, position, is_read, state.cube, state.cube_owner, context.score,
        since=look.seconds, until=look.seconds,
    )  # fmt: skip
    game = before.then(state, cost, step)
    game.context, game.memory = replace(context, has_begun=True), Memory.blank()
    return game


def _resumed(stopped: Hypothesis, state: State, cost: float, look: Look) -> Hypothesis:
    old, since = stopped.state, stopped.last_step.until if stopped.last_step else look.seconds
    gap = Gap(state.player, state.position, since=since, until=look.seconds)
    if old.doubled:
        take = CubeStep(old.player.other, CubeWord.TAKE, since=since, until=since)
        return stopped.then(replace(state, cube=2 * old.cube, cube_owner=take.player), cost, take, gap)
    if owner := _with_cube(state, look).cube_owner:
        doubling = replace(old, player=owner.other)
        if may_double(stopped.then(doubling, 0.0)):
            # The cube changed ends in the turns that were missed.
            skip = Gap(doubling.player, old.position.turned, since=since, until=look.seconds)
            turned = [] if old.player is doubling.player else [skip]
            double = CubeStep(doubling.player, CubeWord.DOUBLE, sure=False, since=since, until=look.seconds)
            take = CubeStep(owner, CubeWord.TAKE, since=since, until=look.seconds)
            return stopped.then(replace(state, cube=2 * old.cube, cube_owner=owner), cost, *turned, double, take, gap)
    return stopped.then(replace(state, cube=old.cube, cube_owner=old.cube_owner), cost, gap)


def _with_cube(state: State, look: Look) -> State:
    """A cube at one end has been turned at least once."""
    end = look.signs.cube.cube.end if look.signs.cube else 0
    owner = next((side for side in Side if state.end_of(side) == end), None)
    return replace(state, cube=2, cube_owner=owner) if owner else state


def _is_near(checkers: Checkers, state: State) -> bool:
    differences = np.abs(checkers.counts - state.board)[~checkers.hidden]
    moved = min(MAX_MOVED_FROM_SET_UP, state.position.checkers)
    return bool(differences.sum() <= 2 * moved and checkers.hidden.sum() < BAR_PLACE / 2)


def _whole_boards(checkers: Checkers, orientation: Orientation, a_side: int) -> list[Array]:
    """The boards that a game could be in, with any checkers that are missing put on one pile or another."""
    boards = [checkers.counts]
    if checkers.hidden.any() or checkers.counts[:BAR_PLACE].all(axis=1).any():
        return []
    for side, places in enumerate(orientation.places()):
        own = checkers.counts[:, side]
        missing = a_side - own.sum()
        if not 0 <= missing < a_side:
            return []
        if missing and own[places[HOME:]].any():
            piles = np.flatnonzero(checkers.full & (own > 0)).tolist() if missing <= MAX_PILED else []
            boards = [_with_more(board, pile, side, missing) for board in boards for pile in piles]
    return boards


def _with_more(board: Array, place: int, side: int, count: int) -> Array:
    more = board.copy()
    more[place, side] += count
    return more

"""The seat that the Pi plays. It decides, and the person moves its checkers."""

from msgspec.structs import replace

from pi_companion.messages import advice
from pi_companion.messages.announcements import Reason
from pi_companion.messages.coaching import PI_SEAT, Decided, Topic
from pi_companion.messages.status import Phase
from pi_companion.referee import cube, menu, rolling
from pi_companion.referee.phases import (
    Cause,
)
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules import Position
from pi_companion.rules.faults import corrections


def is_on_roll(state: RefereeState) -> bool:
    return state.match.terms.pi is not None and state.match.in_play and state.game.seat(state.game.player) is PI_SEAT


def must_decide(state: RefereeState) -> bool:
    if state.match.terms.pi is None or state.game.seat(state.active) is not PI_SEAT:
        return False
    undecided = state.phase is Phase.MOVING and state.coaching.order is None
    return undecided or state.phase in (Phase.BEFORE_ROLL, Phase.DOUBLED, Phase.RESIGNING)


def decided(state: RefereeState, decision: Decided) -> None:
    asked, game = state.coaching.asked, state.game
    if not (asked and asked.topic is Topic.PI and must_decide(state)):
        return
    if state.phase is Phase.MOVING and game.dice:
        order = next(
            (play for play in game.position.legal_plays(game.dice) if play.result.id == decision.position), None
        )
        if order is None:
            raise RefusalError(Reason.BAD_INPUT, "The Pi's play is not a legal one.")
        state.coaching = replace(state.coaching, order=order)
        announce_play(state)
    elif state.phase is Phase.DOUBLED:
        cube.answer_double(state, state.active, take=decision.yes)
    elif state.phase is Phase.RESIGNING:
        menu.answer_resignation(state, state.active, accept=decision.yes)
    elif decision.yes:
        cube.double(state, state.active)
    else:
        rolling.throw(state)
    state.coaching = replace(state.coaching, asked=None)


def announce_play(state: RefereeState) -> None:
    order = state.coaching.order
    if order and order.moves:
        state.emit(advice.PiPlay(state.game.player, order))
    elif order:
        rolling.announce(state)


def turns_down(state: RefereeState, result: Position) -> bool:
    """On the Pi's turn, turn down any board but the one that it asked for, and say whether this was such a board."""
    order = state.coaching.order
    if not is_on_roll(state) or (order and order.result == result):
        return False
    state.advance(Cause.NO_PLAY_FOUND)
    if order:
        state.emit(advice.OtherPlay(state.game.player, corrections(result.turned, order.result.turned)))
    return True

"""Beginning, leaving and resuming matches and games."""

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.facts import Fact
from pi_companion.match.game import CubeAction
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import announcements as say
from pi_companion.messages import requests
from pi_companion.messages.coaching import Coaching, Study
from pi_companion.messages.status import Phase
from pi_companion.referee import rolling
from pi_companion.referee.phases import (
    RESUMING,
    Cause,
)
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules import Position


def boards_wanted(state: RefereeState) -> tuple[Position, ...]:
    """The set-ups that the camera should watch for, with light on roll."""
    match state.phase:
        case Phase.CHECKING | Phase.NEW_GAME_OFFERED:
            return state.game.board, state.match.terms.opening
        case Phase.SETTING_UP | Phase.GAME_OVER:
            return (first_board(state),)
    return ()


def first_board(state: RefereeState) -> Position:
    """The position that a game would start from if it began now."""
    match = Match(state.upcoming_terms) if state.match.is_over else state.match
    return match.start.position if match.start and not match.games else match.terms.opening


def new_match(state: RefereeState, terms: Terms, study: Study | None = None) -> None:
    """Leave any match or lesson. The next match has these terms, and `study` is a lesson that comes before it."""
    if not state.match.closed:
        state.reveal_seed()
        state.record(facts.MatchClosed())
        if study is None:
            state.emit(say.MatchLeft())
    state.next_terms, state.coaching = terms.as_started(), Coaching(study)
    state.advance(Cause.MATCH_LEFT)


def rename(state: RefereeState, names: tuple[str, str]) -> None:
    """A lesson has no names, and the Pi keeps its own."""
    state.next_terms = replace(state.next_terms, names=names)
    if not (state.match.closed or state.coaching.study):
        state.record(facts.Renamed(replace(state.match.terms, names=names).as_played().names))


def resume(state: RefereeState, history: tuple[Fact, ...], *, leave: bool) -> None:
    state.require(Phase.SETTING_UP)
    try:
        state.match = match = Match.of(history)
    except ValueError as error:
        raise RefusalError(say.Reason.BAD_INPUT, f"That match cannot be resumed. {error}") from None
    if match.is_over or not match.games:
        state.reveal_seed()
        state.match = replace(match, closed=True)
        return
    if leave:
        new_match(state, state.next_terms)
        return
    state.emit(say.Resumed(match.in_play, state.next_terms.as_played() != match.terms), state.score())
    if match.in_play:
        state.advance(Cause.RESUMED_IN_A_GAME)
        return
    state.advance(Cause.RESUMED_BETWEEN_GAMES)
    if match.open_seal and match.open_seal.throws:
        state.reveal_seed()


def board_set_up(state: RefereeState, board: Position) -> None:
    state.advance(Cause.BOARD_SET_UP)
    if state.phase not in RESUMING:
        prepare_game(state)
    elif board == state.game.board:
        state.advance(Cause.BOARD_AGREES)
        state.emit(say.BoardAgrees())
        remind(state)
    elif state.phase is Phase.CHECKING:
        state.advance(Cause.OPENING_POSITION_SEEN)
        state.emit(say.NewGameOffered())


def go_on_without_camera(state: RefereeState) -> None:
    """Take the players' word that the board is set up."""
    state.tracking.turn_to(None)
    board_set_up(state, boards_wanted(state)[0])


def prepare_game(state: RefereeState) -> None:
    if state.match.in_play:
        state.record(facts.GameAbandoned())
    if state.match.is_over:
        state.record(facts.MatchBegan(state.upcoming_terms))
        state.next_terms = state.next_terms.for_later_matches()
    state.advance(Cause.GAME_PREPARED)
    state.emit(say.GameReady(state.match.crawford_is_next, state.match.terms.hands_free))
    seal = state.match.open_seal
    if seal and seal.throws:
        state.reveal_seed()
    if seal and not seal.throws:
        state.emit(say.DiceSealed(seal.hash))
    elif not state.match.terms.own_dice:
        state.emit(requests.Seal())


def take_light(state: RefereeState, seat: Seat) -> None:
    state.record(facts.GameBegan(seat))
    state.advance(Cause.GAME_BEGAN)
    state.emit(say.Seated(state.match.terms.names[seat.number]))
    if state.game.is_opening and not state.match.terms.own_dice:
        rolling.throw(state)
    elif not state.game.is_opening:
        remind(state)


def remind(state: RefereeState) -> None:
    """Say again what the players are to act on."""
    game = state.game
    match state.phase:
        case Phase.NEW_GAME_OFFERED:
            state.emit(say.NewGameOffered())
        case Phase.ILLEGAL if violation := state.candidates[0].violation:
            state.emit(say.IllegalPlay(state.player, violation))
        case Phase.QUESTION if state.question:
            state.emit(state.question)
        case Phase.DOUBLED:
            state.emit([entry for entry in game.entries if isinstance(entry, CubeAction)][-1])
        case Phase.RESIGNING if game.resignation:
            state.emit(say.ResignationOffered(game.resignation.player, game.resignation.level))
        case Phase.CONSENT if state.consent_request:
            state.emit(state.consent_request)
        case Phase.PAUSED:
            state.emit(say.Paused())
        case Phase.MOVING | Phase.OBSTRUCTED if game.dice:
            rolling.announce(state)
        case Phase.BEFORE_ROLL | Phase.OPENING:
            state.emit(say.PlayOn(game.player))
        case _:
            state.emit(state.score())

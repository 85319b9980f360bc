"""Beginning, leaving and resuming matches and games."""

from msgspec.structs import replace

from pi_companion.referee import announcements as say
from pi_companion.referee import facts, requests, rolling
from pi_companion.referee.buttons import Phase
from pi_companion.referee.coaching import Coaching
from pi_companion.referee.desk import Desk, RefusalError
from pi_companion.referee.facts import Fact
from pi_companion.referee.game import CubeAction
from pi_companion.referee.match import Match
from pi_companion.referee.terms import Seat, Terms
from pi_companion.rules import Position


def boards_wanted(desk: Desk) -> tuple[Position, ...]:
    """What the camera should watch for, with light on roll."""
    match desk.phase:
        case Phase.CHECKING | Phase.NEW_GAME_OFFERED:
            return desk.game.board, Position.opening()
        case Phase.SETTING_UP | Phase.GAME_OVER:
            return (first_board(desk),)
    return ()


def first_board(desk: Desk) -> Position:
    match = Match(desk.upcoming) if desk.match.is_over else desk.match
    return match.start.position if match.start and not match.games else Position.opening()


def new_match(desk: Desk, terms: Terms) -> None:
    desk.next_terms, desk.coaching = terms.as_started(), Coaching()
    desk.interlude = desk.menu = desk.wish = None
    if not desk.match.closed:
        desk.reveal_seed()
        desk.record(facts.MatchClosed())
        desk.emit(say.MatchLeft())


def resume(desk: Desk, history: tuple[Fact, ...]) -> None:
    desk.require(Phase.SETTING_UP)
    try:
        desk.match = match = Match.of(history)
    except ValueError as error:
        raise RefusalError(say.Reason.BAD_INPUT, f"That match cannot be resumed. {error}") from None
    if match.is_over or not match.games:
        desk.reveal_seed()
        desk.match = replace(match, closed=True)
        return
    desk.emit(say.Resumed(match.in_play, desk.next_terms.as_played() != match.terms), desk.score())
    if match.in_play:
        desk.interlude = Phase.CHECKING
    elif match.open_seal and match.open_seal.throws:
        desk.reveal_seed()


def board_set_up(desk: Desk, board: Position) -> None:
    desk.menu = desk.wish = None
    if desk.phase not in (Phase.CHECKING, Phase.NEW_GAME_OFFERED):
        prepare_game(desk)
    elif board == desk.game.board:
        desk.interlude = None
        desk.emit(say.BoardAgrees())
        remind(desk)
    elif desk.phase is Phase.CHECKING:
        desk.interlude = Phase.NEW_GAME_OFFERED
        desk.emit(say.NewGameOffered())


def prepare_game(desk: Desk) -> None:
    if desk.match.in_play:
        desk.record(facts.GameAbandoned())
    if desk.match.is_over:
        desk.record(facts.MatchBegan(desk.upcoming))
        desk.next_terms = replace(desk.next_terms, start=None)
    desk.interlude = Phase.SEATING
    desk.emit(say.GameReady(desk.match.crawford_is_next, desk.match.terms.hands_free))
    seal = desk.match.open_seal
    if seal and seal.throws:
        desk.reveal_seed()
    if seal and not seal.throws:
        desk.emit(say.DiceSealed(seal.hash))
    elif not desk.match.terms.own_dice:
        desk.emit(requests.Seal())


def take_light(desk: Desk, seat: Seat) -> None:
    desk.record(facts.GameBegan(seat))
    desk.interlude = None
    desk.emit(say.Seated(desk.match.terms.names[seat.number]))
    if desk.game.is_opening and not desk.match.terms.own_dice:
        rolling.throw(desk)
    elif not desk.game.is_opening:
        remind(desk)


def remind(desk: Desk) -> None:
    """Say again what the players are to act on."""
    game = desk.game
    match desk.phase:
        case Phase.NEW_GAME_OFFERED:
            desk.emit(say.NewGameOffered())
        case Phase.ILLEGAL if violation := desk.findings[0].violation:
            desk.emit(say.IllegalPlay(desk.player, violation))
        case Phase.QUESTION if desk.question:
            desk.emit(desk.question)
        case Phase.DOUBLED:
            desk.emit([entry for entry in game.entries if isinstance(entry, CubeAction)][-1])
        case Phase.RESIGNING if game.resignation:
            desk.emit(say.ResignationOffered(game.resignation.player, game.resignation.level))
        case Phase.CONSENT if desk.wish:
            desk.emit(desk.wish)
        case Phase.PAUSED:
            desk.emit(say.Paused())
        case Phase.MOVING | Phase.OBSTRUCTED if game.dice:
            rolling.announce(desk)
        case Phase.BEFORE_ROLL | Phase.OPENING:
            desk.emit(say.PlayOn(game.player))
        case _:
            desk.emit(desk.score())

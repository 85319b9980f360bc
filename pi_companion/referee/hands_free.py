"""Hands-free play: writes what the tracker is sure of, revises what it was wrong about, and calls what is illegal."""

from pi_companion.match import facts
from pi_companion.match.candidates import candidate
from pi_companion.match.game import CubeWord
from pi_companion.match.match import Match
from pi_companion.match.terms import Manner, Seat
from pi_companion.messages import announcements as say
from pi_companion.messages import events, requests
from pi_companion.messages.status import Phase
from pi_companion.referee import cube, menu, playing, starting, watched_turn
from pi_companion.referee.phases import AWAITING_PLAY, Cause
from pi_companion.referee.state import RefereeState
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.tracking import steps
from pi_companion.tracking.settling import Account, account

IN_A_TURN = (*AWAITING_PLAY, Phase.QUESTION, Phase.ILLEGAL)
BETWEEN_GAMES = (Phase.SETTING_UP, Phase.GAME_OVER, Phase.SEATING)
FOLLOWED = (*IN_A_TURN, *BETWEEN_GAMES, Phase.DOUBLED, Phase.RESIGNING)
"""A look that a button asked for comes first, and so do a pause and the menu."""
MAX_ROLLS_ASKED = 6


def watched(state: RefereeState, view: events.Watched) -> None:
    awaits_other_game = state.match.is_over and state.match.terms.variant is not state.upcoming_terms.variant
    match = Match(state.upcoming_terms) if state.match.closed or awaits_other_game else state.match
    if not match.terms.hands_free and not (match.is_over and state.upcoming_terms.hands_free):
        return
    live = state.tracking
    if state.phases.play is not Phase.SEATING:
        live.keep_up(match)
    live.watch(view.observation)
    if state.phase not in FOLLOWED:
        return
    told = account(live, is_last=view.is_last, is_idle=view.is_idle)
    if told.revises:
        _revise(state, told.agreed)
    if told.agreed == len(live.written):
        _write_settled(state, told)
    if state.phase is Phase.SEATING and any(throw.is_firm for throw in live.unused_throws()):
        _begin_game(state)
    if state.phase in IN_A_TURN:
        watched_turn.follow(state, live.tracker.best.steps(len(live.written)))


def _write_settled(state: RefereeState, told: Account) -> None:
    live = state.tracking
    for number in range(told.agreed, told.settled):
        step = told.steps[number]
        if state.phase is Phase.SEATING and not isinstance(step, steps.SetUp):
            _begin_game(state)
        game_length = len(state.game.history)
        if not _write(state, step, told, number):
            break
        live.note_written(step, game_length)
    if (told.settled > told.agreed or told.revises) and state.phase is not Phase.SEATING:
        live.caught_up(state.match)


def _write(state: RefereeState, step: steps.Step, told: Account, number: int) -> bool:
    """Says whether the step is now in the record."""
    match step:
        case steps.PlayStep() if state.phase in IN_A_TURN:
            return _write_play(state, step, is_sure=told.is_sure_of(number), is_followed=told.is_followed(number))
        case steps.CubeStep(player, word) if state.phase in (*IN_A_TURN, Phase.DOUBLED):
            _write_cube_action(state, player, word)
        case steps.ImproperDouble(_, fault):
            if state.match.terms.manner is not Manner.SILENT:
                state.emit(say.Refused(say.Reason(fault), state.game.player))
        case steps.Gap(player, position) if state.phase in IN_A_TURN:
            _write_position(state, player, position)
        case steps.Concession() if state.phase in (*IN_A_TURN, Phase.RESIGNING):
            return _write_concession(state, step, is_late=len(told.steps) > number + 2)
        case steps.SetUp() if state.phase in BETWEEN_GAMES or state.game.is_opening:
            _prepare_game(state, step)
        case steps.Unread():
            state.emit(say.TurnsMissed())
        case _:
            return False
    return True


def _write_play(state: RefereeState, step: steps.PlayStep, *, is_sure: bool, is_followed: bool) -> bool:
    manner = state.match.terms.manner
    if not step.legal and (manner is Manner.STRICT or not is_followed) and not step.result.points_lost:
        return False
    if (
        step.throw is not None
        and 1 < len(step.rolls) <= MAX_ROLLS_ASKED
        and not is_followed
        and manner is not Manner.SILENT
    ):
        watched_turn.ask(state, step.player, [candidate(step.start, [roll], step.result) for roll in step.rolls])
        return False
    if step.roll_read:
        watched_turn.note_roll(state, step.player, step.rolls[0])
    playing.record_play(state, steps.played(step, doubtful=not (is_sure and step.legal)))
    return True


def _write_cube_action(state: RefereeState, player: Side, word: CubeWord) -> None:
    if word is CubeWord.DOUBLE:
        if state.phase is not Phase.BEFORE_ROLL:
            # What was taken for a throw, or for a play, was none.
            _take_back(state, len(state.game.history))
        cube.record(state, facts.Doubled(), Cause.DOUBLED)
    elif word is CubeWord.BEAVER:
        cube.beaver(state, player)
    else:
        cube.answer_double(state, player, take=word is CubeWord.TAKE)


def _write_position(state: RefereeState, player: Side, position: Position) -> None:
    state.record(facts.Edited(player, position.id))
    state.advance(Cause.EDITED)
    state.emit(say.TurnsMissed(), say.Edited(player))


def _write_concession(state: RefereeState, step: steps.Concession, *, is_late: bool) -> bool:
    """An open gammon is put to the players, until they answer or the next game is under way."""
    loser, is_asked = step.winner.other, not step.sure and state.match.terms.manner is not Manner.SILENT
    if is_asked and not is_late:
        if state.phase is not Phase.RESIGNING and state.asked_result is not state.game.entries:
            state.asked_result = state.game.entries
            state.emit(say.GameStopped())
            menu.resign(state, loser, step.level)
        return False
    if state.game.resignation is None:
        state.record(facts.ResignationOffered(loser, step.level))
        state.advance(Cause.RESIGNATION_OFFERED)
    menu.answer_resignation(state, state.active, accept=True)
    return True


def _prepare_game(state: RefereeState, step: steps.SetUp) -> None:
    live = state.tracking
    if state.phase is Phase.SEATING or state.match.in_play:
        live.orientation = step.orientation
    else:
        live.turn_to(step.orientation)
        starting.prepare_game(state)
    live.expect(step)
    state.emit(requests.DescribeBoard(step.orientation))


def _begin_game(state: RefereeState) -> None:
    """The players keep their ends of the table, so they have changed colours if the home boards have changed ends."""
    live, games = state.tracking, state.match.games
    now, before = live.orientation, live.earlier_orientation
    has_changed = bool(games and now and before and now.light_home_at_bottom != before.light_home_at_bottom)
    light = games[-1].light if games else Seat.A
    starting.take_light(state, light.other if has_changed else light)
    first = live.record.state
    if not first.is_opening and (first.player, first.position) != (state.game.player, state.game.position):
        _write_position(state, first.player, first.position)
    live.begin_game(state.match)


def _revise(state: RefereeState, first: int) -> None:
    """Take back the written steps from this one on. Those of a match that has been left stay."""
    live = state.tracking
    if state.match.closed or not state.match.games:
        return
    _, game_length = live.written[first]
    del live.written[first:]
    live.throw = None
    if game_length < len(state.game.history):
        if state.phase is Phase.SEATING:
            live.orientation = live.earlier_orientation
        _take_back(state, game_length)
        state.emit(say.Revised(len(state.game.turns) + 1))


def _take_back(state: RefereeState, game_length: int) -> None:
    state.record(facts.Revised(len(state.game.history) - game_length))
    state.advance(Cause.REVISED)

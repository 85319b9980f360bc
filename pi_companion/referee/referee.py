"""The referee's entry point: it hands each event to its handler."""

from typing import assert_never

from pi_companion.match import facts
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import events
from pi_companion.messages.coaching import CoachingEvent
from pi_companion.messages.events import Event, Gesture, Press
from pi_companion.messages.status import Phase, Status
from pi_companion.referee import (
    buttons,
    coached,
    corrections,
    cube,
    hands_free,
    menu,
    playing,
    pressing,
    rolling,
    starting,
    undo,
)
from pi_companion.referee.clocks import Clocks
from pi_companion.referee.phases import (
    Cause,
)
from pi_companion.referee.state import Effect, RefereeState, RefusalError

PRESSES = tuple(Press(seat, gesture) for gesture in Gesture for seat in Seat)


class Referee:
    """Referees one table. One thread owns it, feeds it events, and reads `status` after each."""

    def __init__(self) -> None:
        self._state = RefereeState(Terms())
        self._clocks = Clocks()
        self.status = self._status()

    def allow_dead_cube(self) -> None:
        """Let a dead cube be turned from now on, as it could be in a live recording of format 1."""
        self._state.allow_dead_cube = True

    def _status(self) -> Status:
        state = self._state
        return Status(
            phase=state.phase,
            match=state.match,
            earlier_match=state.earlier_match,
            game=state.game,
            active=state.active,
            clocks=self._clocks.reading,
            boards_wanted=starting.boards_wanted(state),
            first_board=starting.first_board(state),
            next_terms=state.next_terms,
            coaching=state.coaching,
            meanings={press: action for press in PRESSES if (action := buttons.action_of(state, press))},
            is_unseen=state.tracking.orientation is None and bool(state.match.games or state.phase is Phase.SEATING),
        )

    def handle(self, event: Event, now_ms: int = 0) -> list[Effect]:
        """The effects of one event. The caller stores the facts among them before it announces anything."""
        state = self._state
        state.effects, state.new_facts = [], []
        try:
            if self._clocks.run_until(now_ms, state):
                state.record(facts.TimeRanOut(state.active))
                state.advance(Cause.TIME_RAN_OUT)
                state.announce_result()
            elif not coached.intercept(state, event):
                self._dispatch(event)
        except RefusalError as refusal:
            state.emit(refusal.announcement)
        coached.follow_up(state)
        self._clocks.record(state)
        self.status = self._status()
        return state.effects

    def _glanced(self, glance: events.Glanced) -> None:
        state = self._state
        if glance.orientation:
            state.tracking.set_up(glance.orientation, state.game.board, glance.observation)
            return
        state.tracking.keep_up(state.match)
        if glance.roller and glance.observation:
            state.tracking.tracker.signs.observe(glance.observation)
            rolling.roll_in_picture(state, glance.roller)
            return
        state.tracking.glance(glance.observation)
        if glance.compares:
            undo.compare(state)

    def _dispatch(self, event: Event) -> None:
        state = self._state
        if isinstance(event, CoachingEvent):
            coached.handle(state, event)
            return
        match event:
            case events.Press():
                pressing.press(state, event)
            case events.NewMatch(terms):
                starting.new_match(state, terms)
            case events.Rename(names):
                starting.rename(state, names)
            case events.Resume(history, leave):
                starting.resume(state, history, leave=leave)
                self._clocks.reading = state.match.clocks
            case events.BoardSetUp(board, orientation, observation):
                state.tracking.set_up(orientation, board, observation)
                starting.board_set_up(state, board)
            case events.Glanced():
                self._glanced(event)
            case events.Watched():
                hands_free.watched(state, event)
            case events.Seen() if self.status.is_unseen:
                playing.offer_plays_instead_of_looking(state)
            case events.Seen(observation):
                playing.seen(state, observation)
            case events.Sealed(digest):
                rolling.sealed(state, digest)
            case events.Thrown(dice):
                rolling.thrown(state, dice)
            case events.Revealed(seed):
                rolling.revealed(state, seed)
            case events.Phrase(seat, text):
                rolling.phrase(state, seat, text)
            case events.Roll(player, dice):
                rolling.roll(state, player, dice)
            case events.Done():
                playing.done(state)
            case events.Enter():
                playing.enter(state, event)
            case events.Edit(text, player):
                undo.edit(state, text, player)
            case events.Undo(seat):
                undo.undo(state, seat)
            case events.Answer(yes, candidate):
                pressing.answer(state, yes, candidate)
            case events.Offer(items):
                state.extra_menu_items += items
            case events.Double(player):
                cube.double(state, player)
            case events.Take(player) | events.Pass(player):
                cube.answer_double(state, player, take=isinstance(event, events.Take))
            case events.Beaver(player):
                cube.beaver(state, player)
            case events.Resign(player, level):
                menu.resign(state, player, level)
            case events.Accept(player) | events.Refuse(player):
                menu.answer_resignation(state, player, accept=isinstance(event, events.Accept))
            case events.Pause(on):
                menu.pause(state, on=on)
            case events.CorrectScore():
                corrections.correct_score(state, event)
            case events.CorrectClock():
                corrections.correct_clock(state, event)
                self._clocks.reading = state.match.clocks
            case events.Tick():
                pass
            case _:
                assert_never(event)

"""Runs the table. One thread owns a `Referee`, and feeds it events."""

from typing import assert_never

from pi_companion.reading import Side
from pi_companion.referee import (
    by_hand,
    coached,
    events,
    facts,
    going_back,
    playing,
    pressing,
    requests,
    rolling,
    stakes,
    starting,
)
from pi_companion.referee.buttons import Action, Phase
from pi_companion.referee.clocks import Clocks
from pi_companion.referee.coaching import Coaching, CoachingEvent
from pi_companion.referee.desk import Desk, Output, RefusalError
from pi_companion.referee.events import Event, Gesture, Press
from pi_companion.referee.game import Game
from pi_companion.referee.hands_free import following, restarting
from pi_companion.referee.match import Match
from pi_companion.referee.seats import action_of
from pi_companion.referee.terms import Seat, Terms
from pi_companion.rules import Position
from pi_companion.value import Value

PRESSES = tuple(Press(seat, gesture) for gesture in Gesture for seat in Seat)


class Status(Value):
    """How things stand, for the outlets that show a state."""

    phase: Phase
    match: Match
    game: Game
    """The game in play or just ended, or else an empty one."""
    active: Side
    """The player on roll, or the one who is asked."""
    clocks: facts.ClocksRead
    boards_wanted: tuple[Position, ...]
    first_board: Position
    """What a game that began now would start from."""
    next_terms: Terms
    coaching: Coaching
    meanings: dict[Press, Action]
    """Of the presses that would do something."""
    is_unseen: bool = False
    """The set-up was taken on the players' word, and the camera has not read the board since."""

    @property
    def terms(self) -> Terms:
        """Of the match in hand or, between matches, of the next."""
        return self.next_terms if self.match.closed else self.match.terms

    @property
    def hands_free(self) -> bool:
        """Whether the camera should watch, for this match or for the next."""
        terms = self.next_terms.as_played() if self.match.is_over else self.match.terms
        return terms.hands_free and not self.coaching.study

    @property
    def moment(self) -> object:
        """Equal for as long as the players have the same thing to decide."""
        return self.phase, len(self.match.games), len(self.game.entries), self.game.dice

    @property
    def active_seat(self) -> Seat:
        return self.game.seat(self.active)


class Referee:
    def __init__(self) -> None:
        self._desk, self._clocks = Desk(Terms()), Clocks()
        self._is_unseen = False
        self.status = self._status()

    def _status(self) -> Status:
        desk = self._desk
        meanings = {press: action for press in PRESSES if (action := action_of(desk, press))}
        boards = restarting.boards_wanted(desk), self.first_board
        stands = desk.phase, desk.match, desk.game, desk.active, self._clocks.reading
        return Status(*stands, *boards, desk.next_terms, desk.coaching, meanings, self._is_unseen)

    @property
    def first_board(self) -> Position:
        return starting.first_board(self._desk)

    def handle(self, event: Event, now_ms: int = 0) -> list[Output]:
        """Facts in the answer are to be stored before its announcements are made."""
        desk = self._desk
        desk.outputs, coaching = [], desk.coaching
        try:
            if self._clocks.run_until(now_ms, desk):
                desk.record(facts.TimeRanOut(desk.active))
                desk.conclude()
            elif not coached.intercept(desk, event):
                self._dispatch(event)
        except RefusalError as refusal:
            desk.emit(refusal.announcement)
        coached.follow_up(desk, coaching)
        self._clocks.note(desk)
        self._is_unseen = requests.Unseen() in desk.outputs or (self._is_unseen and not _shows_the_board(event))
        self.status = self._status()
        return desk.outputs

    def _dispatch(self, event: Event) -> None:
        desk = self._desk
        if isinstance(event, CoachingEvent):
            coached.handle(desk, event)
            return
        match event:
            case events.Press():
                pressing.press(desk, event)
            case events.NewMatch(terms):
                starting.new_match(desk, terms)
            case events.Resume(history):
                starting.resume(desk, history)
                self._clocks.reading = desk.match.clocks
            case events.BoardSetUp(board):
                restarting.board_set_up(desk, board)
            case events.Watched():
                following.watched(desk, event)
            case events.Seen(None) if self._is_unseen:
                by_hand.ask_instead_of_looking(desk)
            case events.Seen(reading):
                playing.seen(desk, reading)
            case events.Sealed(digest):
                rolling.sealed(desk, digest)
            case events.Thrown(dice):
                rolling.thrown(desk, dice)
            case events.Revealed(seed):
                rolling.revealed(desk, seed)
            case events.Phrase(seat, text):
                rolling.phrase(desk, seat, text)
            case events.Roll(player, dice):
                rolling.roll(desk, player, dice)
            case events.Done():
                playing.done(desk)
            case events.Enter():
                playing.enter(desk, event)
            case events.Edit(text, player):
                going_back.edit(desk, text, player)
            case events.Undo(seat):
                going_back.undo(desk, seat)
            case events.Answer(yes, candidate):
                pressing.answer(desk, yes, candidate)
            case events.Offer(items):
                desk.offered += items
            case events.Double(player):
                stakes.double(desk, player)
            case events.Take(player) | events.Pass(player):
                stakes.reply(desk, player, take=isinstance(event, events.Take))
            case events.Beaver(player):
                stakes.beaver(desk, player)
            case events.Resign(player, level):
                stakes.resign(desk, player, level)
            case events.Accept(player) | events.Refuse(player):
                stakes.answer_resignation(desk, player, accept=isinstance(event, events.Accept))
            case events.Pause(on):
                pressing.pause(desk, on=on)
            case events.Tick():
                pass
            case _:
                assert_never(event)


def _shows_the_board(event: Event) -> bool:
    if isinstance(event, events.Seen):
        return event.reading is not None
    return isinstance(event, events.BoardSetUp | events.Watched)

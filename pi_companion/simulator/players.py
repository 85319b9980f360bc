"""Two scripted players. They hear what is announced, move the checkers, press the buttons, and keep the true score."""

import random
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass

from pi_companion.messages import Message
from pi_companion.reading import Side
from pi_companion.referee import announcements as say
from pi_companion.referee.buttons import Phase
from pi_companion.referee.events import Enter, Gesture, Press, Seat
from pi_companion.referee.referee import Status
from pi_companion.rules import BAR, OFF, Fault, Play, Position, find_violation
from pi_companion.rules.moves import HOME
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.table import SimulatedTable

MISTAKE_CHANCE = 0.14
HAND_CHANCE = 0.08
TIDY_CHANCE = 0.1
NUDGE_CHANCE = 0.03
LIGHT_CHANCE = 0.02
PATIENCE_LOOKS = 3


@dataclass(slots=True)
class Tally:
    turns: int = 0
    illegal_made: int = 0
    illegal_caught: int = 0
    """Flagged in red, at once or after a question."""
    false_alarms: int = 0
    wrong_records: int = 0
    questions: int = 0
    entered_by_hand: int = 0


class Players:
    """An outlet. Call `move_checkers` for what their hands do, and `next_press` for what they would press."""

    def __init__(self, table: SimulatedTable, seed: int) -> None:
        self.tally = Tally()
        self.faults: Counter[Fault] = Counter()
        self._table, self._rng = table, random.Random(seed)
        self._heard: deque[tuple[Message, Status]] = deque()
        self._question: say.Question | None = None
        self._planned: tuple[int, tuple[int, int] | None] | None = None
        self._uncaught = False
        self._failed_looks = 0
        self._must_undo = False

    def show(self, messages: list[Message], status: Status) -> None:
        self._heard.extend((message, status) for message in messages)

    def move_checkers(self) -> bool:
        """React to all that was announced since the last call, and say whether there was anything."""
        news = bool(self._heard)
        while self._heard:
            self._react(*self._heard.popleft())
        return news

    def make(self, result: Position, status: Status) -> None:
        """Leave the board like this for the player on roll, legal or not."""
        game = status.game
        assert game.dice
        self._table.arrange(result.turned if game.player is Side.LIGHT else result)
        violation = find_violation(game.position, game.dice, result)
        self._uncaught = violation is not None and result != game.position.turned
        if violation and self._uncaught:
            self.tally.illegal_made += 1
            self.faults[violation.fault] += 1

    def next_press(self, status: Status) -> Press | Enter | None:
        """None while they wait for the referee, and once the game is over."""
        seat = status.seat(status.active) or Seat.A
        if self._must_undo:
            return Press(status.seat(status.active.other) or Seat.A, Gesture.SIDE_HOLD)
        if self._failed_looks >= PATIENCE_LOOKS and status.phase in (Phase.MOVING, Phase.ILLEGAL, Phase.OBSTRUCTED):
            self.tally.entered_by_hand += 1
            if self._uncaught:
                self._play_legally(status)
            return Enter(self._truth(status.game.player))
        match status.phase:
            case Phase.SEATING | Phase.BEFORE_ROLL | Phase.MOVING | Phase.ILLEGAL:
                return Press(seat, Gesture.MAIN_TAP)
            case Phase.QUESTION:
                assert self._question
                asked = self._question.candidates[self._question.index].result
                return Press(seat, Gesture.MAIN_TAP if asked == self._truth(status.game.player) else Gesture.SIDE_TAP)
            case Phase.OBSTRUCTED:
                self._failed_looks += 1
        return None

    def _truth(self, player: Side) -> Position:
        return self._table.board.turned if player is Side.LIGHT else self._table.board

    def _react(self, message: Message, status: Status) -> None:
        match message:
            case say.Rolled() if self._planned != (turn := (len(status.game.turns), status.game.dice)):
                self._planned, self._failed_looks = turn, 0
                self._take_turn(status)
            case say.LegalPlay(player, play):
                self._table.clear_view()
                self._must_undo = play.result != self._truth(player)
                self.tally.wrong_records += self._must_undo
                self.tally.turns += 1
            case say.Undone():
                self.tally.turns -= 1
                self._planned = (len(status.game.turns), status.game.dice)
                self._failed_looks = PATIENCE_LOOKS if self._must_undo else 0
                if not self._must_undo:
                    self._play_legally(status)
                self._must_undo = False
            case say.IllegalPlay() if self._uncaught:
                self.tally.illegal_caught += 1
                self._play_legally(status)
            case say.IllegalPlay():
                self.tally.false_alarms += 1
                self._failed_looks = PATIENCE_LOOKS
            case say.Question():
                self._question = message
                self.tally.questions += message.index == 0
            case say.NoneFitted() | say.Unchanged():
                self._failed_looks += 1
                self._table.clear_view()
                self._table.tidy()
            case say.Obstructed():
                self._table.clear_view()

    def set_up_again(self) -> None:
        self._planned = None
        self._table.arrange(Position.opening())

    def _take_turn(self, status: Status) -> None:
        game, rng, table = status.game, self._rng, self._table
        assert game.dice
        mistake = None
        if rng.random() < MISTAKE_CHANCE:
            rarest_first = sorted(Fault, key=lambda fault: (self.faults[fault], rng.random()))
            attempts = (break_rule(game.position, game.dice, fault, rng) for fault in rarest_first)
            mistake = next(filter(None, attempts), None)
        if mistake:
            self.make(mistake, status)
        else:
            self._play_legally(status)
        happenings: list[tuple[float, Callable[[], None]]] = [
            (TIDY_CHANCE, lambda: table.tidy(rng.randrange(24))),
            (NUDGE_CHANCE, table.nudge),
            (LIGHT_CHANCE, table.change_light),
            (HAND_CHANCE, table.rest_hand),
        ]
        for chance, happen in happenings:
            if rng.random() < chance:
                happen()
        if rng.random() < 0.5:
            table.leave_dice(game.dice)

    def _play_legally(self, status: Status) -> None:
        assert status.game.dice
        plays = status.game.position.legal_plays(status.game.dice)
        self.make(max(plays, key=lambda play: _appeal(play) + self._rng.gauss(0, 1)).result, status)


def _appeal(play: Play) -> float:
    """Enough sense to make points, hit and come home, so that games look like games."""
    own, other = play.result.opponent, play.result.mover
    points = own[1:BAR]
    return (
        0.8 * sum(count > 1 for count in points[2:])
        - 0.8 * points.count(1)
        - 0.4 * sum(max(0, count - 4) for count in points)
        + 1.2 * other[BAR]
        + 3 * own[OFF]
        - 0.12 * sum(count * (point - HOME) for point, count in enumerate(own) if point > HOME)
    )

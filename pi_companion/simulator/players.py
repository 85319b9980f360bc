"""Two scripted players. They hear what is announced, move the checkers, press the buttons, and keep the true score."""

import random
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass

from pi_companion.match.cube import may_beaver, why_not_double
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.coaching import PI_SEAT
from pi_companion.messages.events import Enter, Gesture, Press
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import OFF, Fault, Position, find_violation
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.hands_free_players import HandsFreePlayers
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.strategy import lead, play_score
from pi_companion.simulator.table import SimulatedTable

MISTAKE_CHANCE = 0.14
HAND_CHANCE = 0.08
TIDY_CHANCE = 0.1
NUDGE_CHANCE = 0.03
LIGHT_CHANCE = 0.02
PATIENCE_LOOKS = 3
DOUBLING_LEAD = 0.15
PASSING_LEAD = 0.24
RESIGNING_LEAD = -0.4


@dataclass(slots=True)
class Tally:
    """How the referee did against what the scripted players really played."""

    turns: int = 0
    illegal_made: int = 0
    illegal_caught: int = 0
    """Flagged in red or marked in the record, at once or after a question."""
    false_alarms: int = 0
    wrong_records: int = 0
    questions: int = 0
    illegal_asked: int = 0
    """Those of the illegal plays that first brought a question."""
    entered_by_hand: int = 0


class Players:
    """Two scripted players, as an output of the session.

    Call `move_checkers` for what their hands do, and `next_press` for what they would press.
    """

    def __init__(self, table: SimulatedTable, seed: int) -> None:
        self.tally = Tally()
        self.faults: Counter[Fault] = Counter()
        self.table, self._rng = table, random.Random(seed)
        self._heard: deque[tuple[Message, Status]] = deque()
        self._question: say.Question | None = None
        self._menu: say.MenuItem | None = None
        self._planned: object = None
        self._hands_off: object = ()
        self._dice: Dice = (2, 1)
        self._uncaught = self._must_undo = False
        self._failed_looks = 0
        self._hands_free: HandsFreePlayers | None = None
        self._seed = seed

    def show(self, messages: list[Message], status: Status) -> None:
        self._heard.extend((message, status) for message in messages)

    def move_checkers(self, status: Status) -> bool:
        """React to all that was announced since the last call, and say whether there was anything."""
        news = bool(self._heard)
        if status.hands_free:
            self._play_hands_free(status)
            return False
        while self._heard:
            self._react(*self._heard.popleft())
        game = status.game
        throws_own_dice = status.match.terms.own_dice and status.phase in (Phase.OPENING, Phase.BEFORE_ROLL)
        turn = (len(status.match.games), len(game.entries), game.dice)
        if status.match.terms.pi and game.seat(game.player) is PI_SEAT:
            if (order := status.coaching.order) and game.dice and turn != self._planned:
                self._planned, self._failed_looks, self._dice = turn, 0, game.dice
                self.make(order.result, status)
        elif (throws_own_dice or status.phase is Phase.MOVING) and turn != self._planned and not self._must_undo:
            first, second = self._rng.sample(range(1, 7), 2) if game.is_opening else self._rng.choices(range(1, 7), k=2)
            self._planned, self._failed_looks, self._dice = turn, 0, game.dice or (first, second)
            self._take_turn(status)
        return news

    def set_up(self, status: Status) -> None:
        """Put up the board that the referee waits for."""
        if self._hands_free and status.boards_wanted:
            self._hands_free.stop()
        # A watching referee needs the table to rest.
        at_rest = status.hands_free and self.table.board in status.boards_wanted[:1]
        if status.boards_wanted and not self._must_undo and not at_rest:
            self._planned = None
            self.table.clear_view()
            self.table.arrange(status.boards_wanted[0])
            self.table.tidy()

    def make(self, result: Position, status: Status) -> None:
        """Leave the board like this for the player on roll, legal or not."""
        game = status.game
        self.table.arrange(seen_by_light(result, game.player.other))
        violation = find_violation(game.position, self._dice, result)
        self._uncaught = violation is not None and result != game.position.turned
        if violation and self._uncaught:
            self.tally.illegal_made += 1
            self.faults[violation.fault] += 1

    def give_way(self, result: Position, status: Status) -> None:
        """A person makes this play, and is left to correct it."""
        self.move_checkers(status)
        self.make(result, status)
        self._hands_off = self._planned

    def next_press(self, status: Status) -> Press | Enter | None:
        """None while they wait for the referee, and between games."""
        seat, game = status.active_seat, status.game
        if status.hands_free:
            return None
        if self._must_undo:
            return Press(seat.other, Gesture.SIDE_HOLD)
        stuck = self._failed_looks >= PATIENCE_LOOKS
        if stuck and status.phase in (Phase.BEFORE_ROLL, Phase.MOVING, Phase.ILLEGAL, Phase.OBSTRUCTED):
            self.tally.entered_by_hand += 1
            return Enter(self._truth(game.player).id)
        match status.phase:
            case Phase.SEATING:
                return Press(self._rng.choice(list(Seat)) if status.match.games else Seat.A, Gesture.MAIN_TAP)
            case Phase.BEFORE_ROLL if status.match.terms.has_cube and not status.match.terms.own_dice:
                return self._before_roll(status)
            case Phase.OPENING | Phase.BEFORE_ROLL | Phase.MOVING | Phase.ILLEGAL | Phase.PAUSED:
                return Press(seat, Gesture.MAIN_TAP)
            case Phase.QUESTION if self._question:
                asked = self._question.candidates[self._question.index].result
                return Press(seat, Gesture.MAIN_TAP if asked == self._truth(game.player) else Gesture.SIDE_TAP)
            case Phase.DOUBLED:
                return Press(seat, Gesture.SIDE_HOLD if lead(game.position) > PASSING_LEAD else Gesture.MAIN_HOLD)
            case Phase.MENU:
                return Press(seat, Gesture.MAIN_HOLD if self._menu is say.MenuItem.RESIGN_SINGLE else Gesture.SIDE_TAP)
            case Phase.RESIGNING | Phase.CONSENT:
                return Press(seat, Gesture.MAIN_HOLD)
            case Phase.OBSTRUCTED:
                self._failed_looks += 1
        return None

    def _play_hands_free(self, status: Status) -> None:
        self._hands_free = self._hands_free or HandsFreePlayers(self.table, self._seed)
        while self._heard:
            if isinstance(self._heard.popleft()[0], say.Undone | say.Edited):
                self._hands_free.stop()
                self.table.arrange(status.game.board)
        self._hands_free.go_on(status)

    def _before_roll(self, status: Status) -> Press:
        game, seat = status.game, status.active_seat
        ahead = lead(game.position)
        if may_beaver(status.match, game.player.other) and self._rng.random() < 0.5:
            return Press(seat.other, Gesture.MAIN_HOLD)
        if ahead > DOUBLING_LEAD and why_not_double(status.match, game.player) is None:
            return Press(seat, Gesture.SIDE_HOLD)
        hopeless = ahead < RESIGNING_LEAD and game.position.mover[OFF]
        return Press(seat, Gesture.BOTH_SIDES if hopeless else Gesture.MAIN_TAP)

    def _truth(self, player: Side) -> Position:
        return seen_by_light(self.table.board, player.other)

    def _react(self, message: Message, status: Status) -> None:
        match message:
            case say.LegalPlay(player, play, fault, doubtful):
                self.table.clear_view()
                wrong = play.result != self._truth(player)
                self._must_undo, self._failed_looks = wrong and not doubtful, 0
                self.tally.wrong_records += self._must_undo
                self.tally.illegal_caught += bool(fault and self._uncaught)
                self.tally.turns += 1
                if wrong and doubtful:
                    self.table.arrange(status.game.board)
            case say.Undone() if self._must_undo:
                self.tally.turns -= 1
                self._must_undo, self._failed_looks = False, PATIENCE_LOOKS
            case say.Undone() | say.Edited():
                self._planned = None
                self.table.arrange(status.game.board)
            case say.IllegalPlay() if self._uncaught:
                self._failed_looks += self._hands_off == self._planned
                self.tally.illegal_caught += 1
                if self._hands_off != self._planned:
                    self._failed_looks = 0
                    self._play_legally(status)
            case say.IllegalPlay():
                self.tally.false_alarms += 1
                self._failed_looks = PATIENCE_LOOKS
            case say.Question():
                self._question = message
                self.tally.questions += message.index == 0
                self.tally.illegal_asked += message.index == self._failed_looks == 0 and self._uncaught
            case say.NoneFitted() | say.Unchanged():
                self._failed_looks += 1
                self.table.clear_view()
                self.table.tidy()
            case say.Obstructed():
                self.table.clear_view()
            case say.Menu(item):
                self._menu = item

    def _take_turn(self, status: Status) -> None:
        game, rng, table = status.game, self._rng, self.table
        mistake = None
        # With the roll unknown to the referee, most mistakes would be some other roll's legal play.
        if game.dice and rng.random() < MISTAKE_CHANCE:
            rarest_first = sorted(Fault, key=lambda fault: (self.faults[fault], rng.random()))
            mistake = next(
                filter(None, (break_rule(game.position, game.dice, each, rng) for each in rarest_first)), None
            )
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
            table.leave_dice(self._dice)

    def _play_legally(self, status: Status) -> None:
        plays = status.game.position.legal_plays(self._dice)
        self.make(max(plays, key=lambda play: play_score(play) + self._rng.gauss(0, 1)).result, status)

"""A person's hands at the simulated table. It is also that table's camera, even once the board is swapped."""

import random
import threading
from enum import StrEnum

from pi_companion.arrays import Picture
from pi_companion.board.layout import Layout
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import BAR, OFF, Fault, Position
from pi_companion.rules.moves import shifted
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.strategy import play_score
from pi_companion.simulator.table import SimulatedTable

ASTRIDE_CELLS = 0.64


class DemoCommand(StrEnum):
    """Something that a person can do at the simulated table from the page."""

    SET_UP = "set up"
    PLAY = "play"
    CHEAT = "cheat"
    PUT_BACK = "put back"
    FUMBLE = "fumble"
    HAND = "hand"
    NUDGE = "nudge"
    LIGHT = "light"
    NEW_BOARD = "new board"


class Visitor:
    """The simulated table of the demo, as a person changes it from the page and as the camera sees it."""

    def __init__(self, layout: Layout, seed: int) -> None:
        self.scene = 0
        """Goes up whenever the camera would see something else."""
        self.hand_rests = False
        self._layout, self._rng = layout, random.Random(seed)
        self.table = SimulatedTable(layout, seed)
        self._lock = threading.Lock()

    @property
    def board(self) -> Position:
        return self.table.board

    def capture(self) -> Picture:
        return self.table.camera.capture()

    def preview(self) -> Picture:
        return self.table.camera.preview()

    def close(self) -> None:
        """There is nothing to release."""

    def move(self, side: Side, start: int, end: int) -> None:
        """Any checker to anywhere, in its own side's numbering."""
        with self._lock:
            own = seen_by_light(self.board, side)
            if own.mover[start]:
                self._leave(Position(shifted(own.mover, start, end), own.opponent), side)
                self.scene += 1

    def possible(self, status: Status) -> list[DemoCommand]:
        in_turn = status.phase in (Phase.MOVING, Phase.ILLEGAL) and status.game.dice is not None
        moved = status.match.in_play and self.board != status.game.board
        needs = {
            DemoCommand.SET_UP: bool(status.boards_wanted) and self.board != status.boards_wanted[0],
            DemoCommand.PLAY: in_turn,
            DemoCommand.CHEAT: in_turn,
            DemoCommand.PUT_BACK: moved and not status.boards_wanted,
            DemoCommand.FUMBLE: in_turn and bool(self._landings(status)),
        }
        return [command for command in DemoCommand if needs.get(command, True)]

    def do(self, command: DemoCommand, status: Status) -> None:
        with self._lock:
            if command in self.possible(status):
                self._do(command, status)
                self.scene += 1

    def _do(self, command: DemoCommand, status: Status) -> None:
        table, game = self.table, status.game
        match command:
            case DemoCommand.SET_UP | DemoCommand.PUT_BACK:
                table.arrange(status.boards_wanted[0] if command is DemoCommand.SET_UP else game.board)
                table.tidy()
            case DemoCommand.PLAY if game.dice:
                play = status.coaching.order or max(game.position.legal_plays(game.dice), key=play_score)
                self._leave(play.result, game.player.other)
            case DemoCommand.CHEAT if game.dice:
                faults = self._rng.sample(list(Fault), len(Fault))
                boards = (break_rule(game.position, game.dice, fault, self._rng) for fault in faults)
                if board := next(filter(None, boards), None):
                    self._leave(board, game.player.other)
            case DemoCommand.FUMBLE:
                place = table.orientation.places()[game.player is Side.DARK][self._landings(status)[0] - 1]
                table.push(place, ASTRIDE_CELLS if place % 6 < 3 else -ASTRIDE_CELLS)
            case DemoCommand.HAND:
                self.hand_rests = not self.hand_rests
                table.rest_hand() if self.hand_rests else table.clear_view()
            case DemoCommand.NUDGE:
                table.nudge()
            case DemoCommand.LIGHT:
                table.change_light()
            case DemoCommand.NEW_BOARD:
                self.table, self.hand_rests = SimulatedTable(self._layout, self._rng.randrange(10_000)), False

    def _leave(self, position: Position, on_roll: Side) -> None:
        self.table.arrange(seen_by_light(position, on_roll))

    def _landings(self, status: Status) -> list[int]:
        """The mover's points that have gained a checker this turn."""
        game = status.game
        now = self.board.mover if game.player is Side.LIGHT else self.board.opponent
        return [point for point in range(OFF + 1, BAR) if now[point] > game.position.mover[point]]

"""Two people who play with their own dice, and never touch a button or listen to the referee."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pi_companion.rules import Fault, Play, Position, Variant
from pi_companion.rules.moves import Dice, make
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.dice_box import DiceBox
from pi_companion.simulator.drawing.objects import Die
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.strategy import play_score
from pi_companion.simulator.table import SimulatedTable

REACH_SECONDS = (0.7, 1.2)
THINK_SECONDS = (0.8, 4.0)
PAUSE_SECONDS = (0.7, 1.5)


@dataclass(frozen=True, slots=True)
class Customs:
    """How often each thing happens, as a chance a turn."""

    second_thoughts: float = 0.12
    pause_between_moves: float = 0.15
    dice_left_lying: float = 0.15
    quick_throw: float = 0.3
    """The next throw follows with no moment of rest."""
    quick_turn: float = 0.04
    """So does the next play."""
    same_roll: float = 0.04
    cocked_die: float = 0.02
    dice_out_of_view: float = 0.01
    slip_corrected: float = 0.02
    slip_unnoticed: float = 0.005
    resting_hand: float = 0.06
    cube_turned: float = 0.02
    nudge: float = 0.015
    light_change: float = 0.01


USUAL = Customs()


@dataclass(frozen=True, slots=True)
class Beat:
    """A stretch of time, by the end of which the table is as it is now. With no `hand`, nothing moves."""

    seconds: float
    hand: Side | None = None
    thrown: tuple[Die, ...] = ()
    hand_rests: bool = False


@dataclass(frozen=True, slots=True)
class TrueTurn:
    player: Side
    dice: Dice
    result: Position


class Script:
    """Its generators change the table as they go."""

    def __init__(self, table: SimulatedTable, seed: int, customs: Customs = USUAL) -> None:
        self.games: list[list[TrueTurn]] = []
        self._table, self._customs, self._rng = table, customs, random.Random(f"script {seed}")
        self._box = DiceBox(table, np.random.default_rng(seed))
        self._hurried = False

    def clear_dice(self) -> None:
        self._box.pick_up(*Side)

    def set_up(self, variant: Variant = Variant.BACKGAMMON) -> Iterator[Beat]:
        """From checkers that lie anyhow."""
        self.clear_dice()
        board = Position.opening(variant)
        for _ in range(12):
            board = self._rng.choice(board.legal_plays(self._roll())).result
        for each in (board, Position.opening(variant)):
            self._table.arrange(each)
            self._table.tidy()
            yield from (self._reach(Side.LIGHT), Beat(2.0))

    def game(self, player: Side | None = None, dice: Dice | None = None, most_turns: int = 1000) -> Iterator[Beat]:
        """From the board on the table: with an opening throw, or with `player` on roll and perhaps with `dice`."""
        turns: list[TrueTurn] = []
        self.games.append(turns)
        while player is None:
            dice = self._roll()
            self.clear_dice()
            for side, value in zip(Side, dice, strict=True):
                yield self._reach(side, *self._box.throw(side, (value,)))
                yield self._pause()
            player = None if dice[0] == dice[1] else Side.LIGHT if dice[0] > dice[1] else Side.DARK
        position = seen_by_light(self._table.board, player)
        while not position.points_lost and len(turns) < most_turns:
            opening = dice is not None and not turns
            if not opening:
                dice = dice if dice and self._happens(self._customs.same_roll) else self._roll()
                yield from self._throw(player, dice)
            assert dice
            yield from self._play(player, position, dice)
            position = seen_by_light(self._table.board, player.other)
            turns.append(TrueTurn(player, (max(dice), min(dice)), position))
            yield from self._hand_over(player, opening=opening, last=bool(position.points_lost))
            player = player.other
        yield Beat(2.0)

    def _throw(self, player: Side, dice: Dice) -> Iterator[Beat]:
        if self._box.one_pair:
            self._box.pick_up(*Side)
        if self._happens(self._customs.cocked_die):
            yield from (self._reach(player, *self._box.throw(player, self._roll(), cocked=True)), self._pause())
        if self._happens(self._customs.dice_out_of_view):
            self._box.pick_up(player)
            yield self._reach(player)
        else:
            yield self._reach(player, *self._box.throw(player, dice))
        if not self._hurried:
            yield Beat(self._rng.uniform(*THINK_SECONDS))

    def _play(self, player: Side, position: Position, dice: Dice) -> Iterator[Beat]:
        customs, rng = self._customs, self._rng
        plays = sorted(position.legal_plays(dice), key=lambda play: play_score(play) + rng.gauss(0, 1), reverse=True)
        if not plays[0].moves:
            yield self._pause()
            return
        if self._happens(customs.resting_hand):
            yield Beat(rng.uniform(2.0, 3.0), player, hand_rests=True)
        if len(plays) > 1 and not plays[1].result.points_lost and self._happens(customs.second_thoughts):
            yield from (self._move(player, plays[1].result), Beat(rng.uniform(*THINK_SECONDS)))
            if self._happens(0.5):
                yield from (self._move(player, position.turned), self._pause())
        elif self._happens(customs.slip_corrected) and (slip := self._slip(position, dice)):
            yield from (self._move(player, slip), self._pause())
        elif self._happens(customs.slip_unnoticed) and (slip := self._slip(position, dice)):
            yield from (self._move(player, slip), self._pause())
            return
        yield from self._moves(player, position, plays[0])

    def _moves(self, player: Side, position: Position, play: Play) -> Iterator[Beat]:
        mover, opponent = position.mover, position.opponent
        for move in play.moves[:-1]:
            mover, opponent = make(mover, opponent, move)
            if self._happens(self._customs.pause_between_moves):
                yield from (self._move(player, Position(opponent, mover)), self._pause())
        yield self._move(player, play.result)
        if self._hurried:
            yield self._pause()

    def _hand_over(self, player: Side, *, opening: bool, last: bool) -> Iterator[Beat]:
        customs = self._customs
        self._hurried = not (self._hurried or last) and self._happens(customs.quick_turn)
        if opening or not self._happens(customs.dice_left_lying):
            self._box.pick_up(*(Side if opening else [player]))
        if self._hurried or (self._happens(customs.quick_throw) and not last):
            return
        if self._happens(customs.cube_turned):
            self._box.turn_cube(self._rng.randint(1, 6))
        if self._happens(customs.nudge):
            self._table.nudge()
        if self._happens(customs.light_change):
            self._table.change_light()
        yield from (self._reach(player), self._pause())

    def _slip(self, position: Position, dice: Dice) -> Position | None:
        fault = self._rng.choice([Fault.WRONG_DISTANCE, Fault.DIE_UNPLAYED, Fault.WRONG_DIRECTION])
        slip = break_rule(position, dice, fault, self._rng)
        return slip if slip and not (slip.shared_points or slip.points_lost) else None

    def _move(self, player: Side, result: Position) -> Beat:
        self._table.arrange(seen_by_light(result, player.other))
        return self._reach(player)

    def _reach(self, player: Side, *thrown: Die) -> Beat:
        return Beat(self._rng.uniform(*REACH_SECONDS), player, thrown)

    def _pause(self) -> Beat:
        return Beat(self._rng.uniform(*PAUSE_SECONDS))

    def _roll(self) -> Dice:
        return self._rng.randint(1, 6), self._rng.randint(1, 6)

    def _happens(self, chance: float) -> bool:
        return self._rng.random() < chance

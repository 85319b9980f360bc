"""A whole seeded match between two people who use their own dice and a real cube, and never touch a button."""

import random
from dataclasses import replace
from typing import Any

from pi_companion.board.orientation import ORIENTATIONS, Orientation
from pi_companion.rules import BAR, OFF, Position, Variant
from pi_companion.rules.moves import Counts, Dice
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.actions import Action, ActionKind, LyingCube, TableState
from pi_companion.simulator.customs import Customs
from pi_companion.simulator.strategy import is_closed_out, lead, points_to_concede
from pi_companion.simulator.turn_script import THINK_SECONDS, TurnScript

MONEY_GAMES = 3
"""How many games are played when the match has no length."""
MAX_CUBE = 16
PASSING_LEAD = 0.2
REST_SECONDS = (2.5, 5.0)


class MatchScript:
    """The actions of a match, and its true record.

    In the record, player 0 is the person who has the light checkers in the first game. Each game says under `light`
    who has them then. With a length of 0 it is a session of money games, which allow beavers.
    """

    def __init__(
        self,
        seed: int,
        length: int,
        customs: Customs,
        max_turns: int | None = None,
        variant: Variant = Variant.BACKGAMMON,
    ) -> None:
        """With `max_turns`, the match breaks off after so many plays, and its last game has no winner."""
        self._length, self._customs, self._turns_left = length, customs, max_turns
        self._rng, self._opening = random.Random(f"match {seed}"), Position.opening(variant)
        start = TableState(self._opening, self._rng.choice(ORIENTATIONS), cube=self._centred_cube())
        self._table = TurnScript(start, customs, self._rng)
        self._light_player, self._score = 0, [0, 0]
        self._games: list[dict[str, Any]] = []
        self._entries: list[dict[str, Any]] = []
        self._cube, self._crawford = LyingCube(), False
        self._play_match()

    @property
    def actions(self) -> list[Action]:
        return self._table.actions

    @property
    def truth(self) -> dict[str, Any]:
        return {"length": self._length, "seconds": round(self._table.now, 1), "games": self._games}

    def _play_match(self) -> None:
        crawford_played = False
        while True:
            self._table.wait(REST_SECONDS)
            self._play_game()
            self._table.wait(REST_SECONDS)
            over = max(self._score) >= self._length if self._length else len(self._games) == MONEY_GAMES
            if over or self._turns_left == 0:
                return
            self._crawford = not crawford_played and self._length - 1 in self._score
            crawford_played |= self._crawford
            self._set_up_again()

    def _play_game(self) -> None:
        self._entries, self._cube = [], LyingCube()
        player, opening = self._table.opening_throw()
        self._take_turn(player, opening)
        while True:
            player = player.other
            position = seen_by_light(self._table.state.board, player)
            if position.points_lost:
                return self._end_game(player.other, position.points_lost, "played")
            if self._turns_left == 0:
                return self._end_game(None, 0, "unfinished")
            if is_closed_out(position):
                continue
            if (points := points_to_concede(position)) and self._rng.random() < self._customs.conceding:
                return self._end_game(player.other, points, "conceded")
            if self._doubles(player, position) and not self._offer_cube(player, position):
                return self._end_game(player, 1, "passed")
            self._take_turn(player)

    def _take_turn(self, player: Side, dice: Dice | None = None) -> None:
        turn = self._table.take_turn(player, dice)
        details = {"dice": list(turn.dice), "position": turn.result.id, "legal": turn.legal, "habits": [*turn.habits]}
        self._record("play", player, **details, seconds=round(turn.seconds, 1))
        if self._turns_left:
            self._turns_left -= 1

    def _doubles(self, player: Side, position: Position) -> bool:
        dead = 0 < self._length <= self._score[self._person(player)] + self._cube.value
        allowed = not (self._crawford or dead) and self._cube.owner is not player.other and self._cube.value < MAX_CUBE
        must_win_twice = self._cube.value == 1 and self._score[self._person(player.other)] == self._length - 1
        return (
            allowed
            and (must_win_twice or lead(position) > self._customs.doubling_lead)
            and self._chance(self._customs.doubling)
        )

    def _offer_cube(self, player: Side, position: Position) -> bool:
        """Double, and say whether the opponent plays on."""
        value = self._cube.value * 2
        self._put_cube("double", player, LyingCube(value, player.other, offered=True))
        self._table.wait((2.0, 7.0))
        if lead(position) + self._rng.gauss(0, 0.08) > PASSING_LEAD:
            self._record("pass", player.other)
            return False
        beavers = not self._length and self._chance(self._customs.beaver)
        self._cube = LyingCube(2 * value if beavers else value, player.other)
        if beavers:
            # The taker turns the cube again where the doubler can see it, and then keeps it.
            self._put_cube("take", player.other, replace(self._cube, offered=True))
            self._table.wait(THINK_SECONDS)
        self._put_cube("beaver" if beavers else "take", player.other, self._cube)
        self._table.wait()
        return True

    def _put_cube(self, kind: str, player: Side, cube: LyingCube) -> None:
        self._table.act(ActionKind.CUBE, player, replace(self._table.state, cube=cube))
        self._record(kind, player)

    def _end_game(self, winner: Side | None, multiple: int, ending: str) -> None:
        person, points = self._person(winner) if winner else None, multiple * self._cube.value
        if person is not None:
            self._score[person] += points
        game = {"winner": person, "points": points, "ending": ending, "crawford": self._crawford}
        self._games.append(game | {"light": self._light_player, "entries": self._entries})

    def _set_up_again(self) -> None:
        """Sweep the checkers into a heap, see to the cube, and set them up, perhaps the other way round."""
        table, rng = self._table, self._rng
        table.pick_up_all(rng.choice(list(Side)))
        cube = None if self._crawford else self._centred_cube()
        steps = rng.randint(3, 5)
        cube_step, board = rng.randrange(2 * steps), table.state.board
        order = rng.sample(range(1, BAR + 1), BAR)
        for step in range(2 * steps):
            if step == cube_step and cube != table.state.cube:
                table.act(ActionKind.CUBE, rng.choice(list(Side)), replace(table.state, cube=cube))
            orientation = table.state.orientation
            if step == steps:
                board, orientation = self._opening, self._next_orientation(orientation)
                order.sort(key=lambda point: (not board.mover[point], rng.random()))
            standing = order[: BAR * (steps - 1 - step) // steps] if step < steps else order[: step - steps + 1]
            standing = order if step == 2 * steps - 1 else standing
            part = Position(_only(board.mover, standing), _only(board.opponent, standing))
            state = replace(table.state, board=part, orientation=orientation, swept=step < 2 * steps - 1)
            table.act(ActionKind.SWEEP if step < steps else ActionKind.SET_UP, rng.choice(list(Side)), state)
            if self._chance(0.4):
                table.wait()

    def _next_orientation(self, old: Orientation) -> Orientation:
        swap, mirror = self._chance(self._customs.changing_colours), self._chance(self._customs.changing_direction)
        self._light_player ^= swap
        return Orientation(old.homes_on_right != mirror, old.light_home_at_bottom != swap)

    def _centred_cube(self) -> LyingCube | None:
        return LyingCube() if self._customs.cube_starts_in_view else None

    def _record(self, kind: str, player: Side, **details: object) -> None:
        entry = {"kind": kind, "player": self._person(player), "seconds": round(self._table.now, 1)}
        self._entries.append(entry | details)

    def _person(self, side: Side) -> int:
        return self._light_player ^ (side is Side.DARK)

    def _chance(self, chance: float) -> bool:
        return self._rng.random() < chance


def _only(counts: Counts, points: list[int]) -> Counts:
    """The checkers on these points, with all others counted as borne off."""
    kept = [count if point in points else 0 for point, count in enumerate(counts)]
    kept[OFF] = sum(counts) - sum(kept)
    return tuple(kept)

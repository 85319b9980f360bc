"""Follows the dice and the cube from one observation to the next, and lists each throw and each move of the cube.

These signs are the same for every hypothesis. Each hypothesis decides which of them counted.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from math import dist, log
from typing import TypeAlias

from pi_companion.board.cube import MIN_CUBE_CHANCE, SURE_CUBE_CHANCE, CubePlace, SeenCube
from pi_companion.board.observation import SAME_SPOT_CELLS, Checkers, Die, Observation
from pi_companion.rules.moves import ALL_ROLLS, Dice
from pi_companion.tracking.weights import Weights

SAME_TRAY_CELLS = 5.0
REMEMBERED_DICE = 12
REMEMBERED_THROWS = 8
MIN_FACE_CHANCE = 0.3
CUBE_MOVED_CELLS = 1.0
AWAY_THROWS = 2
"""A cube that was not seen during so many throws may have moved at any of them."""
SETTLED_CUBE_SECONDS = 1.0
"""A cube that lies in one place for less may have been on its way, or something else."""


@dataclass(slots=True, eq=False)
class LyingDie:
    """One die, for as long as it lies on one spot."""

    readings: list[Die]
    gone: bool = False

    @property
    def best(self) -> Die:
        return max(self.readings, key=lambda die: (die.clear, max(die.chances)))

    def face_costs(self, weights: Weights) -> list[float]:
        """The evidence against each face."""
        best = self.best
        values = {die.value for die in self.readings if die.clear}
        if values:
            return [0.0 if face in values else weights.misread_die for face in range(1, 7)]
        return [min(weights.unclear_face, log(max(best.chances) / (chance + 1e-9))) for chance in best.chances]


@dataclass(slots=True, eq=False)
class Throw:
    """Dice that came to lie on the table. With more than two, the roll is any two of them."""

    seconds: float
    checkers: Checkers
    """The board when they were first seen."""
    dice: list[LyingDie]
    stray: bool = False
    """They may have been pushed aside or put down, and not thrown."""
    stated: Dice | None = None
    """The players' word, which beats the camera's."""
    awaits_dice: bool = False
    """The players gave the roll, and its dice may yet be seen."""
    is_old: bool = False
    """The dice already lay there at an earlier look that did not read them."""
    lifted_on: Checkers | None = None
    """The board when they were first missed."""
    pushed_to: "Throw | None" = None
    """Dice with the same faces that appeared as these went."""
    is_cube_elsewhere: bool = False
    """The cube was in view as these came, or the table has one that does not look like a die."""

    @property
    def may_be_cube(self) -> bool:
        """Whether it is a lone die on the board, which may stand in for the cube although it looks like the others."""
        is_lone = len(self.dice) == 1 and self.dice[0].best.on_board and self.dice[0].best.clear
        return is_lone and not (self.stated or self.is_cube_elsewhere)

    @property
    def is_picked_up(self) -> bool:
        """Whether the dice were taken away after some checker had moved, and not merely pushed aside."""
        is_early = self.lifted_on is None or _is_unchanged(self.checkers, self.lifted_on)
        return self.is_gone and not is_early and (self.pushed_to is None or self.pushed_to.is_gone)

    @property
    def is_cocked(self) -> bool:
        """Whether a die is tipped, on a checker or not to be read at all."""
        return not self.stated and any(die.best.cocked or max(die.best.chances) < MIN_FACE_CHANCE for die in self.dice)

    @property
    def is_firm(self) -> bool:
        """Whether it looks like a roll that counts."""
        return bool(self.stated) or (len(self.dice) > 1 and not self.stray and not self.is_cocked)

    @property
    def is_gone(self) -> bool:
        return bool(self.dice) and all(die.gone for die in self.dice)

    @property
    def roll(self) -> Dice | None:
        """None unless it is clear."""
        if self.stated:
            return max(self.stated), min(self.stated)
        return self.seen_roll

    @property
    def seen_roll(self) -> Dice | None:
        faces = [{each.value for each in die.readings if each.clear} for die in self.dice]
        values = [value for face in faces for value in face]
        return (max(values), min(values)) if len(values) == len(list(filter(None, faces))) == 2 else None

    def roll_costs(self, weights: Weights) -> dict[Dice, float]:
        """The evidence against each roll that it may be."""
        if self.stated:
            return {(max(self.stated), min(self.stated)): 0.0}
        faces = [die.face_costs(weights) for die in self.dice] + [[0.0] * 6] * (len(self.dice) == 1)
        if self.roll:
            faces = [costs for costs, die in zip(faces, self.dice, strict=True) if die.best.clear]
        pairs = [pair for one, other in combinations(faces, 2) for pair in ((one, other), (other, one))]
        return {(high, low): min(one[high - 1] + other[low - 1] for one, other in pairs) for high, low in ALL_ROLLS}

    def cost_of_counting(self, weights: Weights) -> float:
        if self.stated:
            return 0.0
        return (
            weights.one_die * (len(self.dice) == 1)
            + weights.stray_throw * self.stray
            + weights.cocked_throw * self.is_cocked
        )


@dataclass(slots=True, eq=False)
class CubeMove:
    """The cube came to lie somewhere else."""

    seconds: float
    checkers: Checkers
    cube: SeenCube
    until: float
    """It lay there at least until this time."""
    origin: int = 0
    """The end that it lay at before."""
    was_away: bool = False
    """It had never been seen, or not for some turns."""

    @property
    def is_offer(self) -> bool:
        return self.cube.place is CubePlace.SURFACE

    def is_where(self, cube: SeenCube) -> bool:
        """Whether a cube lies in a place that means the same."""
        if cube.place is CubePlace.SURFACE:
            return self.is_offer and dist((cube.x, cube.y), (self.cube.x, self.cube.y)) < CUBE_MOVED_CELLS
        return not self.is_offer and cube.end == self.cube.end

    @property
    def firmness(self) -> float:
        """From 0 to 1."""
        return self.cube.chance * min(1, 0.3 + 0.7 * (self.until - self.seconds) / SETTLED_CUBE_SECONDS)


Sign: TypeAlias = Throw | CubeMove


@dataclass(slots=True)
class Signs:
    """The throws and cube moves of one table, numbered in the order in which they were first seen."""

    count: int = 0
    cube: CubeMove | None = None
    """The latest move of the cube."""
    throws: list[Throw] = field(default_factory=list)
    """The latest few, oldest first."""
    _signs: dict[int, Sign] = field(default_factory=dict)
    _dice: list[LyingDie] = field(default_factory=list)

    def __getitem__(self, number: int) -> Sign:
        return self._signs[number]

    def since(self, number: int) -> list[tuple[int, Sign]]:
        return [(each, self._signs[each]) for each in range(number, self.count) if each in self._signs]

    def throw(self, number: int | None) -> Throw | None:
        sign = None if number is None else self._signs.get(number)
        return sign if isinstance(sign, Throw) else None

    def number_of(self, throw: Throw) -> int:
        return next((number for number, sign in self._signs.items() if sign is throw), self.count - 1)

    def add_stated(self, observation: Observation) -> Throw:
        """A throw for a roll that the players give, and whose dice were not seen."""
        throw = Throw(observation.seconds, observation.checkers, [])
        self.add(throw)
        return throw

    def forget_before(self, number: int) -> None:
        self._signs = {each: sign for each, sign in self._signs.items() if each >= number}

    def add(self, sign: Sign) -> None:
        self._signs[self.count] = sign
        self.count += 1
        if isinstance(sign, Throw):
            self.throws = [*self.throws, sign][-REMEMBERED_THROWS:]

    def observe(self, observation: Observation) -> None:
        # A cube action comes before the throw that follows it.
        self._follow_cube(observation)
        if observation.earlier_dice is not None:
            first = self.count
            self._follow_dice(observation.earlier_dice, observation)
            for _, sign in self.since(first):
                if isinstance(sign, Throw):
                    sign.stray = sign.is_old = True
        if observation.dice is not None:
            lying = [throw for throw in self.throws if not throw.is_gone]
            self._follow_dice(observation.dice, observation)
            for throw in lying:
                throw.lifted_on = observation.checkers if throw.is_gone else None

    def _follow_cube(self, observation: Observation) -> None:
        cube, last = observation.cube, self.cube
        if cube is None or cube.chance < MIN_CUBE_CHANCE or self._is_thrown_die(cube):
            return
        # A cube that is put away between games may be offered on the very spot where it was last seen.
        was_away = last is None or sum(each.seconds > last.until for each in self.throws) >= AWAY_THROWS
        if last and last.is_where(cube) and not (last.is_offer and was_away):
            last.until = observation.seconds
            last.cube = max(last.cube, cube, key=lambda each: each.chance)
            return
        seconds = observation.seconds
        self.cube = CubeMove(seconds, observation.checkers, cube, seconds, last.cube.end if last else 0, was_away)
        self.add(self.cube)

    def _is_thrown_die(self, cube: SeenCube) -> bool:
        """In poor light, one die of a roll that still lies there may suddenly pass for the cube."""
        roll = self.throws[-1] if self.throws else None
        if roll is None or not roll.is_firm or roll.is_gone:
            return False
        return any(dist((die.best.x, die.best.y), (cube.x, cube.y)) < cube.size / 2 for die in roll.dice)

    def _follow_dice(self, dice: tuple[Die, ...], observation: Observation) -> None:
        known = {die: self._recognised(die) for die in dice}
        fresh = [LyingDie([die]) for die, lying in known.items() if lying is None and not die.hidden]
        # Dice that are hidden have been picked up, if new ones lie elsewhere and they never come back into view.
        missing = [
            lying
            for lying in self._dice
            if not lying.gone and all(each is not lying or die.hidden for die, each in known.items())
        ]
        for lying in self._dice:
            lying.gone = lying not in known.values()
        for die, recognised in known.items():
            if recognised and not die.hidden and die not in recognised.readings:
                recognised.readings.append(die)
        if len(fresh) == 1:
            self._one_die(fresh[0], missing, observation)
        elif fresh:
            self._throw(fresh, missing, observation)
        self._dice = sorted([*fresh, *self._dice], key=lambda lying: lying.gone)[:REMEMBERED_DICE]

    def _recognised(self, die: Die) -> LyingDie | None:
        """One that seemed gone may have been under a hand that went unnoticed, if no throw has come since."""
        for lying in self._dice:
            best = lying.best
            if lying.gone and best.clear and not (self.throws and lying in self.throws[-1].dice):
                continue
            same_face = die.value == best.value or not (die.clear and (best.clear or lying.gone))
            if same_face and die.distance(best) < SAME_SPOT_CELLS:
                return lying
        return None

    def _one_die(self, die: LyingDie, missing: list[LyingDie], observation: Observation) -> None:
        last = self.throws[-1] if self.throws else None
        lying = [each for each in last.dice if not each.gone] if last else []
        moved = [each for each in missing if each.gone and last and each in last.dice]
        if (
            last
            and len(moved) == len(lying) == 1
            and (moved[0].best.value == die.best.value or die.best.distance(moved[0].best) < SAME_SPOT_CELLS)
        ):
            # One die of the pair was nudged, or was read in another way.
            die.readings += [each for each in moved[0].readings if each.value != die.best.value and each.clear]
            last.dice[last.dice.index(moved[0])] = die
        elif last and len(last.dice) == len(lying) == 1 and lying[0].best.on_board == die.best.on_board:
            # The second die of an opening throw, or one that was hidden.
            last.dice.append(die)
            last.stray &= self._is_stray(die)
        else:
            throw, cube = Throw(observation.seconds, observation.checkers, [die], self._is_stray(die)), self.cube
            if cube and cube.cube.chance > SURE_CUBE_CHANCE:
                throw.is_cube_elsewhere = not cube.cube.pipped or cube.until == observation.seconds
            self.add(throw)

    def _throw(self, dice: list[LyingDie], missing: list[LyingDie], observation: Observation) -> None:
        for likelier in (
            [die for die in dice if not self._is_stray(die)],
            [die for die in dice if die.best.on_board],
            [die for die in dice if die.best.clear],
        ):
            dice = some if len(some := [die for die in dice if die in likelier]) > 1 else dice
        pushed = Counter(die.best.value for die in dice) <= Counter(die.best.value for die in missing if die.best.clear)
        last = self.throws[-1] if self.throws else None
        if last and last.awaits_dice and _is_unchanged(last.checkers, observation.checkers):
            last.dice, last.awaits_dice = dice, False
        else:
            throw = Throw(observation.seconds, observation.checkers, dice, pushed or all(map(self._is_stray, dice)))
            self.add(throw)
            if last and pushed:
                last.pushed_to = throw

    def _is_stray(self, die: LyingDie) -> bool:
        """Whether it lies off the board, at a table where nobody throws there."""
        usual = [each.best for throw in self.throws if len(throw.dice) > 1 for each in throw.dice]
        in_tray = sum(not each.on_board and each.distance(die.best) < SAME_TRAY_CELLS for each in usual)
        return not die.best.on_board and in_tray < len(usual) / 3


def _is_unchanged(before: Checkers, now: Checkers) -> bool:
    return bool((before.counts == now.counts)[~before.hidden & ~now.hidden].all())

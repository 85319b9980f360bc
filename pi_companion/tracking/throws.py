"""Follows dice from one view of the table to the next, and tells which of them were thrown."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations
from math import inf

from msgspec.structs import replace

from pi_companion.board.dice import DieObservation
from pi_companion.board.reading import Reading
from pi_companion.rules.moves import ALL_ROLLS, Dice

SAME_SPOT_CELLS = 0.2
SAME_TRAY_CELLS = 5.0
REMEMBERED_DICE = 16
REMEMBERED_THROWS = 6


UNSEEN = DieObservation(inf, inf, (1 / 6,) * 6, clear=False)


@lru_cache(32)
def _costs(sights: tuple[DieObservation, ...]) -> dict[Dice, float]:
    pairs = list(permutations(sights if len(sights) > 1 else (*sights, UNSEEN), 2))
    nats = {(high, low): min(one.cost(high) + other.cost(low) for one, other in pairs) for high, low in ALL_ROLLS}
    return {roll: each for roll, each in nats.items() if each < inf}


@dataclass(slots=True, eq=False)
class LyingDie:
    sight: DieObservation
    gone: bool = False
    disputed: bool = False
    """It has been read clearly in two ways."""


@dataclass(slots=True, eq=False)
class Throw:
    dice: list[LyingDie]
    """Usually two. With more, the roll is any two of them."""
    reading: Reading | None = None
    """The board when they were first seen."""
    pushed: bool = False
    """They show what other dice showed until now, so they may have been moved and not thrown."""
    stray: bool = False
    """They lie where nobody throws, so they may have been put down."""
    taken_early: bool = False
    """They were picked up before any checker moved, which ends no turn."""
    stated: Dice | None = None
    """The players' word, which beats the camera's."""

    @property
    def is_pair(self) -> bool:
        """Whether it looks like a roll."""
        return bool(self.stated) or (len(self.dice) > 1 and not self.stray)

    @property
    def is_firm(self) -> bool:
        return bool(self.stated) or (self.is_pair and not self.pushed)

    @property
    def is_gone(self) -> bool:
        return bool(self.dice) and all(die.gone for die in self.dice)

    @property
    def costs(self) -> dict[Dice, float]:
        """The rolls that it may be, with the evidence against each."""
        if self.stated:
            return {(max(self.stated), min(self.stated)): 0.0}
        return _costs(tuple(replace(die.sight, clear=False) if die.disputed else die.sight for die in self.dice))

    @property
    def roll(self) -> Dice | None:
        """None unless it is clear."""
        roll, *others = self.costs
        return None if others else roll


@dataclass(slots=True)
class DiceTrack:
    throws: list[Throw] = field(default_factory=list)
    """Those that no recorded turn has used, oldest first."""
    _known: list[LyingDie] | None = None
    _used: list[Throw] = field(default_factory=list)
    _markings: deque[DieObservation] = field(default_factory=lambda: deque(maxlen=REMEMBERED_DICE))
    """Hinges, screws and inlays pass for unclear dice in one view, and not in the next."""

    def see(self, sights: Sequence[DieObservation], reading: Reading) -> None:
        if self._known is None:
            self._known = [LyingDie(sight) for sight in sights if sight.clear]
            self._markings += (sight for sight in sights if not sight.clear)
            if lying := [die for die in self._known if die.sight.on_board]:
                self.throws.append(Throw(lying, reading, pushed=len(lying) > 1))
            return
        matches = [(self._recognised(sight), sight) for sight in sights if not self._is_marking(sight)]
        seen = [die for die, _ in matches if die]
        fresh = [LyingDie(sight) for die, sight in matches if die is None]
        back = [die for die in seen if die.gone and not any(die in throw.dice for throw in self.throws)]
        self._markings += (die.sight for die in back if not die.sight.clear)
        back = [die for die in back if die.sight.clear]
        missing = [die for die in self._known if die not in seen and not die.gone]
        for die, sight in matches:
            if die:
                die.gone, die.sight = False, sight if sight.clear or not die.sight.clear else die.sight
        for die in missing:
            # A hand may be over it, unless there are new dice that it could be one of.
            die.gone = not reading.hidden or len(fresh) > 1
        if len(fresh) == 1 and not back:
            fresh = self._one_die(fresh[0], missing, reading)
        elif len(fresh) + len(back) > 1:
            self._add(fresh if len(fresh) > 1 else fresh + back, missing + back * (not fresh), reading)
        present = fresh + seen
        self._known = (present + [die for die in self._known if die not in present])[:REMEMBERED_DICE]

    def use(self, throw: Throw | None) -> None:
        """A turn was played with this throw, so those before it are void."""
        if throw in self.throws:
            del self.throws[: self.throws.index(throw) + 1]
        self._used = [*self._used, throw or Throw([])][-REMEMBERED_THROWS:]

    @property
    def in_view(self) -> bool:
        """Whether these players throw where the camera sees it."""
        return bool(self.throws) or any(throw.dice for throw in self._used)

    def _is_marking(self, sight: DieObservation) -> bool:
        return not sight.clear and any(sight.distance(marking) < SAME_SPOT_CELLS for marking in self._markings)

    def _recognised(self, sight: DieObservation) -> LyingDie | None:
        for die in self._known or ():
            same_face = sight.value == die.sight.value or not (die.gone or (sight.clear and die.sight.clear))
            if same_face and sight.distance(die.sight) < SAME_SPOT_CELLS:
                return die
        return None

    def _one_die(self, die: LyingDie, missing: list[LyingDie], reading: Reading) -> list[LyingDie]:
        """Returns it, unless it is one that was known."""
        last = self.throws[-1] if self.throws else Throw([])
        lying = [each for each in last.dice if not each.gone and each.sight.on_board == die.sight.on_board]
        if len(missing) == 1:
            (old,) = missing
            misread = old in last.dice and die.sight.distance(old.sight) < SAME_SPOT_CELLS
            if misread or old.sight.value == die.sight.value:
                old.sight, old.gone, old.disputed = die.sight, False, old.disputed or misread
                return []
        if len(lying) == len(last.dice) == 1:
            # The second die of an opening throw, or one that was hidden.
            last.dice.append(die)
        elif len(lying) == 1:
            self.throws.append(Throw([*lying, die], reading))
        else:
            self.throws.append(Throw([die], reading, stray=self._is_stray(die)))
        return [die]

    def _add(self, dice: list[LyingDie], missing: list[LyingDie], reading: Reading) -> None:
        shown = Counter(die.sight.value for die in missing if die.sight.clear)
        pushed = Counter(die.sight.value for die in dice) <= shown
        # A die that stands in for the cube may have been turned since the last view.
        for likelier in (
            lambda die: not self._is_stray(die),
            lambda die: die.sight.on_board,
            lambda die: die.sight.clear,
        ):
            dice = some if len(some := list(filter(likelier, dice))) > 1 else dice
        self.throws.append(Throw(dice, reading, pushed, stray=all(map(self._is_stray, dice))))

    def _is_stray(self, die: LyingDie) -> bool:
        usual = [each.sight for throw in self._used for each in throw.dice]
        in_tray = any(not sight.on_board and sight.distance(die.sight) < SAME_TRAY_CELLS for sight in usual)
        return bool(usual) and not die.sight.on_board and not in_tray

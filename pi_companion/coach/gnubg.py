"""The strong evaluator: GNU Backgammon, with its own default settings."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from msgspec import structs

from pi_companion.coach.evaluator import Prospects
from pi_companion.coach.gnubg_child import GnubgChild
from pi_companion.coach.spot import Spot
from pi_companion.messages.advice import Engine, Option
from pi_companion.rules import Play
from pi_companion.rules.moves import Dice

FULL_PLIES = 2
MAX_LENGTH = 64
"""The longest match that it has a table for."""


@dataclass(frozen=True, slots=True)
class Gnubg:
    child: GnubgChild
    plies: int = FULL_PLIES

    @property
    def engine(self) -> Engine:
        return Engine.GNUBG

    def plays(self, spot: Spot, dice: Dice) -> list[Option]:
        """Only the likely plays are looked at in depth, and no other is rated above one of them."""
        options = [option for option, _ in self._rated(spot, dice)]
        equities = accumulate((option.equity for option in options), min)
        return [structs.replace(option, equity=equity) for option, equity in zip(options, equities, strict=True)]

    def weigh(self, spot: Spot, dice: Dice, play: Play) -> tuple[Option, float]:
        """The best play, and what `play` loses against it when both are looked at in full depth."""
        rated = self._rated(spot, dice)
        made = next((each for each in rated if each[0].play.result == play.result), None)
        if made is None or made is rated[0]:
            return rated[0][0], 0.0
        best, other = (
            option if plies == self.plies or option.play.result.points_lost else self._after(spot, option.play)
            for option, plies in (rated[0], made)
        )
        return best, max(0.0, best.equity - other.equity)

    def prospects(self, spot: Spot) -> Prospects:
        return Prospects(*self._ask(spot, None))

    def luck(self, spot: Spot, dice: Dice) -> float:
        """One ply's look ahead is the average, over the rolls, of the best play with none."""
        return replace(self, plies=0).plays(spot, dice)[0].equity - replace(self, plies=1).prospects(spot).no_double

    def _rated(self, spot: Spot, dice: Dice) -> list[tuple[Option, int]]:
        legal = {play.result: play for play in spot.position.legal_plays(dice)}
        found = self._ask(spot, dice)
        return [
            (Option(legal[spot.position.play(text).result], equity, wins), plies) for text, equity, wins, plies in found
        ] or [(self._after(spot, *legal.values()), self.plies)]

    def _after(self, spot: Spot, play: Play) -> Option:
        theirs = spot.after(play.result)
        prospects = self.prospects(theirs)
        equity = max(prospects.no_double, prospects.doubled) if theirs.may_double else prospects.no_double
        return Option(play, -equity, 1 - prospects.wins)

    def _ask(self, spot: Spot, dice: Dice | None) -> Any:
        if spot.length and spot.length > MAX_LENGTH:
            first, second = (max(0, MAX_LENGTH - spot.length + points) for points in spot.score)
            spot = replace(spot, length=MAX_LENGTH, score=(first, second))
        spot = replace(spot, cube=replace(spot.cube, value=min(spot.cube.value, MAX_LENGTH)))
        switch = "on" if spot.has_cube else "off"
        commands = [
            "set cube use on",
            f"set xgid {replace(spot, dice=None, doubled=False, beavers=False, has_cube=True).xgid}",
            f"set cube use {switch}",
            f"set evaluation chequerplay evaluation cubeful {switch}",
            f"set evaluation chequerplay evaluation plies {self.plies}",
        ]
        fields = {"position": spot.position.id, "dice": dice, "cubeful": int(spot.has_cube), "plies": self.plies}
        return self.child.ask({"commands": commands, "length": spot.length or 0} | fields)

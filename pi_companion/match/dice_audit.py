"""Checks a match's electronic dice after the fact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from pi_companion.match import fair_dice
from pi_companion.match.game import Game
from pi_companion.match.match import Match, SealedDice


class Finding(Enum):
    """What the check of one game's electronic dice showed. The value is the sentence that reports it."""

    VERIFIED = "the seed fits its hash, and every roll comes from the seed."
    SECRET = "the seed is not shown, so the rolls cannot be checked yet."
    WRONG_SEED = "THE SEED DOES NOT FIT THE HASH that was shown before the game."
    WRONG_ROLLS = "THE ROLLS ARE NOT those that the seed gives."

    @property
    def is_mismatch(self) -> bool:
        return self in (Finding.WRONG_SEED, Finding.WRONG_ROLLS)


@dataclass(frozen=True, slots=True)
class Audit:
    """The check of one game's electronic dice. Games are counted from 1."""

    game: int
    seals: tuple[SealedDice, ...]
    finding: Finding


def audit(match: Match) -> list[Audit]:
    """Check each game that had electronic dice."""
    by_game = {
        number: tuple(seal for seal in match.seals if seal.game == number) for number in range(1, len(match.games) + 1)
    }
    given = bool(match.start and match.start.dice)
    return [
        Audit(number, seals, _finding(match.games[number - 1], seals, first_roll_given=given and number == 1))
        for number, seals in by_game.items()
        if seals
    ]


def _finding(game: Game, seals: Sequence[SealedDice], *, first_roll_given: bool) -> Finding:
    for seal in seals:
        if seal.seed is None:
            return Finding.SECRET
        if fair_dice.seal(seal.seed) != seal.hash:
            return Finding.WRONG_SEED
        if any(fair_dice.derive(seal.seed, seal.phrases, number) != dice for number, dice in enumerate(seal.throws, 1)):
            return Finding.WRONG_ROLLS
    throws = [dice for seal in seals for dice in seal.throws]
    turns = game.turns[1:] if first_roll_given else game.turns
    played = [turn.rolls[0] for turn in turns]
    ties = next((index for index, (first, second) in enumerate(throws) if first != second), len(throws))
    fits = any(played == throws[skip : skip + len(played)] for skip in (0, ties))
    return Finding.VERIFIED if fits else Finding.WRONG_ROLLS


def chance_of_spread(counts: Sequence[int]) -> float:
    """How often fair dice give six faces at least this uneven: the chi-squared tail with five degrees of freedom."""
    expected = sum(counts) / 6
    spread = sum((count - expected) ** 2 / expected for count in counts)
    return math.erfc(math.sqrt(spread / 2)) + math.sqrt(2 * spread / math.pi) * math.exp(-spread / 2) * (1 + spread / 3)

"""How two simulated players behave at the table in a match with their own dice."""

import random
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Customs:
    """The habits of a pair of players. A number is a chance each turn, unless it says otherwise."""

    pace: float = 1.0
    """How many times as fast as usual they play."""
    one_pair: bool = True
    """Whether they share one pair of dice, which the mover leaves lying and the opponent picks up."""
    parks_dice: bool = False
    """Whether a player with a pair of their own lays it beside the board between turns."""
    cube_starts_in_view: bool = True
    dice_left_lying: float = 0.15
    quick_turn: float = 0.1
    """The hand reaches in straight after the throw, and the dice go straight after the last checker."""
    pause_between_moves: float = 0.15
    second_thoughts: float = 0.08
    hovering: float = 0.08
    holding: float = 0.06
    """A checker stays in the hand for some seconds before it is put down."""
    tidying: float = 0.05
    cocked_die: float = 0.02
    """A die lands cocked or on a checker, and both are thrown again."""
    dice_out_of_view: float = 0.003
    illegal_corrected: float = 0.01
    illegal_unnoticed: float = 0.003
    doubling: float = 0.3
    """The chance that a player who is well ahead doubles."""
    doubling_lead: float = 0.1
    """What counts as well ahead, as a share of their own pips."""
    beaver: float = 0.3
    """The chance of a beaver in place of a take, in a money game."""
    conceding: float = 0.3
    """The chance that a player gives up a hopeless race."""
    changing_colours: float = 0.1
    """The chance between two games."""
    changing_direction: float = 0.1
    """The chance between two games."""


def random_customs(seed: int) -> Customs:
    rng = random.Random(f"customs {seed}")
    return Customs(
        pace=rng.uniform(0.9, 1.6),
        one_pair=rng.random() < 0.5,
        parks_dice=rng.random() < 0.25,
        cube_starts_in_view=rng.random() < 0.8,
        dice_left_lying=rng.uniform(0, 0.3),
        quick_turn=rng.uniform(0, 0.25),
        pause_between_moves=rng.uniform(0.05, 0.25),
        second_thoughts=rng.uniform(0.02, 0.14),
        hovering=rng.uniform(0, 0.15),
        holding=rng.uniform(0, 0.12),
        doubling=rng.uniform(0.1, 0.5),
        conceding=rng.uniform(0, 0.6),
    )

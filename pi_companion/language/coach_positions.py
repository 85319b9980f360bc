"""The score and the cube of a position, for a reader who was not at the game."""

from pi_companion.language import _
from pi_companion.language.phrases import joined
from pi_companion.rules.situation import Situation


def score_and_cube(situation: Situation, on_roll: str, other: str, *, has_cube: bool) -> str:
    """`on_roll` and `other` are the players' names."""
    if situation.length:
        own, theirs = situation.score
        score = _("Match to {length}: {score}.", length=situation.length, score=f"{on_roll} {own}, {other} {theirs}")
    else:
        score = _("Money play.") if has_cube else _("A single game.")
    return joined(score, _cube(situation, on_roll, other) if has_cube else None)


def _cube(situation: Situation, on_roll: str, other: str) -> str:
    cube = situation.cube
    if situation.crawford:
        return _("Nobody may double in the Crawford game.")
    if cube.owner is None:
        return _("The cube is in the middle, at {value}.", value=cube.value)
    return _("{name} owns the cube, at {value}.", name=other if cube.owner else on_roll, value=cube.value)

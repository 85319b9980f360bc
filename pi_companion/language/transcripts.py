"""What is said of a transcribed match."""

from pi_companion.language import N_, _
from pi_companion.language.phrases import capital
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.cube import NoDouble
from pi_companion.rules.sides import Side

_NOT_NOW = N_("{name} may not double at this point.")
_IMPROPER_DOUBLES = {
    NoDouble.CRAWFORD: N_("{name} may not double, because the score makes this the Crawford game."),
    NoDouble.NOT_OWNER: N_("{name} may not double, because the opponent has the cube."),
    NoDouble.DEAD_CUBE: N_("{name} may not double, because the cube is dead."),
}


def improper_double(player: Side, fault: NoDouble, phrasing: Phrasing) -> str:
    return capital(_(_IMPROPER_DOUBLES.get(fault, _NOT_NOW), name=phrasing.who(player)))

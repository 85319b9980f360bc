"""Standard backgammon's checker play. Pure, and standard library only.

This package is pi-companion's public Python interface. Bad IDs, dice and notation raise `ValueError`.
"""

from pi_companion.rules.faults import Correction, Fault, Violation, find_violation
from pi_companion.rules.moves import BAR, OFF, Move
from pi_companion.rules.position import Play, Position

__all__ = ["BAR", "OFF", "Correction", "Fault", "Move", "Play", "Position", "Violation", "find_violation"]

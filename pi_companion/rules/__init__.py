"""Backgammon's checker play. Pure, and standard library only.

This package is part of pi-companion's public Python interface. Bad IDs, dice and notation raise `ValueError`.
"""

from pi_companion.rules.faults import Correction, Fault, Violation, find_violation
from pi_companion.rules.moves import BAR, OFF, Move
from pi_companion.rules.position import Play, Position
from pi_companion.rules.variants import Variant

__all__ = ["BAR", "OFF", "Correction", "Fault", "Move", "Play", "Position", "Variant", "Violation", "find_violation"]

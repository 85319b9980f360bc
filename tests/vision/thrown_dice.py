"""Simulated tables with dice on them, for the tests and the benchmark of the dice reader."""

import numpy as np

from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.board.geometry import Geometry


def table_with(dice, layout="classic", seed=8):
    table = SimulatedTable(load_layout(layout), seed)
    table.lying = dice
    return table


def view_of(table):
    """A picture, and the board's geometry as its corners give it."""
    picture, board = table.photograph(), table.renderer.look.board
    return picture, Geometry.guess(board.layout, table.renderer.view.project(board.corners), picture)


def part_hide(table, die, angle=0.0):
    """With the edge of a phone, over about a third of its top."""
    x, y = table.renderer.view.lift((die.x, die.y), die.size) + np.array([-np.sin(angle), np.cos(angle)]) * 0.67
    table.put_down(Cover("slab", x, y, angle, 1.2, Material((60, 50, 50))))

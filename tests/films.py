"""Simulated games on video, and how a transcription of one compares with the truth."""

from itertools import chain

from pi_companion.layout import load_layout
from pi_companion.simulator.film import Film, write_video
from pi_companion.simulator.looks import PICTURE_SIZE
from pi_companion.simulator.script import USUAL, Script
from pi_companion.simulator.table import SimulatedTable


def film(file, layout, seed, *, turns=(1000,), customs=USUAL, size=PICTURE_SIZE, rates=(8, 2), preset="ultrafast"):
    """One game for each number in `turns`, which cuts it short. Returns each game's (player, dice, Position ID)."""
    table = SimulatedTable(load_layout(layout), seed, size)
    script = Script(table, seed, customs)
    beats = chain.from_iterable(chain(script.set_up(), script.game(most_turns=most)) for most in turns)
    write_video(Film(table, seed).frames(beats, *rates), file, preset)
    return [[(turn.player, turn.dice, turn.result.id) for turn in game] for game in script.games]

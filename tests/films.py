"""Simulated games on video, and how a record of one compares with the truth."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import chain

from pi_companion.rules import Variant
from pi_companion.simulator.looks import PICTURE_SIZE
from pi_companion.simulator.script import USUAL, Script
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from tests.filming import Film, write_video


def film(
    file,
    layout,
    seed,
    *,
    turns=(1000,),
    customs=USUAL,
    size=PICTURE_SIZE,
    rates=(8, 2),
    preset="ultrafast",
    variant=Variant.BACKGAMMON,
):
    """One game for each number in `turns`, which cuts it short. Returns their truth."""
    table = SimulatedTable(load_layout(layout), seed, size)
    script = Script(table, seed, customs)
    beats = chain.from_iterable(chain(script.set_up(variant), script.game(most_turns=most)) for most in turns)
    write_video(Film(table, seed).frames(beats, *rates), file, preset)
    return truth_of(script)


def truth_of(script):
    return [[_line(turn.player, turn.dice, turn.result) for turn in game] for game in script.games]


def lines_of(game):
    return [_line(turn.player, turn.rolls[0], turn.play.result) for turn in game.turns]


def _line(player, dice, result):
    return f"{player} {max(dice)}{min(dice)} {result.id}"


def compare(truth, lines, flagged):
    """A turn is right if its player, roll and resulting position are. `flagged` holds indexes into `lines`.

    A true turn that the record lacks counts as flagged only if a turn next to the gap is. A turn that is made up counts
    as one more that is wrong.
    """
    tally = Counter(turns=len(truth), flagged=len(flagged), right=0, wrong_flagged=0, wrong_unflagged=0)
    for kind, first, end, start, stop in SequenceMatcher(None, truth, lines, autojunk=False).get_opcodes():
        if kind == "equal":
            tally["right"] += end - first
            continue
        marks = [index in flagged for index in range(start, stop)]
        marks += [bool(flagged & set(range(start - 1, stop + 1)))] * (end - first - len(marks))
        tally.update("wrong_flagged" if mark else "wrong_unflagged" for mark in marks)
    return tally


def reported(report):
    """The lines of all games that `transcribe --json` gave, and the indexes of those that it listed as in doubt."""
    doubts = {(doubt["game"], doubt["turn"]) for doubt in report["doubts"]}
    lines, flagged = [], set()
    for number, game in enumerate(report["games"], 1):
        for nth, turn in enumerate(game["entries"], 1):
            flagged |= {len(lines)} if (number, nth) in doubts else set()
            high, low = turn["rolls"][0]
            lines.append(f"{('light', 'dark')[turn['player']]} {high}{low} {turn['position']}")
    return lines, flagged

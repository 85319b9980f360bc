"""What must hold for any bytes that are given to one of our parsers. Anything that a target raises is a finding."""

import json
from contextlib import closing
from functools import cache
from pathlib import Path
from unittest import TestCase, mock

from pi_companion.coach.analysis.records import from_file
from pi_companion.coach.match_state import MatchState
from pi_companion.errors import InputError
from pi_companion.language.faults import broken_rule
from pi_companion.language.phrasing import Phrasing
from pi_companion.rules import Position, find_violation
from pi_companion.rules.moves import ALL_ROLLS
from pi_companion.rules.sides import Side
from pi_companion.rules.situation import Situation
from pi_companion.session.replay import Replay
from pi_companion.storage.match_files.mat_check import check_file
from pi_companion.storage.match_files.mat_writer import write_mat
from pi_companion.vision.checkers.detections import Scanner

POSITIONS = [
    Position.from_id(each) for each in ("4HPwATDgc/ABMA", "tAY8hQD4HDwAGg", "4AMAJk1uAAAAAA", "4AEAAgIAAAAAAA")
]
"""The opening, two on the bar among blots, a bear-off with contact, and a last checker."""
FINDINGS = Path(__file__).with_name("findings")
NO_PICTURES = FINDINGS / "no-pictures"


def mat(data):
    try:
        _, reports = check_file(Path("fuzzed.mat"), data)
    except InputError as error:
        assert " line " in str(error), error
        return
    for report in reports:
        assert report.winner in (None, 0, 1)
        for turn in report.illegal_plays:
            assert broken_rule(turn.violation, Side.LIGHT, Phrasing())
    assert len(from_file(Path("fuzzed.mat"), data).games) == len(reports)


def ids(data):
    text = data.decode(errors="surrogateescape")
    try:
        situation = Situation.from_id(text)
    except ValueError as error:
        assert type(error) is ValueError and str(error).endswith("."), error
        return
    assert Position.from_id(situation.position.id) == situation.position
    assert situation.position.legal_plays(situation.dice or (6, 5))
    assert MatchState.from_id(MatchState.from_id(text).xgid).position == situation.position


def notation(data):
    """The first two bytes choose the position and the roll."""
    first, second = data[:2].ljust(2)
    position, dice = POSITIONS[first % len(POSITIONS)], ALL_ROLLS[second % len(ALL_ROLLS)]
    try:
        play = position.play(data[2:].decode(errors="surrogateescape"), dice)
    except ValueError as error:
        assert type(error) is ValueError and str(error).endswith("."), error
        return
    assert play.result.shared_points or Position.from_id(play.result.id) == play.result
    is_legal = play.result in [each.result for each in position.allowed_plays(dice)]
    assert (find_violation(position, dice, play.result) is None) == is_legal
    if is_legal:
        assert position.play(str(play), dice).result == play.result


@mock.patch("pi_companion.session.session.Scanner", cache(Scanner))
def events(data):
    with TestCase().assertNoLogs(level="WARNING"), closing(Replay(NO_PICTURES)) as replay:
        for line in filter(bytes.strip, data.split(b"\n")):
            answer = json.loads(json.dumps(replay.answer(line), allow_nan=False))
            assert answer.keys() & {"status", "verdict", "error"}, answer
        if replay.session.status.match.games:
            write_mat(replay.session.status.match).encode()


TARGETS = {target.__name__: target for target in (mat, ids, notation, events)}

import json
from contextlib import ExitStack
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from calibration.training.__main__ import score
from pi_companion.board.layout import COLUMNS
from pi_companion.errors import InputError
from pi_companion.match.terms import Terms
from pi_companion.messages import announcements as say
from pi_companion.messages.status import Phase
from pi_companion.pictures import from_jpeg
from pi_companion.session import recent_turns
from pi_companion.session.dice_source import FairDice
from pi_companion.session.recent_turns import RecentTurns
from pi_companion.session.reporting import make_report
from pi_companion.session.session import Session
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.hands_free_players import HandsFreePlayers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.reports import Counts, load_report, save_report


class ReportedTable(ExitStack):
    def __init__(self, seed=3, **terms):
        super().__init__()
        self.table, self.recent, self.heard = SimulatedTable(load_layout("classic"), seed), RecentTurns(), []
        self.players = Players(self.table, seed)
        outputs, storage = [self.recent, self.players, self], Storage(recent=self.recent)
        session = Session(self.table.camera, dice=FairDice.seeded(seed), storage=storage, outputs=outputs)
        self.session = self.enter_context(session)
        session.start(Terms(**terms))
        session.finish()

    def show(self, messages, status):
        self.heard += messages

    def play_until(self, kind, turns):
        """Stops at the first such verdict after so many turns."""
        session = self.session
        session.set_up()
        session.finish()
        while not (len(session.status.game.turns) >= turns and any(isinstance(each, kind) for each in self.heard)):
            self.heard = []
            self.players.move_checkers(session.status)
            session.look() if session.status.phase is Phase.OBSTRUCTED else session.post(self._next_press())
            session.finish()
        return next(each for each in self.heard if isinstance(each, kind))

    def report(self):
        return make_report(self.recent.steps, self.session.board_hint, self.table.photograph)

    def _next_press(self):
        return self.players.next_press(self.session.status)


def replayed(command, report, folder):
    save_report(report, file := folder / "report.zip")
    return [json.loads(line) for line in command("replay", file).stdout.splitlines()][report.about.line - 1]


def test_a_report_from_the_middle_of_a_game_replays_to_the_same_verdict_and_is_scored(command, tmp_path):
    with ReportedTable(length=3) as reported:
        verdict = reported.play_until(say.IllegalPlay, turns=8)
        report, truth = reported.report(), reported.table.orientation.counts(reported.table.board)
        assert reported.session.status.match.open_seal.seed is None
    answer = replayed(command, report, tmp_path)
    assert (answer["verdict"], answer["fault"], report.about.reproduced) == ("illegal", verdict.violation.fault, True)
    assert sum(name.endswith(".jpg") for name in report.files) < 8
    assert {"opencv", "detector.onnx"} <= report.about.software.keys()
    assert json.loads(load_report(tmp_path / "report.zip").files["labels.json"]) == []

    def whole_boards_right(top, bottom):
        save_report(report.labelled(Counts(top, bottom, tuple(truth[-1].tolist()))), tmp_path / "report.zip")
        done = CliRunner().invoke(score, [str(tmp_path / "report.zip"), "--sheet", str(tmp_path / "sheet.jpg")])
        return json.loads(done.stdout)["whole"]

    signed = (truth[:-1, 0] - truth[:-1, 1]).tolist()
    assert whole_boards_right(signed[:COLUMNS], signed[COLUMNS:]) == 1
    assert whole_boards_right(signed[:COLUMNS], [0] * COLUMNS) == 0


def test_the_first_play_of_a_game_is_reported_with_nothing_but_the_board(command, tmp_path):
    with ReportedTable(own_dice=True) as reported:
        verdict = reported.play_until(say.LegalPlay, turns=1)
        report = reported.report()
    assert replayed(command, report, tmp_path)["position"] == verdict.play.result.id
    corners = np.array(report.about.corners)
    wide = (corners.mean(axis=0) + 1.6 * (corners - corners.mean(axis=0))).astype(np.int32)
    for picture in (from_jpeg(content) for name, content in report.files.items() if name.endswith(".jpg")):
        outside = cv2.fillConvexPoly(np.ones(picture.shape[:2], np.uint8), wide, 0) > 0
        assert outside.any()
        assert np.ptp(picture[outside], axis=0).max() <= 2


def test_old_pictures_are_forgotten_and_the_last_turn_still_replays(monkeypatch):
    monkeypatch.setattr(recent_turns, "MAX_BYTES", 1_500_000)
    with ReportedTable() as reported:
        reported.play_until(say.LegalPlay, turns=14)
        assert 2 < sum(bool(step.jpeg) for step in reported.recent.steps) < 12
        assert reported.report().about.reproduced


def test_a_hands_free_turn_replays_to_the_same_verdict():
    table, time, recent = SimulatedTable(load_layout("classic"), 4), Fingers(None, None), RecentTurns()
    players = HandsFreePlayers(table, 4, time.clock)
    with Session(table.camera, clock=time.clock, storage=Storage(recent=recent), outputs=[recent]) as session:
        session.start(Terms(hands_free=True))
        while len(session.status.game.turns) < 2:
            assert time.clock() < 150
            players.go_on(session.status)
            time.wait(0.25)
            session.tick()
            session.finish()
        assert make_report(recent.steps, session.board_hint, table.photograph).about.reproduced


def test_a_set_up_that_is_not_accepted_can_be_reported_too(command, tmp_path):
    with ReportedTable() as reported:
        reported.table.arrange(reported.table.board.play("13/7").result.turned)
        assert replayed(command, reported.report(), tmp_path)["status"] == "wrong_setup"


def test_before_any_verdict_there_is_nothing_to_report():
    with ReportedTable() as reported:
        reported.session.set_up()
        reported.session.finish()
        with pytest.raises(InputError, match="nothing to report"):
            reported.report()


def test_a_file_that_is_no_report_is_refused_and_writes_nothing_outside(command, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04 and no more")
    assert "damaged" in command.refusal("replay", tmp_path / "cut.zip")
    with ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("../events.jsonl", "")
        archive.writestr("report.json", "{}")
    assert "not a report" in command.refusal("replay", tmp_path / "other.zip")

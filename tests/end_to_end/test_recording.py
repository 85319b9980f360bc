import json
from contextlib import closing

from pi_companion.language.wording import sentence
from pi_companion.match.terms import Manner, Terms
from pi_companion.messages.announcements import Announcement
from pi_companion.session.replay import Replay
from pi_companion.session.simulated_match import play_headless
from pi_companion.session.storage import Storage
from pi_companion.storage.journal import Journal, journal_file
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import Recorder
from tests.end_to_end.kills import kill_and_resume

LATE_GAME = "XGID=-BBBC-C-B--A-----b-cbcbba-:0:0:1:00:1:0:0:3:10"


class Transcript(list):
    def show(self, messages, status):
        self.extend(sentence(each) for each in messages if isinstance(each, Announcement))


def test_a_killed_referee_resumes_with_nothing_lost():
    assert kill_and_resume(kills=3)["in mid-match"] == 2


def test_a_recording_replays_exactly(tmp_path):
    live, terms = Transcript(), Terms(start=LATE_GAME, clock=True, delay_seconds=1)
    _, match = play_headless(load_layout("classic"), 5, terms, [live], Storage(recorder=Recorder(tmp_path / "evening")))
    lines = (tmp_path / "evening/events.jsonl").read_bytes().splitlines()
    with closing(Replay(tmp_path / "evening")) as replay:
        answers = [replay.answer(line) for line in lines]
        assert replay.session.status.match == match
    said = " ".join(answer.get("message") or answer.get("error", "") for answer in answers)
    assert [each for each in live if each not in said] == []
    for seal in match.seals:
        assert [json.loads(line)["event"] for line in lines if seal.seed.encode() in line] == ["revealed"]


def test_a_silent_referee_keeps_the_pictures_of_marked_turns():
    journal_writer, terms = JournalWriter(journal_file()), Terms(manner=Manner.SILENT)
    players, match = play_headless(load_layout("classic"), 2, terms, storage=Storage(journal_writer))
    marked = [number for number, turn in enumerate(match.games[0].turns, 1) if turn.fault or turn.doubtful]
    with closing(Journal(journal_file())) as journal:
        assert [turn for _, _, turn in journal.pictured_turns(journal.match(1).key)] == marked
    assert marked
    assert players.tally.questions == 0


def test_a_game_with_the_players_own_dice_needs_no_roll_typed():
    players, match = play_headless(load_layout("joompex"), 3, Terms(own_dice=True))
    assert players.tally.wrong_records == players.tally.false_alarms == 0
    assert {turn.inferred for turn in match.games[0].turns} == {True, False}

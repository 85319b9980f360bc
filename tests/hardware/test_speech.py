import re
import shutil
import time
import wave
from contextlib import closing

import pytest

from pi_companion import language
from pi_companion.board.orientation import ORIENTATIONS, Orientation
from pi_companion.hardware.speaker import PROGRAM, STALE_SECONDS, Speaker
from pi_companion.language import wording
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.events import Gesture
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.storage.settings import Speech
from tests.referee.scripted_game import ScriptedGame, played_match

SPOKEN = Phrasing(spoken=True)


class Listener:
    """Stands where espeak-ng would. It notes each sentence, and then talks for as long as the file `busy` exists."""

    def __init__(self, folder, **speech):
        self.now, self._log, self.busy = 0, folder / "said", folder / "busy"
        self._log.touch()
        script = 'echo "$(cat)" >> "$0/said"; while [ -e "$0/busy" ]; do sleep 0.01; done'
        self.speaker = Speaker(Speech(**speech), ["sh", "-c", script, str(folder)], lambda: self.now)
        self.close = self.speaker.close

    def hears(self, table, messages):
        self.speaker.show(messages, table.referee.status)

    def until(self, words):
        for _ in range(6000):
            if words in (said := self._log.read_text()):
                return said.splitlines()
            time.sleep(0.01)
        pytest.fail(f"{words} was never said")


def test_a_play_is_said_as_a_person_would():
    position = Position.opening().play("24/18 13/11").result
    assert SPOKEN.play(position.play("13/7*/1"), Side.DARK) == "from 13 to 7 with a hit and to 1 with a hit"
    assert SPOKEN.play(position.play("13/8(2)"), Side.DARK) == "2 checkers from 13 to 8"
    assert SPOKEN.play(position.play("8/5 5/2 6/5"), Side.DARK) == "from 8 to 2 and from 6 to 5"
    assert (SPOKEN.roll((1, 3)), SPOKEN.roll((6, 6))) == ("3 and 1", "double sixes")


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_places_by_sight_are_where_each_player_sees_them(orientation):
    ordinals = ["first", "second", "third", "fourth", "fifth", "sixth"]
    for side, places in zip(Side, orientation.places(), strict=True):
        sits_at_bottom = places[0] >= 12
        for point, place in enumerate(places[:24], 1):
            row, nth, end = re.fullmatch(
                r"(.*), (\w+) from the (\w+)", Phrasing(True, orientation).point(point, side)
            ).groups()
            from_left = ordinals.index(nth) if end == "left" else 11 - ordinals.index(nth)
            assert place % 12 == (from_left if sits_at_bottom else 11 - from_left)
            assert (row == "your side") == ((place >= 12) == sits_at_bottom)


@pytest.mark.parametrize("code", language.LANGUAGES)
def test_nothing_is_said_as_notation(code):
    language.choose(code)
    turns = [turn for game in played_match(3, mishaps=0.1).match.games for turn in game.turns]
    for phrasing in (SPOKEN, Phrasing(True, Orientation())):
        for turn in turns:
            news = (
                say.Rolled(turn.player, turn.rolls[0], True),
                say.LegalPlay(turn.player, turn.play, inferred=turn.rolls),
            )
            assert not re.search(r"[/*({]|\d-\d", " ".join(wording.sentence(each, phrasing) for each in news))


def test_what_is_stale_is_dropped_and_a_play_is_not(tmp_path):
    with closing(Listener(tmp_path)) as listener:
        table = ScriptedGame((3, 1), (6, 5), (2, 2))
        listener.hears(table, table.begin()[-1:])
        listener.until("Light rolls 3 and 1.")
        listener.busy.touch()
        listener.hears(table, table.play("8/5 6/5"))
        listener.until("Light plays")
        listener.hears(table, table.roll())
        listener.hears(table, table.play("24/13"))
        listener.hears(table, table.roll())
        listener.busy.unlink()
        assert listener.until("twos")[1:] == [
            "Light plays from 8 to 5 and from 6 to 5.",
            "Dark plays from 24 to 13.",
            "Light rolls double twos.",
        ]


def test_a_fault_is_cut_short_once_it_is_mended_and_old_news_is_skipped(tmp_path):
    with closing(Listener(tmp_path)) as listener:
        table = ScriptedGame((3, 1), (6, 5))
        table.begin()
        listener.busy.touch()
        listener.hears(table, table.play("8/2"))
        listener.until("Illegal.")
        listener.hears(table, [*table.play("8/5 6/5"), say.Seated("Old")])
        listener.until("Light plays")
        listener.now = STALE_SECONDS + 1
        listener.hears(table, table.roll())
        listener.busy.unlink()
        assert "Old plays light." not in listener.until("Dark rolls")


@pytest.mark.parametrize(("detail", "count"), [("brief", 1), ("normal", 2), ("full", 2)])
def test_the_level_of_detail(tmp_path, detail, count):
    with closing(Listener(tmp_path, detail=detail)) as listener:
        table = ScriptedGame((3, 1))
        table.begin()
        listener.hears(table, table.play("8/5 6/5") + table.press(Seat.A, Gesture.SIDE_TAP))
        said = listener.until("Seat A, 0, Seat B, 0")
        assert (len(said), "2 on the 20-point" in said[-1]) == (count, detail == "full")


@pytest.mark.skipif(not shutil.which(PROGRAM), reason="espeak-ng is not installed")
@pytest.mark.parametrize("code", language.LANGUAGES)
def test_espeak_makes_sound_at_the_volume_that_is_set(tmp_path, code):
    def loudness(volume):
        file = tmp_path / f"{volume}.wav"
        script = f'{PROGRAM} -w "$0.part" "$@" && mv "$0.part" "$0"'
        with closing(Speaker(Speech(volume=volume), ["sh", "-c", script, str(file)])) as speaker:
            speaker.show([say.MatchWon(Seat.A, "-q $(x) [[Őrs")], ScriptedGame().referee.status)
            for _ in range(6000):
                if not file.exists():
                    time.sleep(0.01)
        with wave.open(str(file)) as sound:
            return max(memoryview(sound.readframes(10**6)).cast("h"))

    language.choose(code)
    assert 0 < 2 * loudness(20) < loudness(100)

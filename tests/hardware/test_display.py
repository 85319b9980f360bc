from contextlib import closing
from itertools import product
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from luma.core.device import dummy
from luma.oled.device import ssd1306
from msgspec.structs import replace

from pi_companion import language
from pi_companion.hardware import frames
from pi_companion.hardware.display import PAGE_SECONDS, PAIRING_SECONDS, SLEEP_SECONDS, Display
from pi_companion.language import wording
from pi_companion.match.facts import ClocksRead
from pi_companion.match.game import Game
from pi_companion.match.match import Match
from pi_companion.match.terms import Level, Terms
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.status import Phase
from pi_companion.referee.referee import Referee
from pi_companion.rules.scoring import Cube
from pi_companion.rules.sides import Side
from tests.hardware import read_display
from tests.hardware.waiting import eventually

WAITING = Referee().status


def moving(dice):
    match = Match(Terms(length=7, clock=True, names=("Győző", "Bob"), coaching=(Level.OFF, Level.HINTS)))
    game, clocks = Game(dice=dice, cube=Cube(4, 1)), ClocksRead((754_900, 61_000), 9_500)
    return replace(WAITING, phase=Phase.MOVING, match=match, game=game, clocks=clocks)


class Bench:
    def __init__(self, screen):
        self.screen, self.now = screen, 0.0
        self.display = Display(screen, lambda: self.now)

    def after(self, seconds=0):
        self.now += seconds
        self.display.refresh()
        return self.screen.image


@pytest.fixture
def bench():
    bench = Bench(dummy(mode="1"))
    with closing(bench.display):
        yield bench


def test_every_roll_is_shown_as_pips_alone_and_under_words():
    for dice, lines in product(product(range(1, 7), repeat=2), ([], ["gy" * 10] * 4)):
        assert read_display.dice(frames.game(moving(dice), lines)) == dice


def test_score_cube_and_clocks_are_always_there(bench):
    bench.display.show([say.Rolled(Side.LIGHT, (3, 1), True)], moving((3, 1)))
    assert eventually(lambda: bench.screen.image and read_display.dice(bench.screen.image) == (3, 1))
    image = bench.screen.image
    assert (read_display.corners(image), read_display.cube(image)) == (("Győz 0/7", "Bob*0/7"), "4")
    assert read_display.corners(image, frames.FOOT_TOP + 1) == ("12:34+9", "1:01")


def test_a_message_during_a_turn_gives_way_to_the_dice(bench):
    bench.display.show([say.Unchanged(Side.LIGHT, (3, 1))], moving((3, 1)))
    assert read_display.text(bench.after()) == "Nothing has moved. Győző has 3-1 to play."
    assert bench.after(PAGE_SECONDS) == frames.game(moving((3, 1)), [])


def test_the_play_that_the_pi_asks_for_stays(bench):
    play = WAITING.game.position.play("8/5 6/5")
    bench.display.show([say.Rolled(Side.LIGHT, (3, 1), True), advice.PiPlay(Side.LIGHT, play)], moving((3, 1)))
    first = bench.after()
    assert (bool(read_display.text(first)), read_display.dice(first)) == (True, (3, 1))
    assert bench.after(6 * PAGE_SECONDS) == first


@pytest.mark.parametrize("code", language.LANGUAGES)
def test_a_long_message_is_paged_whole_and_over_again(bench, code):
    language.choose(code)
    messages = [notices.SetUpProblem(True, misplaced=(notices.Misplacement(3, (1, 0), (0, 2)),) * 2)]
    bench.display.show(messages, WAITING)
    count = len(frames.pages(wording.sentence(*messages)))
    pages = [read_display.text(bench.after(PAGE_SECONDS * bool(number))) for number in range(count + 1)]
    assert count > 1
    assert (" ".join(pages[:-1]), pages[-1]) == (wording.sentence(*messages), pages[0])


def test_notices_stand_before_what_the_referee_said_until_it_says_more(bench):
    bench.display.show([say.Paused()], WAITING)
    bench.display.show([notices.CameraTrouble("It is gone.")], WAITING)
    assert read_display.text(bench.after()).startswith("It is gone. Paused.")
    bench.display.show([say.Obstructed()], WAITING)
    assert read_display.text(bench.after()).startswith("It is gone.")
    bench.display.show([say.Paused()], moving(None))
    assert read_display.text(bench.after()) == wording.sentence(say.Paused())


def test_aiming_advice_and_a_bad_settings_file_outlast_the_news_of_the_set_up(bench):
    news = [notices.DeviceNews("Bad file.", False), notices.SetUpProblem(False), notices.CameraAdvice("Add a lamp.")]
    for message in (*news, say.GameReady(), say.DiceSealed("f00d")):
        bench.display.show([message], WAITING)
    assert read_display.text(bench.after()).startswith("Bad file. Add a lamp. The board is set up.")


@pytest.mark.parametrize(("host", "fits"), [("raspberrypi", True), ("the-backgammon-table", False)])
def test_the_pairing_code_scans_while_pairing_is_open(bench, host, fits):
    address = f"http://{host}.local"
    link = f"{address}/#Zq3-vT8_kLm0PxYw5RbN2g"

    def scanned(image):
        pixels = np.pad(np.array(image.convert("L").resize((512, 256))), 40)
        return cv2.QRCodeDetector().detectAndDecode(pixels)[0]

    bench.display.show([notices.PairingOpen(address, link)], WAITING)
    bench.display.show([notices.SetUpProblem(board_found=False)], WAITING)
    assert scanned(bench.after()) == (link if fits else address)
    assert scanned(bench.after(PAIRING_SECONDS)) == ""


def test_it_sleeps_when_left_alone_and_any_press_wakes_it(bench):
    bench.display.show([say.Paused()], WAITING)
    assert bench.after(SLEEP_SECONDS + 1).getbbox() is None
    bench.display.show([], WAITING)
    assert read_display.text(bench.after()).startswith("Paused.")


def test_the_real_driver_gets_the_picture_once_a_loose_wire_is_back():
    wire = Mock()
    with closing(Display(ssd1306(wire))) as display:
        wire.data.side_effect = OSError
        display.show([say.Paused()], WAITING)
        display.refresh()
        sent = []
        wire.data.side_effect = sent.append
        display.refresh()
    assert [(len(frame), any(frame)) for frame in sent] == [(1024, True)]

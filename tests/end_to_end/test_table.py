"""Scenes at the table: real pixels in, mock pins out."""

import os
from contextlib import closing

import numpy as np
import pytest

from pi_companion.board.layout import COLUMNS, column_x
from pi_companion.board.observation import Difference
from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.panel import Panel, mock_pins
from pi_companion.hardware.signals import Rhythm
from pi_companion.language.set_up import SAY_IT_IS_RIGHT, TAKEN_ON_TRUST
from pi_companion.language.wording import sentence
from pi_companion.match.terms import Seat, Terms
from pi_companion.messages import announcements as say
from pi_companion.messages import notices
from pi_companion.messages.events import Answer, Edit, Enter, Gesture, Press, Sealed, Thrown, Undo
from pi_companion.messages.requests import Throw
from pi_companion.messages.status import Phase
from pi_companion.rules import Fault, Position
from pi_companion.rules.sides import Side
from pi_companion.session.session import Session
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.materials import Material
from pi_companion.simulator.drawing.objects import Cover
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Pins
from tests.rules.positions import ON_THE_BAR, position


class BrokenOutput:
    def show(self, messages, status):
        raise OSError(os.strerror(5))


class Table:
    """Seat A plays light. After `set_up`, light is on roll."""

    def __init__(self, layout):
        self.board, factory = SimulatedTable(load_layout(layout), seed=11), mock_pins()
        self.camera, self.heard, self.rolls = self.board.camera, [], []
        self.fingers = Fingers(Pins(), factory)
        self.panel = Panel(Pins(), factory, self.fingers.clock)
        self.session = Session(
            self.camera, clock=self.fingers.clock, dice=self, outputs=[BrokenOutput(), self.panel, self]
        )
        self.panel.on_press = self.session.post

    def answer(self, request):
        return Thrown(self.rolls.pop(0)) if isinstance(request, Throw) else Sealed("loaded")

    def show(self, messages, status):
        self.heard += messages

    @property
    def lit(self):
        return set(self.panel.rhythms)

    def set_up(self, board, roll):
        self.rolls = [(1, 2), roll]
        self.session.start(Terms(length=7))
        self.press(Seat.A)
        self.board.arrange(board)
        self.session.post(Enter(board.id, force=True))
        self.press(Seat.A)

    def wait(self):
        self.session.finish()
        self.fingers.wait()
        self.session.tick()
        self.session.finish()

    def press(self, seat, gesture=Gesture.MAIN_TAP):
        self.wait()
        self.fingers.press(Press(seat, gesture))
        self.session.finish()

    def send(self, event):
        self.session.post(event)
        self.session.finish()
        return self.heard[-1]

    def move(self, text):
        self.board.arrange(self.session.status.game.position.play(text).result.turned)

    def verdict(self):
        self.press(Seat.A)
        return self.heard[-1]


@pytest.fixture(params=["classic", "joompex"])
def table(request):
    table = Table(request.param)
    with closing(table.panel), closing(table.session):
        yield table


def test_moving_another_checker_while_on_the_bar_lights_red(table):
    table.set_up(ON_THE_BAR, roll=(6, 3))
    table.move("13/7 13/10")
    assert table.verdict().violation.fault is Fault.BAR_FIRST
    assert table.lit == {"red", "turn_a"}
    table.move("bar/22 13/7")
    assert str(table.verdict().play) == "bar/22 13/7"
    assert table.lit == {"green", "turn_b"}


def test_a_hit_checker_left_on_its_point_is_caught(table):
    table.set_up(position({13: 5, 8: 5, 6: 5}, {20: 1, 13: 5, 8: 4, 6: 5}), roll=(3, 1))
    table.board.arrange(position({13: 5, 8: 4, 6: 4, 5: 2}, {20: 1, 13: 5, 8: 4, 6: 5}))
    assert table.verdict().violation.fault is Fault.HIT_NOT_ON_BAR


def test_tidying_a_nudge_and_a_new_lamp_are_not_a_move(table):
    table.set_up(Position.opening(), roll=(6, 1))
    table.board.tidy()
    table.board.nudge(cells=1.2)
    table.board.change_light()
    verdict = table.verdict()
    if isinstance(verdict, say.Question) and table.board.renderer.look.board.layout.is_grid:
        # With nothing left to compare with, a thick piece's side can pass for a sixth on the 6-point.
        assert verdict.candidates[0].result == Position.opening().turned
        return
    assert verdict == say.Unchanged(Side.LIGHT, (6, 1))
    table.move("13/7 8/7")
    assert str(table.verdict().play) == "13/7 8/7"


@pytest.mark.parametrize("cover", ["hand", "cup"])
def test_the_referee_waits_for_a_clear_view(table, cover):
    table.set_up(Position.opening(), roll=(6, 1))
    table.move("13/7 8/7")
    place = table.board.orientation.place(7)
    if cover == "hand":
        table.board.rest_hand(place)
    else:
        x, y = (place % 12 - 5.5) * 1.1, 4.2 if place >= 12 else -4.2
        table.board.put_down(Cover("cup", x, y, 1.0, 2.2, Material((40, 60, 110)), Material((30, 30, 30))))
    assert table.verdict() == say.Obstructed()
    assert table.lit == {"amber", "turn_a"}
    table.board.clear_view()
    table.wait()
    assert str(table.heard[-1].play) == "13/7 8/7"


def test_a_pile_is_counted_on_the_way_up_and_down(table):
    table.set_up(position({9: 4, 6: 5, 5: 2}, {6: 5, 5: 5, 4: 5}), roll=(3, 3))
    table.move("9/6(4)")
    assert str(table.verdict().play) == "9/6(4)"
    table.rolls = [(2, 1), (6, 6)]
    table.press(Seat.B)
    table.board.arrange(table.session.status.game.position.play("6/3").result)
    table.press(Seat.B)
    table.press(Seat.A)
    table.move("6/off(4)")
    # Where one is laid neatly on another beside the board, too few show, and the players are asked.
    verdict = table.verdict()
    assert str((verdict.candidates[0] if isinstance(verdict, say.Question) else verdict).play) == "6/off(4)"


@pytest.mark.parametrize(("cells", "kind"), [(0.35, say.LegalPlay), (0.65, say.Question), (1, say.IllegalPlay)])
def test_a_checker_astride_two_points_is_a_question_and_no_accusation(table, cells, kind):
    table.set_up(Position.opening(), roll=(6, 3))
    table.move("13/4")
    place = table.board.orientation.place
    table.board.push(place(4), cells * (place(3) - place(4)))
    assert isinstance(table.verdict(), kind)


def test_undo_restores_the_picture_that_plays_are_compared_with(table):
    table.set_up(Position.opening(), roll=(3, 1))
    table.move("8/5 6/5")
    table.verdict()
    table.press(Seat.A, Gesture.SIDE_HOLD)
    table.move("24/20")
    assert str(table.verdict().play) == "24/20"


ONE_SHORT = position({24: 2, 13: 4, 10: 1, 8: 3, 6: 5}, {24: 2, 13: 5, 8: 3, 6: 5})
"""The opening position, but for a light checker on the 10-point."""
NOT_MOVED = say.BoardDiffers((Difference(Side.LIGHT, 13, 5, 4), Difference(Side.LIGHT, 10, 0, 1)))


def test_an_edit_that_the_board_does_not_show_is_named_and_no_play_goes_green_on_it(table):
    table.set_up(Position.opening(), roll=(3, 1))
    assert table.send(Edit(ONE_SHORT.id, Side.LIGHT)) == NOT_MOVED
    assert "light has 5 on the 13-point, not 4; light has 0 on the 10-point, not 1" in sentence(NOT_MOVED)
    assert (table.session.status.game.position, table.lit) == (ONE_SHORT, {"amber", "turn_a"})
    table.board.arrange(Position.opening().play("24/20").result.turned)
    assert isinstance(table.verdict(), say.Question)


def test_play_goes_on_once_the_board_is_put_as_it_was_edited(table):
    table.set_up(Position.opening(), roll=(3, 1))
    table.send(Edit(ONE_SHORT.id, Side.LIGHT))
    table.move("24/20")
    assert str(table.verdict().play) == "24/20"


def test_an_edit_that_the_board_shows_brings_no_warning(table):
    table.set_up(Position.opening(), roll=(3, 1))
    table.board.arrange(ONE_SHORT)
    assert table.send(Edit(ONE_SHORT.id, Side.LIGHT)) == say.Edited(Side.LIGHT)


def test_players_who_hold_to_an_entry_have_the_last_word(table):
    table.set_up(Position.opening(), roll=(2, 1))
    assert table.send(Enter(play="13/10")) == NOT_MOVED
    table.rolls, seen = [(6, 5), (3, 1)], Position.opening().play("24/13").result
    table.press(Seat.B)
    table.board.arrange(seen)
    table.press(Seat.B)
    assert str(table.heard[-1].candidates[1].play) == "24/13"
    assert table.send(Answer(True, candidate=1)) == NOT_MOVED
    table.press(Seat.A)
    table.board.arrange(seen.play("24/20").result.turned)
    assert str(table.verdict().play) == "24/20"


def test_after_an_undo_the_camera_speaks_only_if_the_way_back_does_not_fit_the_board(table):
    table.set_up(ONE_SHORT, roll=(3, 1))
    table.move("24/20")
    table.verdict()
    assert isinstance(table.send(Undo()), say.Undone)
    table.move("24/20")
    table.verdict()
    table.board.arrange(Position.opening())
    assert table.send(Undo()) == NOT_MOVED


@pytest.mark.parametrize("start", [Position.opening(), position({6: 3, 5: 2}, {3: 2, 2: 1})], ids=["first", "last"])
def test_a_half_turn_in_mid_game_is_followed(table, start):
    table.set_up(start, roll=(3, 1))
    upright = table.camera.capture
    table.camera.capture = lambda: upright()[::-1, ::-1].copy()
    table.move("6/1")
    assert table.verdict().violation.fault is not Fault.OPPONENT_MOVED
    table.move("6/2")
    assert str(table.verdict().play) == "6/2"
    table.rolls, table.camera.capture = [(2, 1)], upright
    table.press(Seat.B)
    play = table.session.status.game.position.legal_plays((2, 1))[0]
    table.board.arrange(play.result)
    table.press(Seat.B)
    assert table.heard[-1] == say.LegalPlay(Side.DARK, play)


def test_a_dead_or_dark_camera_is_no_verdict_and_play_goes_on_by_hand(table):
    def dead():
        raise CameraError("Unplugged.")

    table.set_up(Position.opening(), roll=(3, 1))
    table.camera.capture = lambda: np.zeros((720, 960, 3), np.uint8)
    assert table.verdict() == say.Obstructed()
    table.camera.capture = dead
    table.wait()
    table.wait()
    assert table.heard.count(notices.CameraTrouble("Unplugged.")) == 1
    table.session.post(Enter(play="8/5 6/5"))
    table.wait()
    assert table.session.status.phase is Phase.BEFORE_ROLL


def test_a_game_starts_by_itself_once_the_set_up_is_right(table):
    table.board.arrange(ON_THE_BAR)
    table.session.start(Terms())
    table.wait()
    assert table.lit == {"amber", "red"}
    table.board.arrange(Position.opening())
    table.wait()
    assert say.GameReady() in table.heard


def test_the_cube_has_its_own_light(table):
    table.set_up(Position.opening(), roll=(3, 1))
    table.move("8/5 6/5")
    table.verdict()
    table.press(Seat.B, Gesture.SIDE_HOLD)
    assert table.panel.rhythms["cube"] is Rhythm.FAST
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert (table.panel.rhythms["cube"], table.session.status.game.cube.value) == (Rhythm.STEADY, 2)


@pytest.mark.parametrize("table", ["classic"], indirect=True)
def test_the_players_word_for_a_refused_set_up_starts_a_game_that_the_camera_follows(table):
    """A checker painted on an empty point stands for an ornament that passes for one."""
    renderer = table.board.renderer
    x = column_x(table.board.orientation.place(10) % COLUMNS, renderer.look.board.bar_width)
    y = (renderer.look.board.height / 2 - 0.5) * (1 if table.board.orientation.place(10) >= COLUMNS else -1)
    renderer.painters[1].paint(renderer.empty, Piece(1, x, y), renderer.view, renderer.light)
    table.rolls = [(3, 1)]
    table.session.start(Terms(length=7))
    table.wait()
    assert table.session.status.phase is Phase.SETTING_UP
    assert notices.CameraAdvice(SAY_IT_IS_RIGHT) in table.heard
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert notices.CameraAdvice(TAKEN_ON_TRUST) in table.heard
    table.press(Seat.A)
    table.move("8/5 6/5")
    assert str(table.verdict().play) == "8/5 6/5"

"""Turns, questions, manners and the ways back."""

import pytest

from pi_companion.match.game import Rewind
from pi_companion.match.terms import Manner, Seat
from pi_companion.messages import announcements as say
from pi_companion.messages import requests
from pi_companion.messages.announcements import Reason
from pi_companion.messages.events import BoardSetUp, Done, Double, Edit, Enter, Gesture, Resume, Roll, Seen, Undo
from pi_companion.messages.status import Phase
from pi_companion.rules import Correction, Fault, Position
from pi_companion.rules.sides import Side
from tests.referee.scripted_game import ScriptedGame
from tests.rules.positions import ON_THE_BAR, position
from tests.tracking.observations import observation_of

OPENING = Position.opening()
SPLIT = {24: {1: 0, 2: 0}, 23: {0: 0, 1: 0}, 6: {4: 0, 5: 0.5}, 5: {1: 0, 2: 0}}


def opened(*rolls, **terms):
    """Seat A plays light, and has 3-1 to play."""
    table = ScriptedGame((3, 1), *rolls, **terms)
    table.begin()
    return table


def reason(heard):
    (refusal,) = heard
    return refusal.reason


def test_a_tie_is_thrown_again_and_the_higher_die_starts():
    table = ScriptedGame((4, 4), (2, 5))
    heard = table.begin(light=Seat.B)
    assert heard[-3:] == [say.OpeningThrow(4, 4), say.OpeningThrow(2, 5), say.Rolled(Side.DARK, (2, 5), can_move=True)]
    assert table.referee.status.active_seat is Seat.A


def test_the_waiting_players_buttons_do_nothing():
    table = opened()
    before = table.referee.status
    assert [table.press(Seat.B, gesture) for gesture in list(Gesture)[:4]] == [[]] * 4
    assert table.referee.status == before


def test_nobody_can_choose_electronic_dice():
    assert reason(opened().send(Roll(Side.LIGHT, (6, 5)))) is Reason.ELECTRONIC_DICE


def test_going_back_past_a_roll_needs_both_keeps_the_rolls_and_bars_doubling():
    table = opened((2, 1), length=7)
    table.play("8/5 6/5")
    table.roll()
    assert table.press(Seat.B, Gesture.SIDE_HOLD) == [say.ConsentRequest(Side.LIGHT, is_undo=True)]
    assert table.press(Seat.B, Gesture.MAIN_HOLD) == []
    (undone,) = table.press(Seat.A, Gesture.MAIN_HOLD)
    assert set(undone.way_back) == {Correction(True, 5, 8), Correction(True, 5, 6)}
    assert (table.game.position, table.game.dice, table.game.entries) == (OPENING, (3, 1), (Rewind(),))
    table.play("24/20")
    assert reason(table.send(Double(Side.DARK))) is Reason.ROLLS_KNOWN
    assert table.roll() == [say.Rolled(Side.DARK, (2, 1), can_move=True)]
    table.play("13/10")
    table.send(Double(Side.LIGHT))
    assert table.phase is Phase.DOUBLED


def test_several_turns_are_undone_and_their_rolls_come_again_in_order():
    table = opened((6, 5), (4, 2))
    for play in ("8/5 6/5", "24/13", "8/4 6/4"):
        table.play(play)
        table.roll()
    shown = table.game.dice
    for _ in range(3):
        table.send(Undo())
    assert (table.game.dice, table.game.shown) == ((3, 1), ((6, 5), (4, 2), shown))


def test_the_way_back_after_two_undos_lists_the_checkers_of_both_plays():
    table = opened((6, 5))
    table.play("8/5 6/5")
    table.roll()
    table.play("24/13")
    table.send(Undo())
    (undone,) = table.send(Undo())
    assert set(undone.way_back) == {Correction(True, 5, 8), Correction(True, 5, 6), Correction(False, 12, 1)}
    table.play("24/20")
    (undone,) = table.send(Undo())
    assert (undone.way_back, undone.covers_earlier) == ((Correction(True, 20, 24),), False)


def test_a_player_takes_back_their_own_play_alone_before_the_next_roll():
    table = opened()
    table.play("8/5 6/5")
    table.press(Seat.A, Gesture.SIDE_HOLD)
    assert (table.phase, table.game.entries) == (Phase.MOVING, ())


def test_an_edit_is_no_way_to_a_fresh_roll():
    table = opened()
    table.send(Edit(ON_THE_BAR.id, Side.DARK))
    assert table.roll() == [say.Rolled(Side.DARK, (3, 1), can_move=True)]
    table.send(Undo())
    assert (table.game.position, table.game.player, table.game.dice, table.game.shown) == (
        OPENING,
        Side.LIGHT,
        (3, 1),
        (),
    )


def test_a_question_is_answered_with_the_buttons():
    table = opened()
    (first,) = table.play("8/5 6/5", own=SPLIT)
    assert str(first.candidates[0].play) == "8/5 6/5"
    table.press(Seat.A, Gesture.SIDE_TAP)
    assert str(table.press(Seat.A)[0].play) == "24/23 8/5"


def test_turning_down_every_candidate_records_nothing():
    table = opened()
    (question,) = table.play("8/5 6/5", own=SPLIT)
    answers = [table.press(Seat.A, Gesture.SIDE_TAP) for _ in question.candidates]
    assert (answers[-1], table.phase, table.game.turns) == ([say.NoneFitted(Side.LIGHT)], Phase.MOVING, [])


def test_in_a_friendly_game_only_the_opponent_can_let_an_illegal_play_stand():
    table = opened()
    table.play("8/5 6/4")
    assert table.press(Seat.A, Gesture.MAIN_HOLD) == []
    assert table.press(Seat.B, Gesture.MAIN_HOLD)[0].asked is Side.DARK
    assert table.press(Seat.A) == []
    table.press(Seat.B)
    assert (table.game.position, table.game.turns[0].fault) == (OPENING.play("8/5 6/4").result, Fault.WRONG_DISTANCE)


def test_in_a_strict_match_the_camera_can_be_overruled_but_nothing_illegal_stands():
    table = opened(manner=Manner.STRICT)
    table.play("8/5 6/4")
    assert reason(table.send(Enter(play="8/5 6/4", force=True))) is Reason.STRICT
    (question,) = table.press(Seat.B, Gesture.MAIN_HOLD)
    assert all(each.play for each in question.candidates)


def test_a_silent_referee_goes_on_and_marks_the_turn():
    table = opened((3, 1), (5, 2), manner=Manner.SILENT)
    table.play("8/5 6/5", own=SPLIT)
    table.roll()
    table.play("8/5 6/4")
    table.roll()
    table.play("24/19 13/11")
    marks = [(turn.fault, turn.doubtful) for turn in table.game.turns]
    assert marks == [(None, True), (Fault.WRONG_DISTANCE, False), (Fault.BLOCKED_POINT, True)]
    assert table.game.turns[1].play.result == table.game.turns[1].position.play("8/5 6/4").result


def test_an_obstructed_view_is_announced_once_and_looked_at_again():
    table = opened()
    table.send(Done())
    assert (table.send(Seen(None)), table.send(Seen(None))) == ([say.Obstructed()], [])
    assert table.requests[-1] == requests.Look(again=True)
    table.send(Seen(observation_of(OPENING.play("24/20").result)))
    assert table.phase is Phase.BEFORE_ROLL


def test_a_roll_with_no_legal_play_is_announced():
    table = opened((6, 6))
    table.send(Enter(ON_THE_BAR.id, force=True))
    assert table.roll() == [say.Rolled(Side.DARK, (6, 6), can_move=False)]


def test_an_entered_play_is_still_judged():
    table = opened()
    assert table.send(Enter(play="8/5"))[0].violation.fault is Fault.DIE_UNPLAYED
    assert reason(table.send(Enter(play="7/4"))) is Reason.BAD_INPUT
    assert reason(table.send(Enter(play="24/19", force=True))) is Reason.SHARED_POINT


def test_real_dice_can_be_corrected_but_not_thrown_out_of_turn():
    table = ScriptedGame(own_dice=True)
    assert reason(table.send(Roll(Side.DARK, (3, 1)))) is Reason.NO_GAME
    table.begin()
    assert reason(table.send(Roll(Side.DARK, (3, 3)))) is Reason.OPENING_DOUBLE
    table.send(Roll(Side.DARK, (3, 1)))
    table.send(Roll(Side.DARK, (6, 5)))
    table.play("24/13")
    assert reason(table.send(Roll(Side.DARK, (2, 2)))) is Reason.OUT_OF_TURN


@pytest.mark.parametrize("presser", Seat)
def test_with_own_dice_the_board_says_who_opened_and_with_what(presser):
    table = ScriptedGame(own_dice=True)
    table.begin()
    table.press(presser)
    (played,) = table.send(Seen(observation_of(OPENING.play("13/7 8/7").result, Side.DARK)))
    assert (played.player, played.inferred) == (Side.DARK, ((6, 1),))
    (played,) = table.play("13/7")
    assert (played.player, set(played.inferred)) == (Side.LIGHT, {(5, 1), (4, 2)})


def test_a_win_can_be_undone_even_after_the_board_is_set_up_again():
    table = opened((2, 1), length=7)
    table.send(Enter(position({1: 1}, {6: 15}).id, force=True))
    table.roll()
    table.play("1/off")
    table.send(BoardSetUp(OPENING))
    assert table.match.scores()[-1] == (0, 2)
    table.press(Seat.A, Gesture.SIDE_HOLD)
    assert (table.phase, table.match.scores()[-1]) == (Phase.MOVING, (0, 0))


@pytest.mark.parametrize(("length", "is_told"), [(5, False), (7, True)])
def test_players_hear_when_a_resumed_match_overrules_their_terms(length, is_told):
    first = ScriptedGame(length=length).send(Resume(tuple(opened(length=5).facts)))[0]
    assert first == say.Resumed(in_play=True, on_other_terms=is_told)


def test_a_resumed_game_checks_the_board_and_offers_a_new_game_on_the_opening_position():
    table = opened(length=5)
    table.play("8/5 6/5")
    table.roll()
    for board, phase in ((table.game.board, Phase.MOVING), (OPENING, Phase.NEW_GAME_OFFERED)):
        later = ScriptedGame()
        later.send(Resume(tuple(table.facts)))
        assert (later.phase, later.press(Seat.B)) == (Phase.CHECKING, [])
        later.send(BoardSetUp(board))
        assert (later.phase, later.match) == (phase, table.match)
    later.press(Seat.A, Gesture.MAIN_HOLD)
    assert (later.phase, later.match.games, later.match.terms.length) == (Phase.SEATING, (), 5)

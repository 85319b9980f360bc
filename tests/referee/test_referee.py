import random

import pytest

from pi_companion.reading import Side
from pi_companion.referee import announcements as say
from pi_companion.referee import requests
from pi_companion.referee.announcements import Announcement, Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.events import BoardSetUp, Done, Enter, Gesture, Press, Roll, Seat, Seen, Thrown, Undo
from pi_companion.referee.referee import Referee
from pi_companion.rules import Fault, Position
from pi_companion.wording import sentence
from tests.helpers import ON_THE_BAR, position, reading_of

OPENING = Position.opening()
SPLIT = {24: {1: 0, 2: 0}, 23: {0: 0, 1: 0}, 6: {4: 0, 5: 0.5}, 5: {1: 0, 2: 0}}


@pytest.fixture
def referee():
    """Seat A plays light, and has 3-1 to play."""
    referee = Referee()
    referee.handle(BoardSetUp())
    press(referee, Seat.A)
    referee.handle(Thrown((3, 1)))
    return referee


def press(referee, seat, gesture=Gesture.MAIN_TAP):
    return referee.handle(Press(seat, gesture))


def play(referee, text, **unclear):
    game = referee.status.game
    referee.handle(Done())
    return referee.handle(Seen(reading_of(game.position.play(text).result, game.player, **unclear)))


def test_a_tie_is_thrown_again_and_the_higher_die_starts():
    referee = Referee()
    referee.handle(BoardSetUp())
    assert press(referee, Seat.B) == [say.Seated(Seat.B), requests.Throw()]
    assert referee.handle(Thrown((4, 4))) == [say.OpeningThrow(4, 4), requests.Throw()]
    assert referee.handle(Thrown((2, 5)))[-1] == say.Rolled(Side.DARK, (2, 5), can_move=True)
    assert referee.status.seat(Side.DARK) is Seat.A


def test_the_waiting_players_buttons_do_nothing(referee):
    before = referee.status
    assert [press(referee, Seat.B, gesture) for gesture in Gesture] == [[]] * 4
    assert referee.status == before


def test_nobody_can_choose_electronic_dice(referee):
    assert referee.handle(Roll(Side.LIGHT, (6, 5))) == [say.Refused(Reason.ELECTRONIC_DICE)]
    assert referee.handle(Thrown((6, 5))) == []


def test_undo_keeps_the_roll_and_never_gives_a_fresh_one(referee):
    play(referee, "8/5 6/5")
    press(referee, Seat.B)
    referee.handle(Thrown((2, 1)))
    assert requests.Reverted() in press(referee, Seat.B, Gesture.SIDE_HOLD)
    assert (referee.status.game.position, referee.status.game.dice) == (OPENING, (3, 1))
    play(referee, "24/20")
    assert press(referee, Seat.B) == [say.Rolled(Side.DARK, (2, 1), can_move=True)]
    play(referee, "13/10")
    assert press(referee, Seat.A) == [requests.Throw()]


def test_a_question_is_answered_with_the_buttons(referee):
    (first,) = play(referee, "8/5 6/5", own=SPLIT)
    assert str(first.candidates[0].play) == "8/5 6/5"
    press(referee, Seat.A, Gesture.SIDE_TAP)
    _, accepted = press(referee, Seat.A)
    assert str(accepted.play) == "24/23 8/5"


def test_turning_down_every_candidate_records_nothing(referee):
    (question,) = play(referee, "8/5 6/5", own=SPLIT)
    answers = [press(referee, Seat.A, Gesture.SIDE_TAP) for _ in question.candidates]
    assert answers[-1] == [say.NoneFitted(Side.LIGHT)]
    assert (referee.status.phase, referee.status.game.turns) == (Phase.MOVING, ())


def test_only_the_opponent_can_let_an_illegal_play_stand(referee):
    (flag,) = play(referee, "8/5 6/4")
    assert press(referee, Seat.A, Gesture.MAIN_HOLD) == []
    (question,) = press(referee, Seat.B, Gesture.MAIN_HOLD)
    assert question.asked is Side.DARK
    assert press(referee, Seat.A) == []
    _, stands = press(referee, Seat.B)
    assert stands.violation == flag.violation
    assert referee.status.game.position == OPENING.play("8/5 6/4").result


def test_an_obstructed_view_is_announced_once_and_looked_at_again(referee):
    referee.handle(Done())
    assert referee.handle(Seen(None)) == [say.Obstructed(), requests.Look(again=True)]
    assert referee.handle(Seen(None)) == [requests.Look(again=True)]
    referee.handle(Seen(reading_of(OPENING.play("24/20").result)))
    assert referee.status.phase is Phase.BEFORE_ROLL


def test_a_roll_with_no_legal_play_is_announced(referee):
    referee.handle(Enter(ON_THE_BAR, force=True))
    press(referee, Seat.B)
    assert referee.handle(Thrown((6, 6))) == [say.Rolled(Side.DARK, (6, 6), can_move=False)]


def test_an_entered_play_is_still_judged(referee):
    assert referee.handle(Enter("8/5"))[0].violation.fault is Fault.DIE_UNPLAYED
    assert referee.handle(Enter("7/4"))[0].reason is Reason.BAD_PLAY
    assert referee.handle(Enter("24/19", force=True)) == [say.Refused(Reason.SHARED_POINT)]


def test_a_win_is_scored_to_the_seat_and_can_be_undone(referee):
    referee.handle(Enter(position({1: 1}, {6: 15}), force=True))
    press(referee, Seat.B)
    referee.handle(Thrown((2, 1)))
    assert play(referee, "1/off")[-1] == say.GameWon(Side.DARK, 2)
    assert press(referee, Seat.A, Gesture.SIDE_TAP) == [say.Score(0, 2)]
    referee.handle(Undo())
    play(referee, "1/off")
    assert press(referee, Seat.A, Gesture.MAIN_HOLD) == [requests.WatchForSetUp()]
    referee.handle(BoardSetUp())
    press(referee, Seat.B)
    referee.handle(Thrown((3, 1)))
    play(referee, "24/20")
    assert press(referee, Seat.A, Gesture.SIDE_TAP) == [say.Score(2, 0)]


def test_real_dice_can_be_corrected_but_not_thrown_out_of_turn():
    referee = Referee()
    assert referee.handle(Roll(Side.DARK, (3, 1))) == [say.Refused(Reason.NO_GAME)]
    referee.handle(BoardSetUp())
    assert referee.handle(Done()) == [say.Refused(Reason.NOT_ROLLED)]
    assert referee.handle(Roll(Side.DARK, (3, 3))) == [say.Refused(Reason.OPENING_DOUBLE)]
    referee.handle(Roll(Side.DARK, (3, 1)))
    referee.handle(Roll(Side.DARK, (6, 5)))
    play(referee, "24/13")
    assert referee.handle(Roll(Side.DARK, (2, 2))) == [say.Refused(Reason.OUT_OF_TURN, "light")]


@pytest.mark.parametrize("seed", range(12))
def test_random_events_never_break_the_record(seed):
    rng, referee, references = random.Random(seed), Referee(), 0
    referee.handle(BoardSetUp())
    for _ in range(400):
        game = referee.status.game
        dice = rng.randint(1, 6), rng.randint(1, 6)
        result = rng.choice(game.position.legal_plays(game.dice if game.dice and rng.random() < 0.6 else dice)).result
        blurred = {point: dict.fromkeys(range(16), 0.0) for point in rng.sample(range(1, 26), rng.choice([0, 0, 20]))}
        presses = [Press(rng.choice(list(Seat)), rng.choices(list(Gesture), [6, 2, 2, 1])[0])] * 12
        looks = [Seen(reading_of(result, game.player, own=blurred))] * 4
        others = [Thrown(dice), Thrown(dice), Roll(game.player, dice), Done(), Seen(None), Enter(result), Undo()]
        outputs = referee.handle(rng.choice(presses + looks + others))
        references += sum(isinstance(each, requests.Accepted) - isinstance(each, requests.Reverted) for each in outputs)
        assert all(sentence(each) for each in outputs if isinstance(each, Announcement))
        game = referee.status.game
        boards = [OPENING, *(turn.play.result for turn in game.turns)]
        assert [turn.position for turn in game.turns] == boards[:-1]
        assert (game.position, len(game.turns)) == (boards[-1], references)

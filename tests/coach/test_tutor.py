"""Hints and the tutor, at the table."""

from pi_companion.coach import engines
from pi_companion.coach.match_state import MatchState
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.wording import sentence
from pi_companion.match.match import Match
from pi_companion.match.terms import Level, Manner, Seat
from pi_companion.messages import advice
from pi_companion.messages import announcements as say
from pi_companion.messages.advice import CubeChoice, Engine, Motive
from pi_companion.messages.coaching import Coach, Hint, HintStep
from pi_companion.messages.events import Answer, Gesture, Undo
from pi_companion.messages.status import Phase
from pi_companion.rules import Move
from pi_companion.rules.sides import Side
from tests.coach.coached_game import kinds
from tests.rules.positions import position

TUTORED = (Level.BEGINNER, Level.OFF)
BLUNDER = "6/3 6/5"
FAR_AHEAD = MatchState(position({1: 4}, {1: 4}), length=0).xgid
LEVEL_RACE = MatchState(position({6: 5, 5: 5, 4: 5}, {6: 4, 5: 5, 4: 5, 3: 1}), length=0).xgid


def test_the_side_button_gives_hints_in_steps(sit, no_gnubg):
    table = sit((3, 1), coaching=(Level.HINTS, Level.OFF))
    assert advice.CoachingOn(("A",), False, Engine.BUILT_IN) in table.begin()
    (nudge,), (best,), (top,), (movable,) = (table.side_tap() for _ in range(4))
    assert nudge == advice.Nudge(Side.LIGHT, Motive.MAKES_POINT, Engine.BUILT_IN)
    assert (str(best.best.play), best.best.reasons[0].points) == ("8/5 6/5", (5,))
    assert len(top.options) == 3
    assert Move(24, 21) in movable.moves and Move(13, 12) not in movable.moves


def test_a_beginner_reads_no_notation(sit, no_gnubg):
    table = sit((3, 1), coaching=TUTORED)
    table.begin()
    heard = [*table.side_tap(), *table.side_tap(), *table.side_tap(), *table.play(BLUNDER), *table.send(Undo())]
    phrasing = Phrasing().in_game(table.game, table.match.terms)
    assert [text for each in heard if "/" in (text := sentence(each, phrasing))] == []
    assert any("/" in sentence(each) for each in heard)


def test_a_player_who_is_not_coached_hears_the_roll_again(sit):
    table = sit((1, 3), coaching=(Level.HINTS, Level.OFF))
    table.begin()
    assert kinds(table.side_tap(Seat.B)) == [say.Rolled]
    assert table.send(Hint(HintStep.BEST)) == [advice.NotCoached(strict=False)]


def test_a_strict_match_has_no_coaching(sit):
    table = sit((3, 1), coaching=TUTORED, manner=Manner.STRICT)
    assert advice.CoachingOn not in kinds(table.begin())
    assert table.send(Hint()) == table.send(Coach(TUTORED)) == [advice.NotCoached(strict=True)]
    assert kinds(table.play(BLUNDER)) == [say.LegalPlay]


def test_coaching_can_begin_in_mid_game_and_is_journalled(sit, no_gnubg):
    table = sit((3, 1))
    table.begin()
    assert kinds(table.send(Coach(TUTORED))) == [advice.CoachingOn]
    assert Match.of(table.facts).terms.coaching == TUTORED


def test_a_mistake_may_be_taken_back_before_the_next_roll_is_shown(sit, program):
    table = sit((3, 1), (6, 6), coaching=TUTORED)
    table.begin()
    table.slow = True
    assert kinds(table.play(BLUNDER)) == [say.LegalPlay]
    assert table.roll() == []
    mistake, offer = table.hear_coach()
    assert (str(mistake.best.play), offer) == ("8/5 6/5", advice.TakeBackOffer(Side.LIGHT, False))
    assert kinds(table.press(Seat.A, Gesture.MAIN_HOLD)) == [say.Undone]
    table.play("8/5 6/5")
    assert table.roll() == []
    assert table.hear_coach() == [say.Rolled(Side.DARK, (6, 6), True)]


def test_the_offer_may_be_turned_down_and_the_expert_is_left_alone(sit, program):
    table = sit((3, 1), (3, 1), coaching=TUTORED)
    table.begin()
    table.play(BLUNDER)
    assert kinds(table.side_tap()) == [say.PlayOn]
    table.roll()
    assert kinds(table.play(BLUNDER)) == [say.LegalPlay]


def test_each_level_has_its_own_threshold(sit, program):
    table = sit((2, 1))
    table.begin()
    told = {}
    for level in (Level.BEGINNER, Level.IMPROVER, Level.ADVANCED):
        table.send(Coach((level, Level.OFF)))
        for play in ("24/23 13/11", "24/22 24/23", "24/23 6/4", "8/7 8/6"):
            heard = table.play(play)
            told.setdefault(level, []).append(advice.Mistake in kinds(heard))
            table.send(Answer(True) if table.phase is Phase.CONSENT else Undo())
    assert [sum(each) for each in told.values()] == [1, 2, 3]


def test_the_built_in_evaluator_never_calls_a_mistake(sit, no_gnubg):
    table = sit((3, 1), coaching=TUTORED)
    assert advice.CoachingOn(("A",), True, Engine.BUILT_IN) in table.begin()
    assert kinds(table.play(BLUNDER)) == [say.LegalPlay]
    assert kinds(table.roll()) == [say.Rolled]


def test_a_missed_double_is_caught_before_the_roll_and_a_wrong_take_after_it(sit, program):
    table = sit(start=FAR_AHEAD, coaching=(Level.BEGINNER, Level.BEGINNER))
    table.begin()
    assert table.side_tap()[0].best.choice is CubeChoice.DOUBLE
    mistake, offer = table.roll()
    assert (mistake.best.choice, offer.to_double, table.game.dice) == (CubeChoice.DOUBLE, True, None)
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert table.phase is Phase.DOUBLED
    _, mistake, _ = table.press(Seat.B, Gesture.MAIN_HOLD)
    assert (mistake.player, mistake.best.choice) == (Side.DARK, CubeChoice.PASS)
    table.press(Seat.B, Gesture.MAIN_HOLD)
    assert (table.phase, table.game.cube.value) == (Phase.DOUBLED, 1)


def test_a_wrong_double_and_a_wrong_pass_may_be_taken_back(sit, program):
    table = sit(start=LEVEL_RACE, coaching=(Level.ADVANCED, Level.BEGINNER))
    table.begin()
    assert advice.TakeBackOffer in kinds(table.press(Seat.A, Gesture.SIDE_HOLD))
    table.side_tap()
    assert advice.TakeBackOffer in kinds(table.press(Seat.B, Gesture.SIDE_HOLD))
    table.press(Seat.B, Gesture.MAIN_HOLD)
    assert (table.phase, table.game.result) == (Phase.DOUBLED, None)


def test_play_goes_on_after_gnubg_is_killed(sit, program):
    table = sit((3, 1), coaching=TUTORED)
    table.begin()
    first = table.coach.engines.child.process
    first.kill()
    assert advice.Mistake in kinds(table.play(BLUNDER))
    assert table.coach.engines.child.process.pid != first.pid
    assert table.news == [engines.RESTARTED]
    table.side_tap()
    assert kinds(table.roll()) == [say.Rolled]


def test_play_goes_on_if_gnubg_never_starts(sit, monkeypatch):
    monkeypatch.setenv("PI_COMPANION_GNUBG", "false")
    table = sit((3, 1), coaching=TUTORED)
    assert advice.CoachingOn(("A",), True, Engine.BUILT_IN) in table.begin()
    assert table.side_tap()[0].engine is Engine.BUILT_IN
    table.play(BLUNDER)
    assert kinds(table.roll()) == [say.Rolled]
    assert table.news == [engines.FAILED]

"""Games against the Pi."""

import random

import pytest

from pi_companion.board.orientation import Orientation
from pi_companion.coach.match_state import MatchState
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.wording import sentence
from pi_companion.match.game import CubeAction, CubeWord
from pi_companion.match.match import Match
from pi_companion.match.terms import Level, Seat, Strength, Terms
from pi_companion.messages import advice, events
from pi_companion.messages import announcements as say
from pi_companion.messages.advice import Engine
from pi_companion.messages.coaching import Coach, Hint, Study
from pi_companion.messages.events import Gesture
from pi_companion.messages.status import Phase
from pi_companion.rules.sides import Side
from tests.coach.coached_game import kinds
from tests.referee.test_any_events import any_event, any_terms
from tests.rules.positions import position
from tests.tracking.observations import observation_of


def move_for_pi(table, result):
    table.press(Seat.A)
    return table.send(events.Seen(observation_of(result, Side.DARK)))


def test_the_pi_asks_for_its_play_and_takes_no_other(sit, no_gnubg):
    table = sit((1, 3), pi=Strength.EXPERT)
    *_, seated, asked = table.begin(Seat.B)
    assert (seated, str(asked.play)) == (advice.PiSeated(Engine.BUILT_IN), "8/5 6/5")
    assert table.side_tap() == [asked]
    assert "the far side, fifth from the right" in sentence(asked, Phrasing(True, Orientation()))
    for other in ("24/20", "8/5 8/5"):
        (objection,) = move_for_pi(table, table.game.position.play(other).result)
        assert isinstance(objection, advice.OtherPlay) and table.phase is Phase.MOVING
    assert "1 dark from the 6-point to the 8-point" in sentence(objection)
    assert kinds(move_for_pi(table, asked.play.result)) == [say.LegalPlay]
    assert (table.phase, table.game.player) == (Phase.BEFORE_ROLL, Side.LIGHT)


def test_the_pi_rolls_by_itself_and_agrees_to_an_undo(sit):
    table = sit((3, 1), (6, 5), pi=Strength.CASUAL, own_dice=True, clock=True)
    table.begin()
    assert kinds(table.play("24/20")) == [say.LegalPlay, say.Rolled, advice.PiPlay]
    assert kinds(table.press(Seat.A, Gesture.SIDE_HOLD)) == [say.Undone]
    assert table.play("8/5 6/5")[1].dice == (6, 5)


@pytest.mark.parametrize("strength", [Strength.CASUAL, Strength.STRONG])
def test_the_pi_uses_the_cube(sit, strength):
    ahead, behind = {6: 3, 5: 3, 4: 3}, {6: 5, 5: 4, 4: 4}
    table = sit(start=MatchState(position(ahead, behind), length=0).xgid, pi=strength)
    table.begin()
    assert CubeAction(Side.DARK, CubeWord.PASS, 1) in table.press(Seat.A, Gesture.SIDE_HOLD)
    table = sit((2, 1), start=MatchState(position(behind, ahead), length=0).xgid, pi=strength)
    table.begin()
    table.roll()
    assert CubeAction(Side.DARK, CubeWord.DOUBLE, 2) in table.play("6/3")
    assert say.Rolled in kinds(table.press(Seat.B, Gesture.MAIN_HOLD))


def test_the_pi_refuses_a_single_game_when_a_gammon_is_sure(sit, program):
    table = sit(start=MatchState(position({13: 15}, {1: 2}), length=0).xgid, pi=Strength.STRONG)
    table.begin()
    assert say.PlayOn in kinds(table.send(events.Resign(Side.LIGHT, 1)))
    assert say.GameWon in kinds(table.send(events.Resign(Side.LIGHT, 2)))


def willing_step(table):
    status, game = table.referee.status, table.game
    if status.boards_wanted:
        return events.BoardSetUp(status.boards_wanted[0])
    if status.phase in (Phase.LOOKING, Phase.OBSTRUCTED):
        play = status.coaching.order or game.position.legal_plays(game.dice or (*game.shown, (6, 5))[0])[0]
        return events.Seen(observation_of(play.result, game.player))
    holds = status.phase in (Phase.DOUBLED, Phase.RESIGNING, Phase.CONSENT)
    return events.Press(status.active_seat, Gesture.MAIN_HOLD if holds else Gesture.MAIN_TAP)


@pytest.mark.parametrize("seed", range(2))
def test_random_events_never_leave_a_coached_table_stuck(sit, no_gnubg, seed):
    rng = random.Random(seed)
    table = sit(seed=seed, **any_terms(rng))
    for _ in range(3):
        for _ in range(40):
            table.slow = rng.random() < 0.4
            levels = (rng.choice(list(Level)), rng.choice(list(Level)))
            new_match = events.NewMatch(Terms(**any_terms(rng), pi=rng.choice([None, *Strength])))
            coached = [Hint(), Coach(levels), new_match, Study(table.game.position.id)]
            table.send(rng.choices(coached, [6, 6, 2, 1])[0] if rng.random() < 0.12 else any_event(rng, table))
        table.slow = False
        table.hear_coach()
        if table.referee.status.coaching.study:
            table.send(events.NewMatch(Terms(pi=Strength.EASY)))
        stored = len(table.facts)
        for _ in range(14):
            table.send(willing_step(table))
        assert any(type(fact).__name__ == "Played" for fact in table.facts[stored:]), table.phase
        assert Match.of(table.facts) == table.match

"""The cube, scoring, clocks and sealed dice."""

import pytest

from pi_companion.match import facts, fair_dice
from pi_companion.match.game import Ending
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Strength, Terms
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import Reason
from pi_companion.messages.events import (
    BoardSetUp,
    Done,
    Double,
    Enter,
    Gesture,
    Pass,
    Pause,
    Phrase,
    Rename,
    Resign,
    Take,
    Tick,
    Undo,
)
from pi_companion.messages.status import Phase
from pi_companion.rules.scoring import Cube
from pi_companion.rules.sides import Side
from tests.referee.scripted_game import ScriptedGame
from tests.referee.test_referee import SPLIT, opened, reason
from tests.rules.positions import position


def dark_to_roll(**terms):
    table = opened(**terms)
    table.play("8/5 6/5")
    return table


def test_a_name_is_corrected_in_mid_game_and_the_pi_keeps_its_own():
    table = dark_to_roll(length=7, names=("Anm", "Bob"))
    game = table.game
    table.send(Rename(("Ann", "Bob")))
    assert (table.match.terms.names, table.game) == (("Ann", "Bob"), game)
    assert Match.of(table.facts) == table.match

    table = opened(pi=Strength.EASY)
    table.send(Rename(("Ann", "Bob")))
    assert (table.match.terms.names, table.referee.status.next_terms.names) == (("Ann", "Pi"), ("Ann", "Bob"))
    with pytest.raises(ValueError, match="A name is one line"):
        Rename(("Ann", ""))


def test_double_take_and_redouble_from_the_buttons():
    table = dark_to_roll(length=7)
    assert reason(table.send(Double(Side.LIGHT))) is Reason.OUT_OF_TURN
    table.press(Seat.B, Gesture.SIDE_HOLD)
    assert table.press(Seat.A) == table.press(Seat.B, Gesture.MAIN_HOLD) == []
    table.press(Seat.A, Gesture.MAIN_HOLD)
    assert table.game.cube == Cube(2, Seat.A.number)
    assert reason(table.send(Double(Side.DARK))) is Reason.NOT_OWNER
    table.rolls = [(6, 5)]
    table.roll()
    table.play("24/13")
    table.press(Seat.A, Gesture.SIDE_HOLD)
    table.press(Seat.B, Gesture.SIDE_HOLD)
    assert (table.game.result.ending, table.match.scores()[-1]) == (Ending.PASSED, (2, 0))


def test_no_double_after_the_roll_or_without_a_cube():
    assert reason(opened(length=7).send(Double(Side.LIGHT))) is Reason.ALREADY_ROLLED
    assert reason(dark_to_roll().send(Double(Side.DARK))) is Reason.NO_CUBE


def start_at(cube, owner, score, length):
    return f"XGID=-b----E-C---eE---c-e----B-:{cube}:{owner}:1:00:{score}:0:{length}:10"


@pytest.mark.parametrize("light", Seat)
@pytest.mark.parametrize(
    ("start", "is_dead"),
    [
        (start_at(1, 1, "0:0", 2), True),
        (start_at(1, 1, "0:1", 3), False),
        (start_at(0, 0, "4:2", 5), True),
        (start_at(0, 0, "2:4", 5), False),
        (start_at(4, 1, "0:0", 0), False),
    ],
    ids=["cube wins the match", "one point short", "leader after Crawford", "trailer after Crawford", "money"],
)
def test_a_dead_cube_cannot_be_turned(start, is_dead, light):
    table = ScriptedGame(start=start)
    table.begin(light)
    heard = table.send(Double(Side.LIGHT))
    assert (say.Refused(Reason.DEAD_CUBE, "light") in heard, table.game.doubled) == (is_dead, not is_dead)


def test_a_stored_match_in_which_a_dead_cube_was_turned_keeps_its_score():
    began = facts.MatchBegan(Terms(start=start_at(0, 0, "4:2", 5)).as_started())
    resigned = facts.ResignationOffered(Side.LIGHT, 1), facts.ResignationAnswered(True)
    match = Match.of([began, facts.GameBegan(Seat.A), facts.Doubled(), facts.Taken(), *resigned])
    assert match.scores() == [(4, 2), (4, 4)]


def test_a_raccoon_turns_the_cube_again_and_leaves_it_with_the_player_who_took():
    beavered = dark_to_roll(length=0).game.after(facts.Doubled()).after(facts.Taken()).after(facts.Beavered())
    game = beavered.after(facts.Raccooned())
    assert (game.cube, game.player, game.entries[-1].player) == (Cube(8, Seat.A.number), Side.DARK, Side.DARK)
    assert game.after(facts.Undone()) == beavered


@pytest.mark.parametrize(
    ("terms", "minutes"),
    [
        ({"length": 7}, 14),
        ({"start": start_at(0, 0, "2:4", 7)}, 8),
        ({"length": 3, "start": "4HPwATDgc/ABMA"}, 6),
        ({"start": start_at(0, 0, "2:4", 0)}, 10),
    ],
)
def test_the_reserve_is_a_minute_for_each_point_that_the_players_still_need(terms, minutes):
    table = ScriptedGame(clock=True, **terms)
    table.begin()
    assert table.match.clocks.reserves_ms == (minutes * 60_000,) * 2


def test_a_name_may_hold_a_no_break_space_or_a_joiner_but_no_control():
    names = "Anna\xa0Liisa", "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627 \U0001f469\u200d\U0001f680"
    assert opened(names=names).match.terms.names == names
    for name in ("Ann\nBob", "Ann\x1b[2J", "Ann\u202e", "\xa0\u200d", "Ann\u2028"):
        with pytest.raises(ValueError, match="one line"):
            Terms(names=(name, "Bob"))


@pytest.mark.parametrize(
    "pasted",
    [
        "GNU Backgammon  Position ID: 0OfgAyDgc/ABUA Match ID   : QYnqAEAAEAAE",
        " GNU Backgammon  Position ID: 0OfgAyDgc/ABUA\r\n     Match ID   : QYnqAEAAEAAE\r\n +13-14-+  O: Ann\r\n",
        "Match ID: QYnqAEAAEAAE Position ID: 0OfgAyDgc/ABUA",
        "GNUbg ID:\xa00OfgAyDgc/ABUA:QYnqAEAAEAAE",
        "XGID=-a----E-C---eE---c-ea---AA:1:-1:1:52:2:4:0:7:10\n\nX:Ann   O:Bob\nScore is X:2 O:4 7 pt.(s) match.",
        "Position ID: 0OfgAyDgc/ABUA, Match ID: QYnqAEAAEAAE.",
        '\ufeff"0OfgAyDgc/ABUA:QYnqAEAAEAAE"',
        "What now? (XGID: `XGID=-a----E-C---eE---c-ea---AA:1:-1:1:52:2:4:0:7:10`)",
        "XGID: -a----E-C---eE---c-ea---AA:1:-1:1:52:2:4:0:7:10",
    ],
)
def test_an_id_may_be_pasted_with_its_labels_and_diagram(pasted):
    table = ScriptedGame(start=pasted)
    table.begin()
    start = table.match.start
    assert (start.position.id, start.dice, start.score, start.length) == ("0OfgAyDgc/ABUA", (5, 2), (2, 4), 7)


def test_cube_actions_are_undone_one_at_a_time():
    table = dark_to_roll(length=7)
    before = table.game
    table.send(Double(Side.DARK))
    table.send(Take(Side.LIGHT))
    table.send(Undo())
    assert (table.phase, table.game.cube) == (Phase.DOUBLED, Cube())
    table.send(Undo())
    assert table.game == before


def test_there_is_one_crawford_game_and_scores_follow_people_who_change_colour():
    table, crawfords = ScriptedGame(length=3), []
    for light, loser, level in ((Seat.A, Side.DARK, 2), (Seat.B, Side.DARK, 2), (Seat.B, Side.LIGHT, 1)):
        table.rolls = [(3, 1)]
        table.begin(light)
        table.play("8/5 6/5")
        crawfords.append(table.send(Double(Side.DARK)) == [say.Refused(Reason.CRAWFORD, "dark")])
        table.send(Undo())
        heard = table.resign(loser, level)
    assert crawfords == [False, True, False]
    assert table.match.scores() == [(0, 0), (2, 0), (2, 2), (3, 2)]
    assert say.MatchWon(Seat.A, "A") in heard


@pytest.mark.parametrize(("jacoby", "doubled", "points"), [(False, False, 2), (True, False, 1), (True, True, 4)])
def test_the_jacoby_rule(jacoby, doubled, points):
    table = opened(length=0, jacoby=jacoby)
    table.send(Enter(position({1: 1}, {6: 15}).id, force=True))
    if doubled:
        table.send(Double(Side.DARK))
        table.send(Take(Side.LIGHT))
    table.roll()
    table.play("1/off")
    assert table.match.scores()[-1] == (0, points)


@pytest.mark.parametrize(("beavers", "value"), [(True, 4), (False, 2)])
def test_a_second_hold_beavers(beavers, value):
    table = dark_to_roll(length=0, beavers=beavers)
    table.send(Double(Side.DARK))
    for _ in range(3):
        table.press(Seat.A, Gesture.MAIN_HOLD)
    assert table.game.cube == Cube(value, Seat.A.number)


def test_resigning_from_the_menu_needs_the_opponents_consent():
    table = dark_to_roll(length=7)
    for answer, score in ((Gesture.SIDE_HOLD, (0, 0)), (Gesture.MAIN_HOLD, (2, 0))):
        table.press(Seat.A, Gesture.BOTH_SIDES)
        table.press(Seat.B, Gesture.SIDE_TAP)
        assert table.press(Seat.B, Gesture.SIDE_TAP) == [say.Menu(say.MenuItem.RESIGN_GAMMON)]
        assert table.press(Seat.B, Gesture.MAIN_HOLD) == [say.ResignationOffered(Side.DARK, 2)]
        assert table.press(Seat.B, Gesture.MAIN_HOLD) == []
        table.press(Seat.A, answer)
        assert table.match.scores()[-1] == score
    assert reason(table.send(Resign(Side.DARK))) is Reason.GAME_OVER


@pytest.mark.parametrize(
    "start", ["XGID=-a----E-C---eE---c-ea---AA:1:-1:1:52:2:4:0:7:10", "0OfgAyDgc/ABUA:QYnqAEAAEAAE"]
)
def test_a_match_starts_from_an_id(start):
    table = ScriptedGame(start=start)
    table.begin(light=Seat.B)
    game = table.game
    assert (game.position.id, game.dice, game.cube) == ("0OfgAyDgc/ABUA", (5, 2), Cube(2, Seat.A.number))
    assert (table.match.terms.length, table.match.scores()[0]) == (7, (4, 2))


def test_the_delay_goes_first_and_questions_and_pauses_are_nobodys_time():
    table = opened(length=5, clock=True)
    table.now = 15_000
    table.play("8/5 6/5", own=SPLIT)
    table.now += 60_000
    table.press(Seat.A)
    table.now += 11_000
    table.send(Pause())
    table.now += 60_000
    table.send(Pause(on=False))
    table.now += 3_000
    table.send(Tick())
    assert table.match.clocks.reserves_ms == (597_000, 598_000)


def test_an_illegal_play_gives_no_new_delay_and_costs_the_opponent_nothing():
    table = opened(length=1, clock=True)
    table.now = 12_000
    table.play("8/5")
    table.now += 5_000
    table.send(Done())
    assert table.referee.status.clocks.reserves_ms == (115_000, 120_000)


def test_running_out_of_time_loses_the_match():
    table = dark_to_roll(length=5, clock=True)
    table.now = 611_999
    assert table.send(Tick()) == []
    table.now += 1
    assert say.MatchWon(Seat.A, "A") in table.send(Tick())
    assert table.match.scores()[-1] == (5, 0)


def test_the_hash_comes_before_the_phrases_and_the_seed_after_the_game():
    table = ScriptedGame(length=3)
    assert reason(table.send(Phrase(Seat.A, "too early"))) is Reason.PHRASE_NOT_NOW
    heard = table.send(BoardSetUp(table.referee.status.first_board)) + table.send(Phrase(Seat.B, "hyvää onnea"))
    heard += table.press(Seat.A)
    assert reason(table.send(Phrase(Seat.A, "too late"))) is Reason.PHRASE_NOT_NOW
    assert "0-0" not in repr(heard) + repr(table.facts)
    assert table.resign(Side.DARK)[-1] == say.SeedShown("0-0")
    assert say.DiceSealed(fair_dice.seal("0-0")) in heard
    assert table.match.seals[0].throws[0] == fair_dice.derive("0-0", ("", "hyvää onnea"), 1)


def test_a_game_taken_up_again_after_its_seed_was_shown_gets_a_new_seed():
    table = dark_to_roll(length=7)
    table.send(Double(Side.DARK))
    table.send(Pass(Side.LIGHT))
    table.send(Undo())
    table.send(Take(Side.LIGHT))
    assert table.roll()[0] == say.DiceSealed(fair_dice.seal("0-1"))


def test_leaving_an_unfinished_match_needs_both_players():
    table = opened(length=7)
    table.resign(Side.DARK)
    for answer, closed in ((Gesture.SIDE_TAP, False), (Gesture.MAIN_HOLD, True)):
        table.press(Seat.A, Gesture.BOTH_SIDES)
        assert table.press(Seat.A, Gesture.MAIN_HOLD) == [say.ConsentRequest(Side.DARK, is_undo=False)]
        assert table.press(Seat.A, Gesture.MAIN_HOLD) == []
        table.press(Seat.B, answer)
        assert table.match.closed is closed

import random
from dataclasses import replace

import pytest

from pi_companion.board.cube import CubePlace, SeenCube
from pi_companion.board.orientation import Orientation
from pi_companion.match.game import CubeAction
from pi_companion.match.match import Match
from pi_companion.match.terms import Manner, Seat
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.events import Gesture
from pi_companion.messages.status import Phase
from pi_companion.rules import Fault, Position, Variant
from pi_companion.rules.sides import Side
from pi_companion.simulator.customs import random_customs
from pi_companion.simulator.match_script import MatchScript
from pi_companion.simulator.strategy import is_closed_out, play_score
from tests.referee.scripted_game import ScriptedGame
from tests.referee.watched_table import WatchedTable
from tests.rules.positions import position
from tests.tracking.observations import die, observation_of, observations_of

LIGHT, DARK = Side.LIGHT, Side.DARK
OPENED = "light 31 8/5 6/5"
DANCING = position({25: 1, 13: 6, 8: 3, 6: 5}, {6: 3, 5: 2, 4: 2, 13: 8})


def opened(**terms):
    """Light has played, and dark is to throw."""
    table = WatchedTable(**terms)
    table.throw("light", 3, 1).rest()
    table.move(LIGHT, "8/5 6/5").pick_up().rest()
    assert table.record == [OPENED]
    return table


def kinds(heard):
    return [type(each) for each in heard]


def test_a_turn_ends_when_the_dice_are_picked_up_and_not_before():
    table = opened()
    assert table.throw("dark", 6, 5).rest() == [say.Rolled(DARK, (6, 5), True, hands_free=True)]
    assert table.move(DARK, "24/13").rest() == []
    assert kinds(table.pick_up().rest()) == [say.LegalPlay]
    assert table.record == [OPENED, "dark 65 24/13"]


def test_the_opening_throw_is_one_die_each_and_a_tie_is_thrown_again():
    table = WatchedTable()
    for pair, value in (("light", 4), ("dark", 4), ("light", 2), ("dark", 5)):
        assert say.DiceUnclear() not in table.throw(pair, value).rest()
    table.move(DARK, "13/8 13/11").pick_up().rest()
    assert table.record == ["dark 52 13/11 13/8"]


@pytest.mark.parametrize("pair", ["dark", "light"], ids=["one pair", "dice left lying"])
def test_the_opponents_throw_ends_a_turn(pair):
    table = opened()
    table.throw("dark", 6, 5).rest()
    table.move(DARK, "24/13").rest()
    assert kinds(table.throw(pair, 4, 2).rest()) == [say.LegalPlay, say.Rolled]
    assert (table.record[-1], table.game.dice) == ("dark 65 24/13", (4, 2))


def test_the_same_roll_twice_running_is_two_rolls():
    table = opened()
    table.throw("pair", 4, 2).rest()
    table.move(DARK, "8/4 6/4").rest()
    table.throw("pair", 4, 2).rest()
    assert (table.game.player, table.game.dice) == (LIGHT, (4, 2))
    table.move(LIGHT, "13/9 13/11").pick_up().rest()
    assert table.record[1:] == ["dark 42 8/4 6/4", "light 42 13/11 13/9"]


def test_dice_that_are_pushed_aside_in_mid_turn_were_not_thrown():
    table = opened()
    table.throw("dark", 4, 2).rest()
    assert table.move(DARK, "8/4").throw("dark", 4, 2).rest() == []
    table.move(DARK, "6/4").pick_up().rest()
    assert table.record[1:] == ["dark 42 8/4 6/4"]


def test_trying_plays_even_illegal_ones_is_no_fault():
    table = opened()
    table.throw("dark", 6, 5).rest()
    before = table.board
    for play in ("24/13", "13/9", "24/18"):
        table.board = before
        assert table.move(DARK, play).rest() == []
    table.move(DARK, "13/8").pick_up().rest()
    assert table.record[1:] == ["dark 65 24/18 13/8"]


def test_dice_picked_up_before_the_play_end_nothing():
    table = opened()
    table.throw("dark", 6, 5).rest()
    assert table.pick_up().rest() + table.move(DARK, "24/18").rest() + table.move(DARK, "18/13").rest() == []
    table.throw("light", 2, 1).rest()
    assert table.record[1:] == ["dark 65 24/13"]


def test_a_play_changed_after_the_dice_were_picked_up_is_recorded_as_it_stands():
    table = opened()
    table.throw("dark", 6, 5).rest()
    table.move(DARK, "24/18 13/8").pick_up().rest()
    table.move(DARK, "8/13 18/13").rest()
    assert table.record[1:] == ["dark 65 24/13"]


def test_a_hand_over_the_dice_has_not_picked_them_up():
    table = opened()
    table.throw("dark", 6, 5).rest()
    lying = table.dice
    assert table.move(DARK, "24/18").pick_up().rest(hidden=[3, 4]) == []
    table.dice = lying
    assert table.rest() == []


def test_the_players_are_told_once_if_something_keeps_hiding_a_play_that_is_over():
    table, hidden = opened(), [1, 7, 12, 17, 18, 23]
    table.throw("dark", 6, 5).rest()
    table.move(DARK, "24/13").throw("light", 2, 1)
    assert [table.rest(hidden=hidden) for _ in range(3)] == [[], [say.Obstructed()], []]
    assert kinds(table.rest()) == [say.LegalPlay, say.Rolled]


def test_a_clear_roll_is_never_changed_to_excuse_a_play():
    table = opened()
    table.throw("dark", 6, 5).rest()
    table.move(DARK, "8/4 6/4").rest()
    (flag,) = table.throw("light", 4, 2).rest()
    assert (flag.violation.fault, table.phase, table.game.dice) == (Fault.WRONG_DISTANCE, Phase.ILLEGAL, (6, 5))
    table.move(DARK, "4/8 4/6 24/13").rest()
    assert (table.record[1:], table.game.dice) == (["dark 65 24/13"], (4, 2))


@pytest.mark.parametrize(("manner", "turns"), [(Manner.FRIENDLY, 3), (Manner.SILENT, 3), (Manner.STRICT, 1)])
def test_an_illegal_play_that_the_players_go_on_from_stands_unless_the_match_is_strict(manner, turns):
    table = opened(manner=manner)
    table.throw("dark", 6, 5).rest()
    heard = table.move(DARK, "13/9 13/8").pick_up().rest()
    assert kinds(heard) == ([] if manner is Manner.SILENT else [say.IllegalPlay])
    table.throw("light", 2, 1).rest()
    table.move(LIGHT, "24/21").pick_up().rest()
    assert table.record == [OPENED, "dark 65 13/9 13/8?", "light 21 24/21"][:turns]


def test_a_turn_with_no_legal_play_passes_when_the_dice_are_picked_up():
    table = WatchedTable(DANCING)
    assert not table.throw("light", 6, 5).rest()[-1].can_move
    table.pick_up().rest()
    assert table.record == ["light 65"]


def test_nobody_need_throw_against_a_closed_board():
    table = WatchedTable(position({25: 1, 6: 14}, {1: 2, 2: 2, 3: 2, 4: 2, 5: 2, 6: 2, 13: 3}))
    assert table.throw("dark", 4, 2).rest()[-1].player is DARK
    table.move(DARK, "13/7").pick_up().rest()
    assert [(turn.player, str(turn.play), turn.doubtful) for turn in table.game.turns] == [
        (LIGHT, "", False),
        (DARK, "13/7", False),
        (LIGHT, "", False),
    ]
    assert [len(turn.rolls) for turn in table.game.turns] == [21, 1, 21]


def test_two_turns_with_no_clear_view_between_them():
    table = opened()
    table.throw("dark", 6, 4).rest()
    table.move(DARK, "24/14").pick_up().throw("light", 2, 1).move(LIGHT, "13/11* 24/23").rest()
    table.pick_up().rest()
    assert table.record[1:] == ["dark 64 24/14", "light 21 24/23 13/11*"]


def test_dice_that_were_never_seen_are_inferred_and_doubtful_even_if_one_roll_fits():
    table = opened()
    table.move(DARK, "8/4 6/4").rest()
    table.move(LIGHT, "13/7").rest()
    table.move(DARK, "13/8 13/11").rest()
    assert table.record[1] == "dark ~42 8/4 6/4?"
    assert (table.game.turns[2].doubtful, set(table.game.turns[2].rolls)) == (True, {(5, 1), (4, 2)})


def test_a_cocked_die_is_a_question_and_a_new_throw_answers_it():
    table = opened()
    assert table.throw("dark", None, 4).rest() == [say.DiceUnclear()]
    assert table.rest() == []
    assert table.throw("dark", 6, 5).rest()[0].dice == (6, 5)


def test_a_cocked_die_does_not_pass_the_turn_of_a_player_on_the_bar():
    table = WatchedTable(DANCING)
    table.throw("light", None, 6).rest()
    table.pick_up().rest()
    table.throw("light", 2, 1).rest()
    assert (table.record, table.game.player, table.game.dice) == ([], LIGHT, (2, 1))


def test_a_throw_after_a_cocked_one_is_never_the_same_dice_pushed_aside():
    table = opened()
    table.throw("dark", None, 2).rest()
    table.throw("dark", 1, 2).rest()
    assert table.move(DARK, "24/21").rest() == []


def test_a_cocked_throw_does_not_claim_a_play_among_piles_that_is_tried_with_the_next():
    table = opened()
    table.throw("dark", None, 2).rest()
    table.throw("dark", 5, 2).rest(other={13: {4: 0}, 6: {6: 0}})
    assert table.move(DARK, "13/6").rest() == []


def test_the_play_narrows_down_a_hidden_die():
    table = opened()
    assert table.throw("dark", 5).rest() + table.rest() == [say.DiceUnclear()]
    table.move(DARK, "13/7").pick_up().rest()
    assert table.record[1:] == ["dark ~51 13/7?"]


def test_dice_that_the_play_cannot_narrow_down_are_asked_about():
    table = opened()
    table.throw("dark", None, None).rest()
    (question,) = table.move(DARK, "13/7").pick_up().rest()
    rolls = [each.rolls[0] for each in question.candidates]
    table.send(events.Answer(True, rolls.index((4, 2))))
    assert table.record[1:] == ["dark ~42 13/7"]


def test_the_dice_narrow_down_a_play_that_the_camera_cannot():
    table = opened()
    table.throw("dark", 5, 2).rest()
    table.move(DARK, "13/8 13/11").pick_up().rest(other={8: {3: 0, 4: 0}, 6: {5: 0, 6: 0}})
    assert table.record[1:] == ["dark 52 13/11 13/8"]


def test_a_die_that_stands_in_for_the_cube_is_no_part_of_a_roll():
    table = opened()
    table.dice["cube"] = [die(1, 7.5, on_board=False)]
    assert table.rest() == []
    table.dice["cube"] = [die(2, 7.5, 4, on_board=False)]
    assert table.throw("dark", 6, 5).rest()[0].dice == (6, 5)
    table.move(DARK, "24/13").pick_up("dark").rest()
    assert table.record[1:] == ["dark 65 24/13"]


def test_dice_put_down_beside_the_board_are_not_a_roll():
    table = opened()
    assert table.throw("light", 2, 2, on_board=False).rest() == []
    assert table.throw("dark", 6, 5).rest()[0].dice == (6, 5)


def test_a_roll_that_the_players_give_wins_over_the_camera():
    table = opened()
    table.throw("dark", 6, 5).rest()
    table.send(events.Roll(DARK, (4, 2)))
    assert table.rest() == []
    table.move(DARK, "8/4 6/4").pick_up().rest()
    assert table.record[1:] == ["dark 42 8/4 6/4"]


def test_a_press_ends_the_turn_and_the_camera_does_not_end_another():
    table = opened()
    table.throw("dark", 6, 5).rest()
    table.move(DARK, "24/13").press(Seat.B)
    table.send(events.Seen(observation_of(table.board.turned)))
    assert table.record[1:] == ["dark 65 24/13"]
    assert table.rest() + table.pick_up().rest() == []


def test_a_turn_that_was_undone_is_not_recorded_again_at_once():
    table = opened()
    table.send(events.Undo())
    assert (table.rest(), table.record, table.game.dice) == ([], [], (3, 1))


def test_a_double_by_the_button_waits_for_its_answer_although_dice_are_thrown():
    table = opened(length=5)
    table.press(Seat.B, Gesture.SIDE_HOLD)
    assert table.throw("dark", 6, 5).rest() == []
    table.press(Seat.A, Gesture.MAIN_HOLD)
    table.move(DARK, "24/13").pick_up().rest()
    assert (table.game.cube.value, table.record[1:]) == (2, ["dark 65 24/13"])


def test_many_turns_that_went_unseen_spoil_no_later_ones():
    table = opened(manner=Manner.SILENT)
    table.move(DARK, "24/13 13/7 8/7 13/9").move(LIGHT, "13/7 13/7 24/21 8/4").rest()
    for player, dice, play in ((LIGHT, (2, 1), "13/10"), (DARK, (5, 2), "13/11 13/8"), (LIGHT, (6, 4), "10/4 8/4")):
        table.throw(player, *dice).rest()
        table.move(player, play).pick_up().rest()
    assert table.record[-2:] == ["dark 52 13/11 13/8", "light 64 10/4 8/4"]
    assert all(turn.doubtful for turn in table.game.turns[1:-3])


def test_a_game_that_is_given_up_with_the_result_open_is_put_to_the_players():
    table = opened(length=0)
    table.turn(DARK, (6, 5), "24/13")
    assert kinds(table.set_up_again()) == [say.GameStopped, say.ResignationOffered]
    table.send(events.Refuse(table.referee.status.active))
    table.resign(DARK, 2)
    table.turn(DARK, (2, 1), "24/21")
    assert (table.match.scores()[-1], len(table.match.games), table.record) == ((2, 0), 2, ["dark 21 24/21"])


def test_a_result_that_nobody_answers_for_stands_once_the_next_game_is_under_way():
    table = opened(length=0)
    table.turn(DARK, (6, 5), "24/13")
    table.set_up_again()
    table.turn(DARK, (2, 1), "24/21")
    assert (sum(table.match.scores()[-1]), len(table.match.games), table.record) == (1, 2, ["dark 21 24/21"])


def test_the_last_play_before_a_game_is_given_up_is_kept():
    table = opened()
    table.turn(DARK, (6, 5), "24/13")
    table.throw("light", 2, 1).rest()
    table.move(LIGHT, "24/21").rest()
    table.set_up_again()
    assert table.record[-1] == "light 21 24/21"


@pytest.mark.parametrize(("loser", "points"), [({6: 8, 5: 6}, 1), ({18: 5, 13: 5, 6: 5}, 2)], ids=["single", "gammon"])
def test_a_hopeless_game_that_is_swept_up_is_scored_with_no_question(loser, points):
    table = WatchedTable(position({2: 3, 1: 3}, loser), length=7)
    table.turn(LIGHT, (2, 1), "2/off 1/off")
    heard = table.set_up_again()
    assert say.GameStopped() not in heard
    assert (table.match.scores()[-1], table.phase) == ((points, 0), Phase.SEATING)


def test_a_hopeless_last_game_that_is_left_alone_is_over_unless_the_players_come_back_to_it():
    table = WatchedTable(position({2: 3, 1: 3}, {6: 8, 5: 6}), length=1)
    table.turn(LIGHT, (2, 1), "2/off 1/off")
    assert say.MatchWon in kinds(table.rest(idle=True))
    assert say.Revised in kinds(table.turn(DARK, (6, 5), "6/off 5/off"))
    assert (table.match.in_play, table.record[-1]) == (True, "dark 65 6/off 5/off")


def cube_words(table):
    return [(entry.player, entry.word) for entry in table.match.games[0].entries if isinstance(entry, CubeAction)]


def test_the_cube_is_doubled_taken_redoubled_and_passed_by_where_it_is_put():
    table = opened(length=7)
    assert kinds(table.offer_cube()) == [CubeAction]
    assert kinds(table.put_cube(LIGHT).rest()) == [CubeAction]
    table.turn(DARK, (6, 5), "24/13")
    table.offer_cube()
    table.set_up_again()
    assert cube_words(table) == [(DARK, "double"), (LIGHT, "take"), (LIGHT, "double"), (DARK, "pass")]
    assert table.match.scores()[-1] == (2, 0)


def test_a_cube_that_is_offered_again_at_once_is_a_beaver():
    table = opened(length=0, beavers=True)
    for _ in range(2):
        table.offer_cube()
        table.put_cube(LIGHT).rest()
        table.rest()
    table.turn(DARK, (6, 5), "24/13")
    assert (cube_words(table)[-1], table.game.cube.value) == ((LIGHT, "beaver"), 4)


def test_something_that_passes_for_the_cube_in_one_picture_is_no_double():
    table = opened(length=7)
    centred = table.cube
    table.cube = SeenCube(3.0, 0.0, 1.0, CubePlace.SURFACE, 0.0)
    heard = table.rest()
    table.cube = centred
    heard += table.rest() + table.turn(DARK, (6, 5), "24/13")
    assert kinds(heard) == [say.Rolled, say.LegalPlay]


def test_a_double_out_of_turn_is_called():
    table = opened(length=7)
    table.offer_cube()
    table.put_cube(DARK)
    heard = table.rest() + table.rest() + table.rest() + table.turn(DARK, (6, 5), "24/13")
    assert say.Refused(say.Reason.OUT_OF_TURN, DARK) in heard
    assert (cube_words(table), table.record[-1]) == ([], "dark 65 24/13")


def test_the_score_follows_players_who_change_colours_and_a_double_in_the_crawford_game_is_called():
    table = opened(length=2)
    table.offer_cube()
    table.set_up_again(Orientation(homes_on_right=False, light_home_at_bottom=False))
    table.turn(LIGHT, (3, 1), "8/5 6/5")
    assert (table.game.light, table.game.score, table.game.crawford) == (Seat.B, (0, 1), True)
    assert table.offer_cube() + table.rest() == [say.Refused(say.Reason.CRAWFORD, DARK)]


def test_a_cube_that_is_moved_after_the_buttons_were_pressed_doubles_nobody_again():
    table = opened(length=7)
    table.send(events.Double(DARK))
    table.send(events.Take(LIGHT))
    heard = table.offer_cube() + table.put_cube(LIGHT).rest() + table.turn(DARK, (6, 5), "24/13")
    assert (kinds(heard), table.game.cube.value) == ([say.Rolled, say.LegalPlay], 2)


def test_a_game_whose_opening_was_missed_is_still_a_game():
    table = opened(length=7)
    table.offer_cube()
    table.board = Position.opening()
    table.put_cube(None).move(DARK, "13/7 8/7").rest()
    table.turn(LIGHT, (4, 2), "8/4 6/4")
    table.turn(DARK, (6, 5), "24/13")
    assert table.match.scores()[-1] == (0, 1)
    assert table.record == ["dark ~61 13/7 8/7?", "light 42 8/4 6/4", "dark 65 24/13"]


def test_a_turn_that_later_pictures_show_otherwise_is_revised_by_a_fact():
    table = opened()
    table.throw("pair", 4, 2).rest()
    misread = {9: {0: 3, 1: 0}, 11: {0: 3, 1: 0}, 7: {0: 0, 1: 1}, 13: {3: 0, 4: 1}}
    table.move(DARK, "13/7").rest(other=misread)
    table.pick_up().rest(other=misread)
    assert table.record[-1] == "dark 42 13/11 13/9"
    assert say.Revised(2) in table.rest() + table.turn(LIGHT, (2, 1), "13/10")
    assert table.record[1:] == ["dark 42 13/7", "light 21 13/10"]
    assert Match.of(table.facts) == table.match


def test_a_play_on_which_a_recording_ends_is_doubtful():
    table = opened(manner=Manner.SILENT)
    table.throw("dark", 6, 5).rest()
    table.move(DARK, "24/13").rest(last=True)
    assert table.record[1:] == ["dark 65 24/13?"]


@pytest.mark.parametrize("seed", [1, 4])
def test_a_whole_match_is_recorded_whatever_the_players_habits(seed):
    script = MatchScript(seed, 2, replace(random_customs(seed), dice_out_of_view=0, illegal_unnoticed=0), 60)
    table = ScriptedGame(hands_free=True, length=2)
    observations = observations_of(script.actions)
    for observation in observations:
        table.send(events.Watched(observation, is_last=observation is observations[-1]))
    for game, true in zip(table.match.games, script.truth["games"], strict=True):
        turns = [turn.play.result.id for turn in game.turns if not is_closed_out(turn.play.result.turned)]
        plays = [each["position"] for each in true["entries"] if each["kind"] == "play"]
        assert turns == [each for each in plays if not is_closed_out(Position.from_id(each).turned)]
    assert [table.match.points(n) for n in range(len(table.match.games))] == [
        g["points"] for g in script.truth["games"]
    ]


@pytest.mark.parametrize(("variant", "turns"), [(Variant.NACKGAMMON, 8), (Variant.HYPERGAMMON, 100)])
def test_a_variant_is_followed_from_its_own_set_up(variant, turns):
    table, rng, player = WatchedTable(variant=variant), random.Random(1), LIGHT
    position, truth = Position.opening(variant), []
    while len(truth) < turns and not position.points_lost:
        dice = rng.sample(range(1, 7), 2)
        play = max(position.legal_plays(tuple(dice)), key=play_score)
        table.turn(player, dice, str(play))
        truth.append(f"{player} {max(dice)}{min(dice)} {play}".strip())
        position, player = play.result, player.other
    assert table.record == truth
    assert bool(table.game.result) == (variant is Variant.HYPERGAMMON)

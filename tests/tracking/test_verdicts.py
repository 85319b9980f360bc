import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pi_companion.board.observation import Touch
from pi_companion.board.orientation import Orientation
from pi_companion.rules import Fault, Position
from pi_companion.rules.moves import ALL_ROLLS
from pi_companion.rules.sides import Side
from pi_companion.tracking import verdicts
from pi_companion.tracking.hypothesis import Hypothesis, MatchContext, State
from pi_companion.tracking.likelihood import Memory
from pi_companion.tracking.look import Look
from pi_companion.tracking.signs import Signs
from pi_companion.tracking.verdicts import Kind
from pi_companion.tracking.weights import Weights
from tests.rules.positions import ON_THE_BAR, played_into, position
from tests.tracking.observations import observation_of

OPENING = Position.opening()
ANYTHING = dict.fromkeys(range(16), 0.0)


def judge(start, rolls, mover, observation):
    hypothesis = Hypothesis(State(start, mover, Orientation()), MatchContext(), Memory.blank())
    return verdicts.judge(hypothesis, tuple(rolls), Look(observation, Signs(), Weights()))


def verdict_on(start, dice, play, **unclear):
    return judge(start, [dice], Side.LIGHT, observation_of(start.play(play).result, **unclear))


@given(st.integers(0, 10_000), st.integers(0, 120), st.integers(1, 6), st.integers(1, 6), st.sampled_from(Side))
def test_any_legal_play_in_clear_view_is_accepted(seed, turns, first, second, mover):
    start = played_into(seed, turns)
    plays = start.legal_plays((first, second))
    play = plays[seed % len(plays)]
    verdict = judge(start, [(first, second)], mover, observation_of(play.result, mover))
    assert (verdict.kind, verdict.candidates[0].play) == (Kind.LEGAL, play)


def test_an_illegal_play_does_not_snap_to_the_nearest_legal_one():
    verdict = verdict_on(OPENING, (3, 1), "8/5 6/4")
    assert (verdict.kind, verdict.candidates[0].violation.fault) == (Kind.ILLEGAL, Fault.WRONG_DISTANCE)


def test_a_checker_that_a_pile_may_hide_is_asked_about_and_not_called_borne_off():
    def verdict_with_full_six_point(seen):
        observation = observation_of(OPENING.play(seen).result, own={7: {2: 30.0}})
        observation.checkers.full[Orientation().place(6)] = True
        return judge(OPENING, [(6, 1)], Side.LIGHT, observation)

    verdict = verdict_with_full_six_point("13/7 8/off")
    assert (verdict.kind, verdict.candidates[0].result) == (Kind.UNSURE, OPENING.play("13/7 8/6").result)
    verdict = verdict_with_full_six_point("8/7 6/off")
    assert (verdict.kind, verdict.candidates[0].violation.fault) == (Kind.ILLEGAL, Fault.BEAR_OFF_EARLY)


def test_an_untouched_board_is_a_reminder_or_a_pass():
    assert verdict_on(OPENING, (3, 1), "").kind is Kind.UNCHANGED
    assert verdict_on(ON_THE_BAR, (6, 6), "").kind is Kind.LEGAL


def test_a_checker_between_two_points_goes_where_the_dice_allow():
    verdict = verdict_on(OPENING, (3, 1), "8/5 6/5", own={5: {1: 0, 2: 0}, 4: {0: 0, 1: 0}})
    assert (verdict.kind, str(verdict.candidates[0].play)) == (Kind.LEGAL, "8/5 6/5")


def test_split_evidence_is_a_question_with_both_plays():
    unclear = {24: {1: 0, 2: 0}, 23: {0: 0, 1: 0}, 6: {4: 0, 5: 0}, 5: {1: 0, 2: 0}}
    verdict = verdict_on(OPENING, (3, 1), "8/5 6/5", own=unclear)
    assert verdict.kind is Kind.UNSURE
    assert {str(each.play) for each in verdict.candidates[:2]} == {"8/5 6/5", "24/23 8/5"}


@pytest.mark.parametrize("whose", ["mover", "opponent"])
def test_one_missed_checker_is_never_an_accusation(whose):
    result = OPENING.play("8/5 6/5").result
    missed = {"own" if whose == "mover" else "other": {13: {4: 0, 5: 7.5}}}
    assert judge(OPENING, [(3, 1)], Side.LIGHT, observation_of(result, **missed)).kind is Kind.UNSURE


def test_a_checker_that_is_missed_after_its_row_was_tidied_is_never_an_accusation():
    seen = observation_of(OPENING.play("8/5 6/5").result, own={24: {1: 0, 2: 7.5}})
    seen.checkers.touch[Orientation().place(24)] = Touch.TOUCHED
    assert verdict_after(OPENING, (3, 1), observation_of(OPENING.turned), seen).kind is Kind.UNSURE


def test_a_missing_checker_is_sought_in_a_pile_before_it_is_taken_as_borne_off():
    verdict = verdict_on(OPENING, (5, 2), "13/6", own={6: {5: 0, 6: 2, 7: 4}})
    assert (verdict.kind, str(verdict.candidates[0].play)) == (Kind.LEGAL, "13/6")


def test_a_cover_matters_only_if_a_checker_may_be_under_it():
    assert verdict_on(OPENING, (3, 1), "8/5 6/5", own={5: ANYTHING}, hidden=[5]).kind is Kind.OBSTRUCTED
    assert verdict_on(OPENING, (3, 1), "8/5 6/5", own={16: ANYTHING}, hidden=[16]).kind is Kind.LEGAL
    assert verdict_on(OPENING, (3, 1), "8/5 6/4", own={16: ANYTHING}, hidden=[16]).kind is Kind.OBSTRUCTED


def test_a_checker_under_a_cover_is_not_taken_as_borne_off():
    start = position({6: 2, 5: 2}, {1: 2})
    assert verdict_on(start, (6, 5), "6/off 5/off", own={1: ANYTHING}, hidden=[1]).kind is Kind.OBSTRUCTED


def test_with_no_roll_given_the_play_names_the_rolls_that_fit():
    def unrolled(play):
        return judge(OPENING, ALL_ROLLS, Side.LIGHT, observation_of(OPENING.play(play).result)).candidates[0]

    assert unrolled("13/7 8/7").rolls == ((6, 1),)
    assert set(unrolled("24/18").rolls) == {(4, 2), (5, 1)}
    assert unrolled("8/11 6/5").violation.fault is Fault.WRONG_DIRECTION


def test_a_row_that_vanishes_is_never_an_accusation():
    assert verdict_on(OPENING, (3, 1), "8/5 6/5 13/off(4)").kind is Kind.UNSURE


@pytest.mark.parametrize(("touch", "kind"), [(Touch.SHADED, Kind.ILLEGAL), (Touch.SAME_CHECKERS, Kind.UNSURE)])
def test_the_shadow_of_a_hand_that_has_gone_does_not_weaken_what_an_untouched_point_says(touch, kind):
    """The 5-point is hard to count, and only its pixels say that the checker did not land there."""
    state, place = State(OPENING, Side.LIGHT, Orientation()), Orientation().place(5)
    memory = Memory.blank().showing(state.board, observation_of(OPENING.turned).checkers)
    shaded = observation_of(OPENING.turned)
    clear = observation_of(OPENING.play("8/4 24/23").result, own={5: {1: 0.5}, 4: {0: 3.0}})
    shaded.checkers.touch[place], clear.checkers.touch[place] = touch, Touch.UNTOUCHED
    for each in (shaded, clear):
        memory = memory.after_look(each.checkers, Weights())
    look = Look(clear, Signs(), Weights())
    assert verdicts.judge(Hypothesis(state, MatchContext(), memory), ((3, 1),), look).kind is kind


PILED = position({6: 1, 3: 6, 2: 2, 1: 4, 23: 2}, {7: 1, 6: 2, 5: 4, 4: 3, 3: 5})


def with_pile(result, point, *, beside=None):
    """The row on this point is full, shows five, and was just handled."""
    seen = observation_of(result, own={point: {count: 0.3 * (count - 5) for count in range(5, 16)}})
    place = Orientation().place(point)
    seen.checkers.full[place], seen.checkers.handled[place] = True, 4.0
    return replace(seen, checkers=replace(seen.checkers, beside=beside))


def verdict_after(start, dice, first, *looks):
    state = State(start, Side.LIGHT, Orientation())
    memory = Memory.blank().showing(state.board, first.checkers)
    for each in looks:
        memory = memory.after_press(each.checkers, Weights())
    return verdicts.judge(Hypothesis(state, MatchContext(), memory), (dice,), Look(looks[-1], Signs(), Weights()))


def test_a_checker_that_was_put_on_a_pile_and_taken_off_again_leaves_it_as_it_was():
    plays = (PILED.turned, PILED.play("6/3").result, PILED.play("6/2").result)
    verdict = verdict_after(PILED, (4, 3), *(with_pile(each, 3) for each in plays))
    assert (verdict.kind, str(verdict.candidates[0].play)) == (Kind.LEGAL, "6/2")


@pytest.mark.parametrize(
    ("beside", "kind", "doubtful"),
    [((2, 2), Kind.LEGAL, False), ((2, 3), Kind.UNSURE, False), ((0, 0), Kind.LEGAL, True)],
)
def test_a_play_onto_a_pile_in_the_bear_off_is_sure_only_if_no_checker_left_the_board(beside, kind, doubtful):
    start = position({4: 3, 2: 4, 1: 6}, {6: 5, 5: 5, 4: 5})
    before = with_pile(start.turned, 1, beside=beside[0])
    verdict = verdict_after(start, (3, 1), before, with_pile(start.play("4/1 2/1").result, 1, beside=beside[1]))
    assert (verdict.kind, verdict.doubtful) == (kind, doubtful)


@pytest.mark.parametrize(
    ("dice", "play", "beside", "kind", "doubtful"),
    [
        ((5, 1), "7/2 3/2", (None, None), Kind.LEGAL, True),
        ((5, 1), "7/2 3/2", (0, 1), Kind.UNSURE, False),
        ((6, 5), "8/2 7/2", (None, None), Kind.LEGAL, False),
    ],
)
def test_a_second_checker_that_leaves_a_home_point_for_a_pile_may_have_been_taken_off(
    dice, play, beside, kind, doubtful
):
    start = position({9: 2, 8: 1, 7: 2, 3: 4, 2: 4, 1: 2}, {6: 5, 5: 5, 4: 5})
    before = observation_of(start.turned)
    before = replace(before, checkers=replace(before.checkers, beside=beside[0]))
    verdict = verdict_after(start, dice, before, with_pile(start.play(play).result, 2, beside=beside[1]))
    assert (verdict.kind, verdict.doubtful, verdict.candidates[0].play) == (kind, doubtful, start.play(play))


@pytest.mark.parametrize(("nats", "kind"), [(3.0, Kind.UNSURE), (7.5, Kind.LEGAL)])
def test_a_checker_is_not_taken_as_borne_off_when_something_as_large_has_come_to_an_empty_point(nats, kind):
    start = position({6: 4, 5: 1, 3: 2, 2: 2, 1: 3}, {1: 1})
    seen = observation_of(start.play("6/1 3/off").result, own={8: {1: nats}})
    seen.checkers.touch[Orientation().place(8)] = Touch.TOUCHED
    verdict = verdict_after(start, (5, 3), observation_of(start.turned), seen)
    assert verdict.kind is kind
    if kind is Kind.UNSURE:
        assert [each.result for each in verdict.candidates] == [
            start.play(each).result for each in ("6/1 3/off", "6/1 3/8")
        ]


@pytest.mark.parametrize(("beside", "doubtful"), [((6, 6), True), ((6, 7), False)])
def test_a_checker_that_seems_borne_off_may_lie_on_the_row_that_the_play_fills(beside, doubtful):
    start = position({3: 1, 2: 2, 1: 4}, {3: 2})
    before = observation_of(start.turned)
    before = replace(before, checkers=replace(before.checkers, beside=beside[0]))
    verdict = verdict_after(start, (5, 2), before, with_pile(start.play("3/1 2/off").result, 1, beside=beside[1]))
    assert (verdict.kind, verdict.doubtful) == (Kind.LEGAL, doubtful)


def test_more_checkers_beside_the_board_than_a_play_bears_off_may_have_left_a_pile_unseen():
    start = position({4: 1, 3: 2, 2: 4, 1: 7}, {2: 1, 1: 1})
    before, after = with_pile(start.turned, 1, beside=7), with_pile(start.play("4/off").result, 1, beside=9)
    for each in (before, after):
        each.checkers.counts[Orientation().place(1), 0], each.checkers.handled[:] = 5, -6.0
    assert verdict_after(start, (6, 1), before, after).kind is Kind.UNSURE


@pytest.mark.parametrize(("shown", "doubtful"), [(2, True), (3, False)])
def test_a_missed_checker_that_comes_into_view_is_not_surely_one_that_arrived(shown, doubtful):
    start = position({4: 1, 3: 4, 2: 4, 1: 2}, {6: 5, 5: 5, 4: 5})
    before = observation_of(start.turned, own={1: {1: 0, 2: 7.5}})
    after = observation_of(start.play("3/off 2/1").result, own={1: {3: 7.5, shown: 0}}, before=before)
    verdict = verdict_after(start, (3, 1), before, after)
    assert (verdict.kind, verdict.doubtful) == (Kind.LEGAL, doubtful)


def test_a_side_that_the_camera_keeps_missing_is_not_accused_of_a_checker_that_cannot_be_seen():
    start = position({12: 1, 10: 1, 6: 5, 1: 8}, {6: 5, 5: 5, 4: 5})
    first, gone = (with_pile(start.play(each).result, 1) for each in ("10/off", "12/off 10/off"))
    assert verdict_after(start, (4, 1), first, gone).kind is Kind.UNSURE

"""Each reason is checked against the position by plain counting, apart from the code that found it."""

import random
from collections import Counter
from itertools import product

import pytest

from pi_companion.coach import features
from pi_companion.coach.heuristic import Heuristic
from pi_companion.coach.hints import first_moves
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.reasons import explain, reasons
from pi_companion.language.coach_reasons import why
from pi_companion.language.phrasing import WRITTEN
from pi_companion.language.wording import sentence
from pi_companion.messages.advice import BestPlay, Engine, Mistake, Motive, Option
from pi_companion.rules import BAR, Move, Position
from pi_companion.rules.sides import Side
from tests.rules.positions import played_into, position


def checkers(counts):
    return [point for point in range(1, BAR + 1) for _ in range(counts[point])]


def own(play):
    return checkers(play.result.opponent)


def theirs(result):
    """In the numbering of the player who has moved, with 0 for the bar."""
    return [BAR - point for point in checkers(result.mover)]


def shots(result):
    rolls = [dice for dice in product(range(1, 7), repeat=2) if dice[0] >= dice[1]]
    hitting = [
        dice for dice in rolls if any(p.result.mover[BAR] > result.opponent[BAR] for p in result.legal_plays(dice))
    ]
    return sum(len(set(dice)) for dice in hitting)


def in_contact(play):
    return max(own(play)) > min(theirs(play.result))


def race(play):
    return sum(own(play)), sum(checkers(play.result.mover))


def wasted(before, dice, play):
    rolled = 2 * sum(dice) if dice[0] == dice[1] else sum(dice)
    if max(own(play)) > 6:
        return sum(min(move.start, 6) - min(move.end, 6) for move in play.moves)
    return rolled - sum(before) + sum(own(play))


def is_true(reason, start, dice, play, rival):
    before, mine, other = checkers(start.mover), own(play), own(rival)
    points, figures = reason.points, (reason.figure, reason.other)
    held = all(mine.count(point) > 1 for point in points) and bool(points)
    only_here = held and all(other.count(point) < 2 for point in points)
    new = only_here and all(before.count(point) < 2 for point in points)
    match reason.motive:
        case Motive.WINS:
            return not mine and other
        case Motive.HITS:
            hit = Counter(theirs(start.turned)) - Counter(theirs(play.result))
            return sorted(points) == sorted(hit) and play.result.mover[BAR] > rival.result.mover[BAR]
        case Motive.PRIME:
            in_a_row = points == tuple(range(points[0], points[0] + reason.figure))
            return held and in_a_row and reason.figure >= 4 and min(theirs(play.result)) < points[0]
        case Motive.ANCHOR:
            return new and min(points) >= 19 and min(theirs(play.result)) < min(points)
        case Motive.MAKES_POINT:
            return new and min(theirs(play.result)) < min(points)
        case Motive.KEEPS_POINT:
            return only_here and all(before.count(point) > 1 for point in points)
        case Motive.BEARS_OFF:
            return figures == (len(before) - len(mine), len(before) - len(other)) and len(mine) < len(other)
        case Motive.BREAKS_CONTACT:
            return not in_contact(play) and in_contact(rival) and figures == race(play) and figures[0] < figures[1]
        case Motive.STAYS_BACK:
            return in_contact(play) and not in_contact(rival) and figures == race(play) and figures[0] > figures[1]
        case Motive.ESCAPES:
            now, then, otherwise = (sum(point >= 19 for point in each) for each in (mine, before, other))
            return now < then and now < otherwise
        case Motive.SAFER:
            return figures == (shots(play.result), shots(rival.result)) and figures[0] < figures[1]
        case Motive.BRINGS_HOME:
            outside = [sum(point > 6 for point in each) for each in (before, mine, other)]
            return figures == (outside[0] - outside[1], outside[0] - outside[2]) and figures[0] > figures[1]
        case Motive.STAYS_IN_PLAY:
            return all(
                point <= 2 and other.count(point) > max(mine.count(point), before.count(point)) for point in points
            )
        case Motive.SPREADS:
            piles = [point for point in mine if before.count(point) < mine.count(point) >= 5]
            counted = figures == (mine.count(*points), other.count(*points))
            return counted and figures[0] < 5 <= figures[1] and not piles
        case Motive.WASTES_LESS:
            return figures == (wasted(before, dice, play), wasted(before, dice, rival)) and figures[0] < figures[1]


def turns(seed, games):
    """Of sensible games, which reach primes, races and bear-offs as random ones seldom do."""
    rng = random.Random(seed)
    for _ in range(games):
        start = Position.opening()
        while not start.points_lost:
            dice = rng.randint(1, 6), rng.randint(1, 6)
            plays = [option.play for option in Heuristic().plays(MatchState(start), dice)]
            yield start, dice, plays[0], rng.choice(plays)
            start = plays[0].result


def test_every_reason_is_true_of_the_position():
    last_two = position({5: 1, 2: 1}, {1: 3})
    finish = (last_two, (5, 2), last_two.play("5/off 2/off"), last_two.play("5/3 3/off"))
    seen = Counter()
    for start, dice, *pair in [finish, *turns(seed=1, games=8)]:
        for play, rival in (pair, pair[::-1]):
            for reason in reasons(start, dice, play, rival):
                assert is_true(reason, start, dice, play, rival), (start.id, dice, str(play), str(rival), reason)
                text = why([reason], Side.LIGHT, WRITTEN, "the rival")
                assert text and ("the rival" in text or not reason.other or "to go" in text)
                seen[reason.motive] += 1
    assert set(seen) == set(Motive)


@pytest.mark.parametrize(("start", "dice"), [("3t0AAOC7OwAABA", (2, 1)), ("xOfBwQDoZsMBAw", (4, 4))])
def test_no_reason_praises_a_pile_or_a_point_that_the_opponent_has_passed(start, dice):
    start = MatchState.from_id(start).position
    best = [option.play for option in Heuristic().plays(MatchState(start), dice)[:12]]
    for play, rival in product(best, repeat=2):
        assert all(is_true(reason, start, dice, play, rival) for reason in reasons(start, dice, play, rival))


def test_a_comparison_names_the_other_play():
    start = Position.opening()
    best = Option(start.play("24/21 13/9"), 0, 0.5)
    said = sentence(Mistake(Side.LIGHT, explain(start, (4, 3), best, start.play("6/2 6/3")), 0.26))
    assert "your play goes to the 2-point, too deep" in said and "a big mistake" in said
    safe = explain(start, (6, 5), Option(start.play("24/13"), 0, 0.5), start.play("13/2"))
    assert "the play 13/2 goes to" in sentence(BestPlay(Side.LIGHT, safe, Engine.GNUBG))


def test_with_nothing_to_count_it_says_only_that_the_engine_prefers_the_play():
    start = position({6: 5, 5: 5, 4: 5}, {6: 5, 5: 5, 4: 5})
    found = reasons(start, (2, 1), start.play("6/3"), start.play("5/2"))
    assert why(found, Side.LIGHT, WRITTEN, "the rival") == "The engine prefers it."


@pytest.mark.parametrize("seed", range(4))
def test_shots_are_the_rolls_that_can_legally_hit(seed):
    rng = random.Random(seed)
    for _ in range(25):
        # A few scattered checkers against many points bring up the rules on unplayable dice.
        places = rng.sample(range(1, BAR), 12)
        hitter = Counter(rng.choices([*places[:2], BAR], [4, 4, 1], k=rng.randint(1, 3)))
        target = {BAR - point: 2 if index < 5 else 1 for index, point in enumerate(places[2:])}
        result = position(hitter, target)
        assert features.shots(result.opponent, result.mover) == shots(result), result.id
    result = played_into(seed, 30)
    assert features.shots(result.opponent, result.mover) == shots(result)


def test_a_move_that_would_leave_a_die_unplayed_is_not_offered():
    start = position({24: 1, 3: 4, 2: 5, 1: 5}, {12: 2, 6: 13})
    assert first_moves(start, (6, 5)) == (Move(24, 18),)
    start = position({24: 1, 5: 2}, {7: 2, 6: 13})
    assert first_moves(start, (6, 4)) == (Move(24, 20),)

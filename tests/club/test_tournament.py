import random
from collections import Counter
from itertools import combinations

import pytest

from pi_companion.club.tournament import Format, Tournament, drawn_players, fixtures, standings
from pi_companion.errors import InputError


def tournament_of(count, kind):
    return Tournament(tuple(f"P{number}" for number in range(count)), kind)


def played_out(tournament, choose):
    winners = {}
    while ready := [each for each in fixtures(tournament, winners) if each.is_known and each.key not in winners]:
        winners[ready[0].key] = choose(ready[0])
    return winners


@pytest.mark.parametrize("count", [*range(2, 18), 128])
def test_a_knockout_leaves_one_player_unbeaten_and_has_byes_only_in_its_first_round(count):
    tournament, rng = tournament_of(count, Format.KNOCKOUT), random.Random(count)
    winners = played_out(tournament, lambda fixture: rng.randrange(2))
    lines = standings(tournament, winners)
    assert [line.lost for line in lines] == [0] + [1] * (count - 1)
    assert [line.place for line in lines[:2]] == [1, 2]
    by_round = Counter(fixture.round for fixture in fixtures(tournament, winners))
    assert all(size == 2 ** (max(by_round) - number) for number, size in by_round.items() if number > 1)


@pytest.mark.parametrize("count", range(2, 10))
def test_in_a_round_robin_all_meet_once_and_nobody_plays_twice_in_a_round(count):
    drawn = fixtures(tournament_of(count, Format.ROUND_ROBIN), {})
    assert sorted(tuple(sorted(each.players)) for each in drawn) == list(combinations(range(count), 2))
    assert set(Counter((each.round, player) for each in drawn for player in each.players).values()) == {1}


def test_players_with_as_many_wins_share_a_place():
    tournament = tournament_of(4, Format.ROUND_ROBIN)
    beats = {(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (2, 3)}
    winners = played_out(tournament, lambda fixture: int(fixture.players not in beats))
    assert [(line.place, line.won) for line in standings(tournament, winners)] == [(1, 2), (1, 2), (1, 2), (4, 0)]


@pytest.mark.parametrize(
    "pasted",
    [
        "\ufeffAnn\xa0Lee \r\n\r\n\tVa\u0308ino\u0308\u200b\rBob\n",
        "1. Ann Lee\n2.Väinö\n10) Bob\n11.\n12.",
        "1.\u2060 \u2060Ann Lee\n(2) Väinö\nBob",
        "#1 Ann Lee\n2: Väinö\n3 - Bob",
        "1 - Ann Lee\n2 - Väinö\n3 - Bob",
        "1\tAnn Lee\n2\tVäinö\n3\tBob",
        "1,Ann Lee\n2,Väinö\n3,Bob",
        "- Ann Lee\n•Väinö\n* Bob\n-",
        "Ann Lee,\nVäinö;\nBob",
    ],
)
def test_a_pasted_list_gives_the_same_players_as_a_clean_one(pasted):
    assert sorted(drawn_players(pasted, Format.KNOCKOUT, random.Random(0))) == ["Ann Lee", "Bob", "Väinö"]


@pytest.mark.parametrize(
    "names", [["1", "2", "3"], ["50 Pips", "2Fast", "3.14", "J. Lee", "Lee, Ann", "A/B + C#", "*Z*"]]
)
def test_what_only_looks_like_numbering_stays_in_a_name(names):
    assert set(drawn_players("\n".join(names), Format.KNOCKOUT, random.Random(0))) == set(names)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Ann", "from 2 to 24"),
        ("1. Ann\n2. Bob\n3. ann ", "twice"),
        ("Ann\n" + "x" * 41, "1 to 40"),
        ("x\n" * 25, "to 24"),
    ],
)
def test_a_list_that_cannot_be_drawn_is_refused_with_its_cause(names, cause):
    with pytest.raises(InputError, match=cause):
        drawn_players(names, Format.ROUND_ROBIN, random.Random(0))

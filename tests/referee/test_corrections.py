import datetime

import pytest

from pi_companion.match.match import Match
from pi_companion.match.terms import Occasion, Seat, Terms
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.messages.codec import dump_fact, load_fact
from pi_companion.rules.sides import Side
from pi_companion.storage.match_files.mat_check import check_match
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.match_files.mat_writer import write_mat
from tests.referee.scripted_game import ScriptedGame


def win(table, level=1):
    """Seat A wins a game."""
    table.begin()
    table.resign(Side.DARK, level)


@pytest.mark.parametrize(("post_crawford", "crawfords"), [(False, [True, False]), (True, [False, False])])
def test_a_match_starts_at_any_score(post_crawford, crawfords):
    table = ScriptedGame(length=5, score=(1, 4), post_crawford=post_crawford)
    win(table)
    table.begin(light=Seat.B)
    assert [(game.score, game.crawford) for game in table.match.games] == list(
        zip([(1, 4), (2, 4)], crawfords, strict=True)
    )


def test_the_match_after_one_with_a_starting_score_begins_level():
    table = ScriptedGame(length=3, score=(2, 0))
    win(table)
    table.begin()
    assert table.match.scores() == [(0, 0), (0, 0)]


@pytest.mark.parametrize("terms", [{"length": 5, "score": (5, 0)}, {"length": 5, "score": (-1, 0)}, {"score": (1, 0)}])
def test_a_match_cannot_start_at_a_score_that_it_cannot_have(terms):
    with pytest.raises(ValueError, match="score"):
        Terms(**terms)


def test_a_score_corrected_in_mid_game_outlasts_an_undo_and_is_in_the_record():
    table = ScriptedGame((3, 1), length=5)
    table.begin()
    table.play("8/5 6/5")
    heard = table.send(events.CorrectScore((4, 2)))
    assert heard == [say.ScoreCorrected(crawford=True), say.Score(("A", "B"), (4, 2), 5)]
    table.send(events.Undo())
    assert (table.game.turns, table.game.score, table.game.crawford) == ([], (4, 2), True)
    assert "; In game 1, before turn 2: the director corrected the score from 0-0 to 4-2" in write_mat(table.match)


def test_a_score_corrected_between_games_leaves_each_games_points_and_checks_cleanly():
    table = ScriptedGame(length=3)
    win(table, 3)
    table.send(events.CorrectScore((1, 0)))
    assert table.match.winner is None
    assert table.send(events.Undo()) == [say.Refused(say.Reason.NOTHING_TO_UNDO)]
    win(table, 2)
    assert (table.match.scores(), table.match.winner) == ([(0, 0), (1, 0), (3, 0)], Seat.A)
    assert [(each.points, each.warnings) for each in check_match(parse_mat(write_mat(table.match)))] == [
        (3, []),
        (2, []),
    ]
    assert Match.of(load_fact(dump_fact(fact)) for fact in table.facts) == table.match


@pytest.mark.parametrize(
    "event", [events.CorrectScore((5, 0)), events.CorrectScore((0, -1)), events.CorrectClock(Seat.A, 0)]
)
def test_an_impossible_correction_changes_nothing(event):
    table = ScriptedGame(length=5, clock=True)
    table.begin()
    before = table.match
    assert [each.reason for each in table.send(event)] == [say.Reason.BAD_INPUT]
    assert table.match == before


def test_a_corrected_clock_runs_on_from_its_new_time():
    table = ScriptedGame((3, 1), length=5, clock=True, delay_seconds=0)
    table.begin()
    table.send(events.CorrectClock(Seat.A, 90))
    table.now += 10_000
    table.send(events.Tick())
    assert table.referee.status.clocks.reserves_ms == (80_000, 600_000)
    assert "the director corrected the clock of player 1 from 10:00 to 1:30" in write_mat(table.match)


def test_the_occasion_goes_into_the_headers():
    table = ScriptedGame(length=1, occasion=Occasion('The "Open"', "Turku", 2, datetime.date(2026, 1, 31)))
    win(table)
    assert {
        '; [Site "Turku"]',
        "; [Event \"The 'Open'\"]",
        '; [Round "2"]',
        '; [EventDate "2026.01.31"]',
    } <= set(write_mat(table.match, "2026-02-01T00:10").splitlines())

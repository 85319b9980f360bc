"""Short matches to review, and a reviewer for them."""

from contextlib import closing

from pi_companion.coach.analysis.records import from_journal
from pi_companion.messages import events
from pi_companion.storage.journal import StoredMatch, journal_file
from pi_companion.storage.journal_writer import JournalWriter
from tests.referee.scripted_game import ScriptedGame


def short_match():
    """Ann throws away a 3-1, Bob makes his five-point, and then she doubles for no reason and he passes."""
    table = ScriptedGame((3, 1), (3, 1), length=0, names=("Ann", "Bob"))
    table.begin()
    table.play("6/3 6/5")
    table.roll()
    table.play("8/5 6/5")
    table.send(events.Double(table.game.player))
    table.send(events.Pass(table.game.player.other))
    return table


def record_of(table, key="key"):
    return from_journal(StoredMatch(1, key, "2026-01-01", False, tuple(table.facts), table.match))


def store_in_journal(table):
    with closing(JournalWriter(journal_file())) as journal_writer:
        journal_writer.write(table.facts)


def reviewed(reviewer, record, plies=2):
    found = reviewer.review(record, lambda done, total: None, plies=plies)
    reviewer.count_for_players(found)
    return found

"""Plays matches while mishaps happen, and checks that every match was kept."""

from collections import deque
from contextlib import closing
from dataclasses import dataclass, field

from pi_companion.storage.journal import Journal
from pi_companion.storage.match_files.mat_check import check_match
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.match_files.mat_writer import write_mat

QUIET_STEPS = 6


@dataclass
class Outcome:
    records: list = field(default_factory=list)
    """Each match as the referee had it at its end, as its match file."""
    resources: list = field(default_factory=list)
    """After each match."""
    reports: list = field(default_factory=list)
    """A mishap's name, and what was said of it."""
    unreported: list = field(default_factory=list)


def play(table, matches, mishaps, progress=lambda outcome: None):
    """`mishaps` are pairs of the match in which one is to begin, counted from 0, and the mishap."""
    outcome, due = Outcome(), deque(mishaps)
    mishap = steps = words = None
    while len(outcome.records) < matches:
        if steps is None and due and due[0][0] <= len(outcome.records):
            mishap = due.popleft()[1]
            steps = _after_quiet_steps(mishap(table))
        if not table.step():
            outcome.records.append(write_mat(table.session.status.match))
            outcome.resources.append(table.resources())
            if steps is None:
                assert check_match(parse_mat(table.look_back()))[-1].winner is not None
                progress(outcome)
            table.begin_next_match()
        while words and table.said:
            if words in (sentence := table.said.pop(0)):
                outcome.reports.append((mishap.__name__, sentence))
                words = None
        if steps is None:
            table.said.clear()
        elif words is None and (words := next(steps, False)) is False:
            steps = words = None
        elif words is None:
            table.said.clear()
    if steps:
        steps.close()
        outcome.unreported.append(f"{mishap.__name__}: {words}")
    outcome.unreported += [each.__name__ for _, each in due]
    return outcome


def stored_records(file):
    with closing(Journal(file)) as journal:
        matches = (journal.match(number).match for number in reversed(journal.numbers()))
        return [write_mat(match) for match in matches if match.is_over]


def _after_quiet_steps(steps):
    yield from [None] * QUIET_STEPS
    yield from steps

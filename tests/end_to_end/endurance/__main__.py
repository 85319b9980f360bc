"""Plays simulated matches in one process, with the page, coach and journal on, while things go wrong. It needs gnubg.

python -m tests.end_to_end.endurance --matches 50
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import click

from tests.end_to_end.endurance.course import play, stored_records
from tests.end_to_end.endurance.mishaps import MISHAPS
from tests.end_to_end.endurance.table import EnduranceTable

SLACK = {"MB": 10, "thousand allocations": 5, "threads": 2, "open files": 2}
"""They swing by this much from match to match. The allocations would show a leak long before the megabytes did."""


def show(outcome):
    figures = ", ".join(f"{value:.0f} {name}" for value, name in zip(outcome.resources[-1], SLACK, strict=True))
    print(f"after match {len(outcome.records)}: {figures}", flush=True)


@click.command(help=__doc__)
@click.option("--matches", default=50, type=click.IntRange(20))
@click.option("--length", default=7)
@click.option("--seed", default=4)
def main(matches, length, seed):
    fifth = matches // 5
    mishaps = [(2 * fifth + index * fifth // 4, mishap) for index, mishap in enumerate(MISHAPS)]
    with tempfile.TemporaryDirectory() as folder:
        with EnduranceTable(Path(folder), seed, length) as table:
            outcome = play(table, matches, mishaps, show)
            failures = [] if table.phone.is_alive() else ["the page that kept reading was cut off"]
        stored = stored_records(table.journal)
    for name, sentence in outcome.reports:
        print(f"{name.replace('_', ' ')}: {sentence}")
    print(table.players.tally)
    print(f"{sum(each in stored for each in outcome.records)} of {matches} matches are in the journal as played")
    failures += [f"not reported: {each}" for each in outcome.unreported]
    if stored != outcome.records:
        failures.append("the journal differs from what was played")
    if wrong := table.players.tally.wrong_records:
        failures.append(f"{wrong} turns were recorded wrongly with no mark")
    for (name, slack), values in zip(SLACK.items(), zip(*outcome.resources, strict=True), strict=True):
        early, late = median(values[fifth : 2 * fifth]), median(values[-fifth:])
        print(f"{name}: a median of {early:.0f} in the second fifth of the matches, and {late:.0f} in the last")
        if late > early + slack:
            failures.append(f"{name} grew")
    sys.exit("; ".join(failures) or None)


if __name__ == "__main__":
    main()

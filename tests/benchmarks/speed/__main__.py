"""Measures each stage beside its baseline, and exits 1 if a target is missed. It needs Linux, and a quiet machine.

python -m tests.benchmarks.speed [STAGE...]
"""

import sys
import tempfile
from pathlib import Path

import click

from tests.benchmarks.speed import journals, live, verdicts

STAGES = {
    "verdicts": verdicts.measure,
    "presses": live.presses,
    "rest": live.rest,
    "memory": live.memory,
    "journals": journals.measure,
}


@click.command(help=__doc__)
@click.argument("stages", nargs=-1, type=click.Choice(list(STAGES)))
def main(stages):
    is_met = True
    for stage in stages or STAGES:
        with tempfile.TemporaryDirectory() as folder:
            for figure in STAGES[stage](Path(folder)):
                print(figure, flush=True)
                is_met &= figure.is_met
    sys.exit(not is_met)


if __name__ == "__main__":
    main()

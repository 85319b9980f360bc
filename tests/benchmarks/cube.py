"""How often the cube is seen where it was put, in the first turns of simulated matches with many doubles."""

from collections import Counter, defaultdict
from dataclasses import replace

import click
import cv2

from pi_companion.simulator.customs import random_customs
from pi_companion.simulator.video import CubeForm, MatchVideo
from pi_companion.simulator.video.conditions import random_conditions
from pi_companion.storage.layouts import load_layout
from tests.vision.cube_films import tally

TURNS = 20
PICTURES_A_SECOND = 0.7


def video_of(seed):
    customs = replace(random_customs(seed), doubling=0.25, doubling_lead=-1)
    conditions = replace(random_conditions(seed), cube=list(CubeForm)[seed % 3])
    layout = load_layout("joompex" if seed % 4 == 0 else "classic")
    return MatchVideo(layout, seed, 25, customs, conditions, rate=PICTURES_A_SECOND, max_turns=TURNS)


@click.command(help=__doc__)
@click.option("--first", default=1, help="The first seed.")
@click.option("--last", default=24, help="The last seed.")
def main(first, last):
    cv2.setNumThreads(1)
    totals = defaultdict(Counter)
    for seed in range(first, last + 1):
        video = video_of(seed)
        counts = tally(video)
        totals[video.conditions.cube].update(counts)
        click.echo(f"seed {seed}, {video.conditions.cube}: {dict(counts)}", err=True)
    for form, counts in totals.items():
        click.echo(f"{form}: {dict(counts)}")


if __name__ == "__main__":
    main()

"""The host's part of arm64.sh. Drawing the pictures under emulation would cost more than reading them."""

import json
from pathlib import Path

import click

from pi_companion.match.terms import Terms
from pi_companion.session.simulated_match import play_headless
from pi_companion.session.storage import Storage
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import Recorder

main = click.Group()


@main.command()
@click.argument("folder", type=Path)
def record(folder):
    players, match = play_headless(load_layout("classic"), 1, Terms(), storage=Storage(recorder=Recorder(folder)))
    assert not players.tally.wrong_records
    truth = {"positions": [turn.play.result.id for turn in match.games[0].turns], "illegal": players.tally.illegal_made}
    (folder / "truth.json").write_text(json.dumps(truth))


@main.command()
@click.argument("folder", type=Path)
@click.argument("verdicts", type=click.File())
def compare(folder, verdicts):
    answers = [json.loads(line) for line in verdicts]
    positions = [each["position"] for each in answers if each.get("verdict") == "legal"]
    illegal = sum(each.get("verdict") == "illegal" for each in answers)
    assert {"positions": positions, "illegal": illegal} == json.loads((folder / "truth.json").read_text())
    (result,) = (each["result"] for each in answers if "result" in each)
    click.echo(f"All {len(positions)} turns are right, all {illegal} illegal plays were caught, and it ended {result}.")


if __name__ == "__main__":
    main()

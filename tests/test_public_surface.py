"""What programs may be written against. Add to these lists, and never take from them."""

import click
import pytest

from pi_companion import rules
from pi_companion.cli.commands import commands

FLAGS = {
    "demo": "--headless --terminal --seed --layout --length --export --force --host --port --language --json --variant",
    "run": "--camera --layout --board --corners --length --names --manner --cube --no-cube --jacoby --no-jacoby "
    "--beavers --no-beavers --own-dice --electronic-dice --hands-free --no-hands-free --clock --no-clock "
    "--start --coaching --pi --lesson --new --resume --record --appliance --host --port --language --settings "
    "--variant --score --post-crawford --event --site --round --date --json",
    "club": "--demo --broker --host --port --language",
    "club broker": "--boards --host --port",
    "read": "--layout --corners --dice-only --save --force --json",
    "calibrate": "--camera --photo --layout --corners --force --settings --json",
    "doctor": "--camera --wiring --settings --json",
    "pair": "--port --settings",
    "replay": "",
    "transcribe": "--output -o --force --names --variant --layout --json",
    "settle": "--host --port --settings",
    "check": "--json",
    "matches": "",
    "matches list": "--limit --json",
    "matches show": "--pictures --force --json",
    "matches export": "--output -o --force",
    "dice": "--count --settings",
    "dice verify": "--game --json",
    "dice stats": "--json",
    "hint": "--top --built-in --json",
    "review": "--game --progress --json",
}


def test_the_rules_export_just_what_the_manual_lists():
    assert rules.__all__ == [
        "BAR",
        "OFF",
        "Correction",
        "Fault",
        "Move",
        "Play",
        "Position",
        "Variant",
        "Violation",
        "find_violation",
    ]
    assert {name for name in dir(rules.Position) if not name.startswith("_")} == {
        *("mover", "opponent", "opening", "from_id", "id", "turned", "shared_points", "points_lost"),
        *("legal_plays", "allowed_plays", "play", "checkers"),
    }


@pytest.mark.parametrize(("path", "flags"), FLAGS.items())
def test_each_command_keeps_its_flags(path, flags):
    command = commands
    for name in path.split():
        command = command.commands[name]
    options = (each for each in command.params if isinstance(each, click.Option))
    assert {flag for each in options for flag in (*each.opts, *each.secondary_opts)} >= set(flags.split())

"""Drills: further positions for each lesson's skill. `python -m calibration.training.drills` finds them."""

from functools import cache
from importlib.resources import files
from typing import Literal

from msgspec import json

from pi_companion.language import N_
from pi_companion.messages.advice import CubeChoice, CubeOption, Motive, Option
from pi_companion.value import Value

TASKS = {
    "moving": N_("Move two checkers so that they meet on a point where you have none yet."),
    "doubles": N_("Use your four moves to put two checkers on each of two new points."),
    "blocked": N_("Move one of your farthest checkers with both dice. One die is blocked, so begin with the other."),
    "hitting": N_("Hit a lone dark checker, and put it on the bar."),
    "entering": N_("Enter with the die that is open. Then hit with the other."),
    "larger-die": N_("Only one of the dice can be played. Play the right one."),
    "bearing-off": N_("Take two checkers off the board."),
    "gammons": N_("Save yourself from the gammon."),
    "notation": N_("Play {play}."),
    "opening": N_("Find the best play."),
    "safety": N_("Leave no checker where dark can hit it."),
    "anchors": N_("Make an anchor in dark's home board."),
    "primes": N_("Make your wall longer."),
    "race": N_("Bring two checkers home, without wasting a pip."),
    "cube": N_("You have {own} pips to go, and dark has {other}. Do you double, or just roll?"),
    "taking": N_("Light has {own} pips to go, and you have {other}. Do you take, or pass?"),
}
"""What the drills of each skill ask for. A skill has the name of the lesson that teaches it."""
SKILL_OF_MOTIVE = {
    Motive.WINS: "bearing-off",
    Motive.HITS: "hitting",
    Motive.PRIME: "primes",
    Motive.ANCHOR: "anchors",
    Motive.MAKES_POINT: "opening",
    Motive.BEARS_OFF: "bearing-off",
    Motive.BREAKS_CONTACT: "race",
    Motive.SAFER: "safety",
    Motive.BRINGS_HOME: "race",
    Motive.WASTES_LESS: "race",
}


class Drill(Value):
    """A position as an XGID, and GNU Backgammon's choice in it, which is the only one that does what the task asks."""

    position: str
    answer: str


class DrillFile(Value):
    """The content of `drills.json`."""

    version: Literal[1]
    skills: dict[str, tuple[Drill, ...]]


@cache
def drills() -> dict[str, tuple[Drill, ...]]:
    return json.decode(files("pi_companion.coach").joinpath("drills.json").read_bytes(), type=DrillFile).skills


def skill_of(best: Option | CubeOption) -> str | None:
    """The skill that a player lacked who missed this choice, if its reasons point to one."""
    if isinstance(best, CubeOption):
        return "taking" if best.choice in (CubeChoice.TAKE, CubeChoice.PASS) else "cube"
    return next((SKILL_OF_MOTIVE[each.motive] for each in best.reasons if each.motive in SKILL_OF_MOTIVE), None)

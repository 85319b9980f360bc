"""`pi-companion hint` gives the best plays or cube action in any position."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import click

from pi_companion.cli import options
from pi_companion.coach.engines import Engines
from pi_companion.coach.features import lacks_checkers
from pi_companion.coach.heuristic import Heuristic
from pi_companion.coach.hint_report import hint_fields
from pi_companion.coach.match_state import MatchState
from pi_companion.errors import InputError
from pi_companion.language.coach import cube_figures, engine_name
from pi_companion.messages.advice import CubeEquities
from pi_companion.rules import OFF, Position, Variant
from pi_companion.rules.notation import read_roll

OPTION = re.compile(r"--?[A-Za-z]+(-[a-z]+)?(=.*)?")
SHORTEST_ID = 12
LISTED_PLAYS = 5


# An XGID may begin with a dash.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("position")
@click.argument("dice", nargs=-1)
@click.option(
    "--top", type=click.IntRange(1), metavar="N", help="How many plays to list. By default 5, or all in JSON."
)
@click.option("--built-in", is_flag=True, help="Use the built-in evaluator, even if GNU Backgammon is installed.")
@options.as_json
def hint(position: str, dice: tuple[str, ...], top: int | None, built_in: bool, as_json: bool) -> None:
    """The best plays, and why. POSITION is a Position ID, GNU ID or XGID, and DICE is written 31.

    With no dice, here or in the ID, it is the cube decision.
    """
    if unknown := next(filter(OPTION.fullmatch, (position, *dice)), None):
        raise InputError(f"There is no option {unknown!r:.40}. See pi-companion hint --help.")
    # An ID that is pasted with its labels and without quotes arrives as several words.
    id_words = max((count for count, word in enumerate(dice, 1) if len(word) >= SHORTEST_ID), default=0)
    state = _match_state(" ".join([position, *dice[:id_words]]), "".join(dice[id_words:]))

    if _looks_like_hypergammon(state.position):
        click.echo(
            "The coach cannot judge Hypergammon. This is advice for backgammon, with the rest borne off.", err=True
        )

    found = hint_for(state, top or (None if as_json else LISTED_PLAYS), built_in=built_in)
    click.echo(json.dumps(found) if as_json else "\n".join(hint_lines(found, state)))


def hint_for(state: MatchState, top: int | None, *, built_in: bool = False) -> dict[str, Any]:
    if built_in:
        return hint_fields(Heuristic(), state, top)
    with closing(Engines()) as engines:
        return engines.using(lambda evaluator: hint_fields(evaluator, state, top))


def hint_lines(found: dict[str, Any], state: MatchState) -> Iterator[str]:
    yield from _play_lines(found["plays"]) if state.dice else _cube_lines(found["cube"])
    if not (state.dice or state.doubled):
        yield "For checker plays, give the dice too, such as 31."
    yield f"Judged by {engine_name(found['engine'])}."


def _match_state(position: str, dice: str) -> MatchState:
    try:
        state = MatchState.from_id(position)
    except ValueError as error:
        raise InputError(str(error)) from None
    if not dice:
        return state
    if not (roll := read_roll(dice)):
        raise InputError(f"{dice!r:.40} is not a roll. Write two dice from 1 to 6, such as 31.")
    if state.doubled:
        raise InputError("That ID has a double to answer first. Leave out the dice.")
    return replace(state, dice=roll)


def _looks_like_hypergammon(position: Position) -> bool:
    """An ID does not say which game it is from."""
    in_play = position.checkers - min(position.mover[OFF], position.opponent[OFF])
    return in_play <= Variant.HYPERGAMMON.checkers and lacks_checkers(position)


def _play_lines(plays: list[dict[str, Any]]) -> Iterator[str]:
    if not plays[0]["play"]:
        yield f"No checker can move, so the turn is lost. You win about {plays[0]['wins']:.0%} of games."
        return
    width = max(len(each["play"]) for each in plays)
    for rank, each in enumerate(plays, 1):
        yield f"{rank}. {each['play']:{width}}  {each['equity']:+.3f}  wins {each['wins']:4.0%}  {each['why']}"
    if len(plays) > 1:
        yield "Each reason compares a play with the next."


def _cube_lines(cube: dict[str, Any]) -> Iterator[str]:
    yield f"Cube: {cube['verdict']}. {cube['why']}" if cube["action"] else cube["why"]
    if cube["equities"]:
        yield cube_figures(CubeEquities(**cube["equities"]))

"""`pi-companion hint`"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from pi_companion.cli import options
from pi_companion.errors import InputError
from pi_companion.rules.notation import read_roll

if TYPE_CHECKING:
    from pi_companion.coach.evaluator import Evaluation, Evaluator
    from pi_companion.coach.match_state import MatchState
    from pi_companion.messages.advice import Engine, Option

OPTION = re.compile(r"--?[A-Za-z]+(-[a-z]+)?(=.*)?")
SHORTEST_ID = 12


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
    from pi_companion.coach.engines import Engines
    from pi_companion.coach.heuristic import Heuristic

    if unknown := next(filter(OPTION.fullmatch, (position, *dice)), None):
        raise InputError(f"There is no option {unknown!r:.40}. See pi-companion hint --help.")
    # An ID that is pasted with its labels and without quotes arrives as several words.
    id_words = max((count for count, word in enumerate(dice, 1) if len(word) >= SHORTEST_ID), default=0)
    state = _match_state(" ".join([position, *dice[:id_words]]), "".join(dice[id_words:]))

    def rate(evaluator: "Evaluator") -> tuple["Engine", "list[Option] | Evaluation"]:
        return evaluator.engine, evaluator.plays(state, state.dice) if state.dice else evaluator.evaluate(state)

    with closing(Engines()) as engines, ThreadPoolExecutor(1) as thread:
        rating = thread.submit(rate, Heuristic()) if built_in else thread.submit(engines.using, rate)
        # The wording takes about as long to load as GNU Backgammon takes to start and think.
        from pi_companion.language.coach import engine_name

        engine, rated = rating.result()
    found, lines = (
        _plays(state, rated, top or (None if as_json else 5)) if isinstance(rated, list) else _cube(state, rated)
    )
    lines.append(f"Judged by {engine_name(engine)}.")
    click.echo(json.dumps({"engine": engine} | found) if as_json else "\n".join(lines))


def _match_state(position: str, dice: str) -> "MatchState":
    from pi_companion.coach.match_state import MatchState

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


def _plays(state: "MatchState", rated: "list[Option]", top: int | None) -> tuple[dict[str, Any], list[str]]:
    from pi_companion.coach.reasons import explained
    from pi_companion.language.coach import explanation
    from pi_companion.language.phrasing import WRITTEN
    from pi_companion.rules.sides import Side

    assert state.dice
    listed = explained(state.position, state.dice, rated, top or len(rated))
    whys = [explanation(option, Side.LIGHT, WRITTEN) for option in listed]
    if len(listed) == len(rated):
        only = "It is the only legal play." if rated[0].play.moves else "No checker can move."
        whys[-1] = only if len(rated) == 1 else "The engine prefers the others."
    plays = [
        {"play": str(each.play), "position": each.play.result.id, "equity": each.equity, "wins": each.wins, "why": text}
        for each, text in zip(listed, whys, strict=True)
    ]
    if not rated[0].play.moves:
        return {"plays": plays}, [
            f"No checker can move, so the turn is lost. You win about {rated[0].wins:.0%} of games."
        ]
    width = max(len(str(each.play)) for each in listed)
    lines = [
        f"{rank}. {each.play!s:{width}}  {each.equity:+.3f}  wins {each.wins:4.0%}  {text}"
        for rank, (each, text) in enumerate(zip(listed, whys, strict=True), 1)
    ]
    if len(rated) > 1:
        lines.append("Each reason compares a play with the next.")
    return {"plays": plays}, lines


def _cube(state: "MatchState", evaluation: "Evaluation") -> tuple[dict[str, Any], list[str]]:
    from pi_companion.coach.decisions import cube_option
    from pi_companion.language.coach import explanation
    from pi_companion.language.phrasing import WRITTEN
    from pi_companion.rules.sides import Side

    best = cube_option(state, evaluation)
    text = explanation(best, Side.LIGHT, WRITTEN)
    bar = _why_no_double(state)
    if bar:
        text = f"{bar} {text}"
    lines = [text if bar else f"Cube: {best.choice}. {text}"]
    if not state.doubled:
        lines.append("For checker plays, give the dice too, such as 31.")
    return {"plays": [], "cube": {"action": None if bar else best.choice, "wins": best.wins, "why": text}}, lines


def _why_no_double(state: "MatchState") -> str | None:
    if state.doubled or state.may_double:
        return None
    if not state.has_cube:
        return "This game has no cube."
    if state.crawford:
        return "Nobody may double in the Crawford game."
    if not state.cube.open_to(0):
        return "You may not double: your opponent owns the cube."
    return "A double gains nothing: winning this game already wins you the match."

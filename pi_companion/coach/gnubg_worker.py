"""Runs inside GNU Backgammon, on its own Python. Standard input is a socket, with one JSON line each way."""

import json
import os
from typing import Any

import gnubg  # type: ignore[import-not-found]

MAX_PLAYS = 4000
OPENING_COMMANDS = (
    "set display off",
    "set confirm new off",
    "set automatic game off",
    "set automatic roll off",
    "set player 0 human",
    "set player 1 human",
    "set threads 1",
)


def plays(dice: list[int]) -> list[Any]:
    gnubg.command("set dice {} {}".format(*dice))
    return [
        (each["move"], each["equity"], each["details"]["probs"][0], each["context"]["plies"])
        for each in gnubg.hint(MAX_PLAYS)["hint"]
    ]


def answer(request: dict[str, Any]) -> Any:
    for command in request["commands"]:
        gnubg.command(command)
    # A board that is refused raises nothing, and leaves the one before.
    if gnubg.positionid() != request["position"]:
        return None
    if request["dice"]:
        return plays(request["dice"])
    asked = gnubg.board(), gnubg.cubeinfo(), gnubg.evalcontext(request["cubeful"], request["plies"], 1, 1, 0.0)
    # In this order, the second call finds nearly all of its work in the cache.
    cube_equities = gnubg.cfevaluate(*asked)[1:3] if request["cubeful"] else None
    wins, wins_gammon, _, loses_gammon, _, cubeless = gnubg.evaluate(*asked)
    return (wins, wins_gammon, loses_gammon, *(cube_equities or (cubeless, cubeless)))


for opening in OPENING_COMMANDS:
    gnubg.command(opening)
with os.fdopen(os.dup(0)) as requests, os.fdopen(os.dup(0), "w") as replies:
    length = 0
    for request in map(json.loads, requests):
        if request["length"] != length:
            # Its cache takes the last game of a match for money play, and gives wild equities.
            gnubg.command("clear cache")
            length = request["length"]
        print(json.dumps(answer(request)), file=replies, flush=True)

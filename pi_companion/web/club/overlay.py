"""What the stream overlay adds to the scoreboard: the event, and winning chances for whoever has the key."""

import secrets

from starlette.routing import Route

from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.match_state import MatchState
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.rules.sides import Side
from pi_companion.value import Json, Value
from pi_companion.web.part import Part, posted

PLIES = 1
"""The chances come from the engine that hints come from, so they must not keep it for long."""


class _Key(Value):
    key: str


class Overlay(Part):
    """The chances are never part of the pushed state, so that no player's phone gets them.

    A streaming program cannot pair, so their route is open to spectators, and asks for the key instead.
    """

    name, public = "overlay", True
    script = "club/overlay.js"

    def __init__(self, status: Status, engines: Engines, key: str | None) -> None:
        self._status, self._engines, self._key = status, engines, key

    def routes(self) -> list[Route]:
        return [posted("/chances", _Key, self._chances)]

    def show(self, messages: list[Message], status: Status) -> None:
        self._status = status

    def state(self) -> Json:
        status, occasion = self._status, self._status.terms.occasion
        is_numbered = str(occasion.round).isdecimal()
        round_name = _("Round {number}", number=occasion.round) if is_numbered else str(occasion.round)
        return {
            "event": " · ".join(filter(None, [occasion.event, round_name])),
            "moment": status.match.in_play and f"{status.game.position.id} {status.game.player} {status.game.dice}",
        }

    def _chances(self, form: _Key) -> Json | None:
        if not self._key or not secrets.compare_digest(form.key.encode(), self._key.encode()):
            raise InputError(_("That is not the overlay_key of the settings."))
        status = self._status
        if not (status.match.in_play and status.terms.can_be_judged) or status.coaching.study:
            return None
        state = MatchState.of(status.match.terms, status.game)

        def chance_on_roll(engine: Evaluator) -> float:
            return engine.plays(state, state.dice)[0].wins if state.dice else engine.evaluate(state).wins

        wins = self._engines.using(chance_on_roll, PLIES)
        light = round(100 * (wins if status.game.player is Side.LIGHT else 1 - wins))
        return {Side.LIGHT: light, Side.DARK: 100 - light}

"""The source of electronic dice. It holds each game's seed until that is revealed."""

from collections.abc import Callable, MutableMapping

from pi_companion.match.fair_dice import derive, new_seed, seal
from pi_companion.messages import events, requests


class Dealer:
    """Answers the referee's requests for dice. The referee never holds a seed that is still secret."""

    def __init__(self, seeds: MutableMapping[str, str] | None = None, draw: Callable[[], str] = new_seed) -> None:
        """`seeds` keeps each seed by its hash."""
        self._seeds, self._draw = {} if seeds is None else seeds, draw

    def answer(self, request: requests.DiceRequest) -> events.Statement:
        if isinstance(request, requests.Seal):
            fresh = self._draw()
            self._seeds[seal(fresh)] = fresh
            return events.Sealed(seal(fresh))
        seed = self._seeds.get(request.seal.hash)
        if seed is None or isinstance(request, requests.Reveal):
            return events.Revealed(seed)
        return events.Thrown(derive(seed, request.seal.phrases, len(request.seal.throws) + 1))

"""A tournament's draw. Its fixtures and standings follow from the draw and the results alone."""

import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import count
from math import inf
from typing import Annotated

from msgspec import Meta

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.match.terms import MAX_NAME_CHARACTERS, Occasion, Terms, without_controls
from pi_companion.rules import Variant
from pi_companion.rules.scoring import MAX_LENGTH
from pi_companion.value import Value


class Format(StrEnum):
    """How a tournament is played."""

    KNOCKOUT = "knockout"
    ROUND_ROBIN = "round robin"


MAX_PLAYERS = {Format.KNOCKOUT: 128, Format.ROUND_ROBIN: 24}

_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")
_LIST_MARK = re.compile(
    r"^(?:[-*\u2013\u2014](?: |$)|[•·◦▪●‣] ?|\(?\d{1,3} ?[.):](?!\d) ?|#\d{1,3}[.:]? |\d{1,3} [-\u2013] )"
)
_BARE_NUMBER = re.compile(r"^\d{1,3}(?: |[,;] ?)")


class Tournament(Value):
    """A tournament as it was drawn. Everywhere else, a player is an index in `players`."""

    players: tuple[str, ...]
    format: Format = Format.KNOCKOUT
    length: Annotated[int, Meta(ge=1, le=MAX_LENGTH)] = 5
    variant: Variant = Variant.BACKGAMMON
    occasion: Occasion = Occasion()


class Fixture(Value):
    """One match of a tournament. A player is None until an earlier fixture has decided who it is."""

    number: int
    round: int
    players: tuple[int | None, int | None]

    @property
    def key(self) -> str:
        """It names the players too, so that a result never passes to others when an earlier one is corrected."""
        return "{}:{}:{}".format(self.number, *self.players)

    @property
    def is_known(self) -> bool:
        return None not in self.players


class Standing(Value):
    """One player's line in the standings. Players who are level share a place."""

    place: int
    name: str
    won: int
    lost: int


def _listed_names(text: str) -> list[str]:
    """The lines of a pasted list, without its bullets, its numbering and the commas at their ends."""
    pasted = _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).splitlines()
    lines = [line for each in pasted if (line := without_controls(" ".join(each.split())).strip(" ,;"))]
    # A number with no stop after it may begin a name, unless every line has one.
    is_bare = all(_BARE_NUMBER.match(line) and not _LIST_MARK.match(line) for line in lines)
    return [name for line in lines if (name := (_BARE_NUMBER if is_bare else _LIST_MARK).sub("", line))]


def drawn_players(text: str, kind: Format, rng: random.Random) -> tuple[str, ...]:
    """The names in a text that has one a line, in a random order."""
    names = _listed_names(text)
    if not 2 <= len(names) <= MAX_PLAYERS[kind]:
        raise InputError(_("Give from 2 to {most} names, one a line.", most=MAX_PLAYERS[kind]))
    uses = Counter(name.casefold() for name in names)
    for name in names:
        try:
            Terms(names=(name, name))
        except ValueError:
            most = MAX_NAME_CHARACTERS
            raise InputError(_("“{name}” is no name of 1 to {most} letters.", name=name[:60], most=most)) from None
        if uses[name.casefold()] > 1:
            raise InputError(_("“{name}” is in the list twice. Add an initial to tell them apart.", name=name))
    return tuple(rng.sample(names, len(names)))


def fixtures(tournament: Tournament, winners: Mapping[str, int]) -> list[Fixture]:
    """All fixtures in playing order. `winners` gives 0 or 1 for the key of each one that is decided."""
    players = len(tournament.players)
    return list(_knockout(players, winners) if tournament.format is Format.KNOCKOUT else _round_robin(players))


def _knockout(players: int, winners: Mapping[str, int]) -> Iterator[Fixture]:
    # This is a seeded bracket's order, which spreads the byes. A place beyond the last player is a bye.
    bracket = [0]
    while len(bracket) < players:
        bracket = [each for place in bracket for each in (place, 2 * len(bracket) - 1 - place)]
    remaining: list[int | None] = [*bracket]
    numbers, rounds = count(1), count(1)
    while len(remaining) > 1:
        pairs, remaining, round_number = zip(remaining[::2], remaining[1::2], strict=True), [], next(rounds)
        for first, second in pairs:
            if second is not None and second >= players:
                remaining.append(first)
                continue
            yield (fixture := Fixture(next(numbers), round_number, (first, second)))
            remaining.append(fixture.players[winners[fixture.key]] if fixture.key in winners else None)


def _round_robin(players: int) -> Iterator[Fixture]:
    """One player stays put while the others move round a circle. With an odd number, each sits out one round."""
    circle, numbers = list(range(players + players % 2)), count(1)
    for round_number in range(1, len(circle)):
        for first, second in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if max(first, second) < players:
                yield Fixture(next(numbers), round_number, (first, second))
        circle.insert(1, circle.pop())


def standings(tournament: Tournament, winners: Mapping[str, int]) -> list[Standing]:
    """A round robin is ranked by matches won, and a knockout by the round in which a player went out."""
    won: Counter[int | None] = Counter()
    lost: Counter[int | None] = Counter()
    went_out: dict[int | None, float] = {}
    for fixture in fixtures(tournament, winners):
        if fixture.key in winners:
            winner, loser = fixture.players[winners[fixture.key]], fixture.players[1 - winners[fixture.key]]
            won[winner] += 1
            lost[loser] += 1
            went_out[loser] = fixture.round
    players = range(len(tournament.players))
    merits = [went_out.get(each, inf) if tournament.format is Format.KNOCKOUT else won[each] for each in players]
    ranked = sorted(merits, reverse=True)
    lines = [
        Standing(1 + ranked.index(merits[each]), tournament.players[each], won[each], lost[each]) for each in players
    ]
    return sorted(lines, key=lambda line: (line.place, -line.won, line.lost, line.name.casefold()))

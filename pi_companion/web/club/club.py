"""The parts of the club's page: the television view, which anyone may see, and the director's controls."""

import random
from datetime import date
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, to_builtins
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pi_companion.club.club import Board, Club
from pi_companion.club.download import all_match_files
from pi_companion.club.protocol import MAX_BOARDS, BoardState, NextMatch
from pi_companion.club.schedule import Schedule
from pi_companion.club.store import Entry
from pi_companion.club.tournament import Format, Tournament, drawn_players, standings
from pi_companion.match.terms import Occasion
from pi_companion.rules import Variant
from pi_companion.rules.scoring import MAX_LENGTH
from pi_companion.value import Json, Value
from pi_companion.web import drawing
from pi_companion.web.part import Part, posted


class _Draw(Value):
    names: str
    format: Format
    length: Annotated[int, Meta(ge=1, le=MAX_LENGTH)]
    variant: Variant = Variant.BACKGAMMON
    occasion: Occasion = Occasion()


class _Result(Value):
    fixture: str
    winner: Annotated[int, Meta(ge=0, le=1)]
    losers_points: int | None = None


class _Reopen(Value):
    fixture: str
    without_device: bool = False


class Television(Part):
    """Every board, the fixtures and the standings."""

    name, public = "club", True
    script = "club/club.js"

    def __init__(self, club: Club) -> None:
        self._club = club
        club.changed = lambda: self.changed()

    def state(self) -> Json:
        club = self._club
        with club.lock:
            return {
                "link": club.link,
                "boards": [_board(name, board, club.next_matches.get(name)) for name, board in club.boards_in_order()],
                "tournament": club.schedule and _tournament(club.schedule),
            }


class Director(Part):
    """Drawing a tournament, typing results, moving fixtures, and the download."""

    name = "director"
    script = "club/director.js"

    def __init__(self, club: Club) -> None:
        self._club = club

    def routes(self) -> list[Route]:
        club = self._club
        return [
            posted("/club/draw", _Draw, self._draw),
            posted(
                "/club/result", _Result, lambda form: club.type_result(form.fixture, form.winner, form.losers_points)
            ),
            posted("/club/reopen", _Reopen, lambda form: club.reopen(form.fixture, without_device=form.without_device)),
            Route("/club/matches.zip", self._download),
        ]

    def _draw(self, form: _Draw) -> None:
        players = drawn_players(form.names, form.format, random.SystemRandom())
        occasion = replace(form.occasion, date=form.occasion.date or date.today())
        self._club.begin(Tournament(players, form.format, form.length, form.variant, occasion))

    def _download(self, request: Request) -> Response:
        with self._club.lock:
            content = all_match_files(self._club.store)
        headers = {"Content-Disposition": 'attachment; filename="matches.zip"'}
        return Response(content, headers=headers, media_type="application/zip")


def _board(name: str, board: Board, next_match: NextMatch | None) -> Json:
    state = board.state
    is_waiting = next_match is not None and not (state and state.club_match == next_match.id)
    return {
        "name": name,
        "online": board.online,
        "next": next_match.names if next_match and is_waiting else None,
        "awaited": next_match is not None and not is_waiting,
        "state": state and _drawn(state),
    }


@lru_cache(MAX_BOARDS)
def _drawn(state: BoardState) -> Json:
    """A play changes one board of many, and the others are pushed again as they were."""
    return to_builtins(state) | {"checkers": drawing.checkers(state.board())}


def _tournament(schedule: Schedule) -> Json:
    tournament, fixtures = schedule.tournament, []
    for fixture in schedule.fixtures:
        entry = schedule.entries.get(fixture.key, Entry())
        fixtures.append(
            {
                "key": fixture.key,
                "round": fixture.round,
                "names": schedule.names(fixture),
                "placed": fixture.key in schedule.entries,
                "board": entry.board,
                "winner": entry.winner,
                "score": entry.score,
            }
        )
    return to_builtins(tournament) | {
        "fixtures": fixtures,
        "standings": to_builtins(standings(tournament, schedule.winners)),
    }

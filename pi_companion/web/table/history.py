"""Stored matches, turn by turn."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.language import _, faults, page, wording
from pi_companion.language.phrases import capital, joined
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.states import kind_of_match
from pi_companion.match import facts
from pi_companion.match.game import CubeAction, Edit, Ending, Game, Turn
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages.codec import dump_turn
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.storage.journal import Journal, StoredMatch
from pi_companion.storage.match_files.mat_writer import write_mat
from pi_companion.value import Json, Value
from pi_companion.web import drawing
from pi_companion.web.part import Part, jpeg, posted

MATCHES_A_PAGE = 20
MAX_NUMBER = 10**12


class _Choice(Value):
    number: Annotated[int, Meta(ge=1, le=MAX_NUMBER)]


class History(Part):
    """The stored matches, and the way back to one that was left."""

    name = "history"
    script = "table/history.js"

    def __init__(self, file: Path, resume: Callable[[int], None]) -> None:
        self._file, self._resume = file, resume
        self._on_table = Match(closed=True)

    def routes(self) -> list[Route]:
        return [
            Route("/matches", self._list),
            Route("/matches/before/{number:int}", self._list),
            Route("/matches/{number:int}", self._match),
            Route("/matches/{number:int}.mat", self._export),
            Route("/pictures/{number:int}.jpg", self._picture),
            posted("/resume", _Choice, lambda choice: self._resume(choice.number)),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        self._on_table = status.match

    def _list(self, request: Request) -> Response:
        with closing(Journal(self._file)) as journal:
            numbers = journal.numbers(MATCHES_A_PAGE + 1, before=_number(request))
            found = [_summary(journal.readable_part(number), self._on_table) for number in numbers[:MATCHES_A_PAGE]]
        return JSONResponse({"matches": found, "more": len(numbers) > MATCHES_A_PAGE})

    def _match(self, request: Request) -> Response:
        with closing(Journal(self._file)) as journal:
            stored = journal.readable_part(_number(request))
            pictures: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
            for number, game, turn in journal.pictured_turns(stored.key):
                pictures[game][turn].append(number)
        seals = [{"game": each.game, "hash": each.hash, "seed": each.seed} for each in stored.match.seals]
        misread = _misread_entries(stored)
        games = [
            list(_steps(stored.match, index, pictures[index + 1], misread[index]))
            for index in range(len(stored.match.games))
        ]
        return JSONResponse(_summary(stored, self._on_table) | {"games": games, "seals": seals})

    def _export(self, request: Request) -> Response:
        with closing(Journal(self._file)) as journal:
            stored = journal.readable_part(_number(request))
        headers = {"Content-Disposition": f'attachment; filename="match-{stored.number}.mat"'}
        return Response(write_mat(stored.match, stored.began), media_type="text/plain", headers=headers)

    def _picture(self, request: Request) -> Response:
        with closing(Journal(self._file)) as journal:
            if content := journal.picture(_number(request)):
                return jpeg(content)
        raise HTTPException(404)


def _number(request: Request) -> int:
    return min(request.path_params.get("number", MAX_NUMBER), MAX_NUMBER)


def _summary(stored: StoredMatch, on_table: Match) -> Json:
    match = stored.match
    last_game = match.games[-1] if match.games else Game()
    is_in_play = not (match.closed or on_table.is_over) and (match.games, match.terms) == (
        on_table.games,
        on_table.terms,
    )
    return {
        "number": stored.number,
        "began": stored.began,
        "names": [page.player_name(seat, last_game, match.terms) for seat in Seat],
        "score": match.scores()[-1],
        "kind": kind_of_match(match.terms),
        "unfinished": stored.is_unfinished,
        "inPlay": is_in_play,
        "canGoOn": stored.can_go_on and not is_in_play,
        "damaged": bool(stored.damage),
    }


def _misread_entries(stored: StoredMatch) -> dict[int, set[int]]:
    """By game, the places among its entries from which a revision rewrote the record. Both count from 0."""
    misread: dict[int, set[int]] = defaultdict(set)
    match = Match(closed=True)
    for fact in stored.facts:
        match = match.after(fact)
        if isinstance(fact, facts.Revised) and fact.steps:
            misread[len(match.games) - 1].add(len(match.games[-1].entries))
        elif isinstance(fact, facts.GameAbandoned):
            misread.pop(len(match.games), None)
    return misread


def _steps(match: Match, index: int, pictures: dict[int, list[int]], misread: set[int]) -> Iterator[Json]:
    """The board at the start of a game, after each entry, and at its end. Pictures are by turn, counted from 1."""
    game, turns = match.games[index], 0
    phrasing = page.phrasing_in(game, match.terms)
    step: Json = {"checkers": drawing.checkers(match.terms.opening), "cube": None}
    yield step | {"text": _("The game begins.")}
    for place, entry in enumerate(game.entries):
        if isinstance(entry, Turn):
            turns += 1
            step["checkers"] = drawing.checkers(entry.play.result, entry.player.other)
            told = turn_fields(entry, phrasing) | {"notation": str(entry.play), "pictures": pictures.get(turns, [])}
        elif isinstance(entry, CubeAction):
            step["cube"] = _cube_after(entry)
            told = {"text": wording.sentence(entry, phrasing)}
        elif isinstance(entry, Edit):
            step["checkers"] = drawing.checkers(entry.position, entry.player)
            step["cube"] = drawing.cube_fields(entry.cube, game) if entry.cube.value > 1 else None
            told = {"text": _("The position is set, and it is {name}'s turn.", name=phrasing.who(entry.player))}
        else:
            told = {"text": _("Play was taken back to here, after the next roll had been seen.")}
        if place in misread:
            told["marks"] = [*told.get("marks", []), _("This was misread at first, and later pictures put it right.")]
        yield step | told
    yield step | {"text": _outcome(match, index, game, phrasing), "pictures": pictures.get(turns + 1, [])}


def _cube_after(action: CubeAction) -> Json:
    return {"value": action.value, "owner": action.player if action.word in ("take", "beaver") else None}


def turn_fields(turn: Turn, phrasing: Phrasing) -> Json:
    marks = []
    if turn.inferred:
        marks.append(_("The dice were inferred from the play."))
    if turn.doubtful:
        marks.append(_("The camera was unsure."))
    if turn.fault:
        marks.append(capital(_("illegal: {fault}.", fault=_(faults.NAMES[turn.fault]))))
    return dump_turn(turn) | {
        "text": wording.sentence(say.LegalPlay(turn.player, turn.play), phrasing),
        "dice": turn.rolls[0],
        "arrows": drawing.play_arrows(turn.play, turn.player),
        "marks": marks,
    }


def _outcome(match: Match, index: int, game: Game, phrasing: Phrasing) -> str:
    if (result := game.result) is None:
        return _("The game is unfinished.")
    won = wording.sentence(say.GameWon(result.winner, match.points(index), result.level, result.ending), phrasing)
    if result.ending is Ending.RESIGNED:
        return joined(_("{name} resigns.", name=phrasing.who(result.winner.other)), won)
    return won

"""Reviews of stored matches and of match files."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.coach.analysis.games import Step
from pi_companion.coach.analysis.records import MatchHeader, from_file, from_journal
from pi_companion.coach.analysis.reports import made_text, step_fields, summary_fields
from pi_companion.coach.analysis.review import PlacedStep, Review, is_mistake
from pi_companion.coach.analysis.review_queue import ReviewQueue
from pi_companion.coach.analysis.review_store import ReviewStore
from pi_companion.coach.analysis.reviewer import MIN_DECISIONS, Reviewer, can_count
from pi_companion.coach.pupils.guidance import knows_notation
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.language.coach import engine_name, severity
from pi_companion.language.phrasing import IN_WORDS, WRITTEN, Phrasing
from pi_companion.match.terms import Manner
from pi_companion.messages.advice import Engine
from pi_companion.messages.status import Phase
from pi_companion.rules.sides import Side
from pi_companion.storage.journal import Journal
from pi_companion.storage.match_files.mat_check import MAX_SGF_MEGABYTES
from pi_companion.value import Json, Value
from pi_companion.web import drawing
from pi_companion.web.part import Host, Part, posted

MAX_UPLOAD_BYTES = MAX_SGF_MEGABYTES * 2**20 * 3 // 2
"""Base64 adds a third."""
MAX_NUMBER = 10**12
SIDE_OF_SEAT = (Side.LIGHT, Side.DARK)
"""The colours in which a review is drawn, whichever the players had."""

Number = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]


class _Stored(Value):
    number: Number | None = None
    """A match's number. By default it is the latest."""


class _Upload(Value):
    name: Annotated[str, Meta(max_length=255)]
    content: bytes
    """In Base64."""


class _Review(Value):
    number: Number


class _Counting(Value):
    number: Number
    seat: Annotated[int, Meta(ge=0, le=1)]
    pupil: str


class ReviewPart(Part):
    """The routes that start, list and show reviews. Each that starts one answers with its number."""

    name = "review"
    script = "coach/review.js"

    def __init__(self, host: Host, coach: TableCoach, journal: Path) -> None:
        self._journal, self._reviews, self._progress = journal, ReviewStore(journal.parent), coach.progress_store
        self._reviewer = Reviewer(coach.engines, self._reviews, self._progress, journal)
        self._queue = ReviewQueue(self._reviewer, lambda: host.status.phase is Phase.LOOKING, lambda: self.changed())
        self._edits = 0

    def routes(self) -> list[Route]:
        return [
            Route("/reviews", self._list),
            Route("/reviews/{number:int}", self._summary),
            Route("/reviews/{number:int}/{game:int}/{index:int}", self._step),
            posted("/review/match", _Stored, self._review_match),
            posted("/review/recent", Value, self._review_recent),
            posted("/review/cancel", _Review, lambda form: self._queue.cancel(form.number)),
            posted("/review/delete", _Review, self._delete),
            posted("/review/count", _Counting, self._count),
            posted("/review/file", _Upload, self._review_file, max_bytes=MAX_UPLOAD_BYTES),
        ]

    def state(self) -> Json:
        jobs = [
            {"number": job.number, "title": _title(job.record.header), "percent": job.percent}
            for job in self._queue.jobs
        ]
        troubles = {str(number): text for number, text in self._queue.troubles.copy().items()}
        return {"jobs": jobs, "troubles": troubles, "revision": self._queue.ended + self._edits}

    def _review_match(self, form: _Stored) -> int:
        with closing(Journal(self._journal)) as journal:
            stored = journal.match(form.number or journal.last_played() or 1)
        if stored.match.terms.manner is Manner.STRICT and not stored.match.is_over:
            raise InputError(_("There is no coaching in a strict match."))
        return self._queue.add(from_journal(stored))

    def _review_file(self, form: _Upload) -> int:
        return self._queue.add(from_file(Path(form.name), form.content))

    def _review_recent(self, form: Value) -> list[int]:
        numbers = [self._queue.add(record) for record in self._reviewer.new_matches()]
        if not numbers:
            raise InputError(_("Every finished match has been reviewed."))
        return numbers

    def _delete(self, form: _Review) -> None:
        self._queue.cancel(form.number)
        self._reviews.delete(form.number)
        self._edits += 1

    def _count(self, form: _Counting) -> None:
        review = self._reviews.review(form.number)
        if not can_count(review):
            raise InputError(_("Only a whole review by GNU Backgammon counts towards progress."))
        self._reviewer.count_for(review, form.seat, self._progress.add_player(form.pupil), restore=True)
        self._edits += 1

    def _list(self, request: Request) -> Response:
        summaries = (each for each in self._reviews.summaries() if each.games_done)
        return JSONResponse(
            [{"number": each.number, "title": _title(each.header), "began": each.header.began} for each in summaries]
        )

    def _summary(self, request: Request) -> Response:
        review, phrasing = self._asked_for(request)
        header = review.header
        about = {
            "title": _title(header),
            "began": header.began,
            "engine": engine_name(review.engine),
            "judged": review.engine is Engine.GNUBG,
            "whole": review.is_whole,
            "notation": phrasing.notation,
            "people": header.people,
            "minDecisions": MIN_DECISIONS,
            "countedFor": self._progress.pupils_with_match(header.key, header.fingerprint),
            "steps": [_step_line(each, phrasing) for each in review.steps()],
        }
        return JSONResponse(summary_fields(review) | about)

    def _step(self, request: Request) -> Response:
        review, phrasing = self._asked_for(request)
        game, index = request.path_params["game"], request.path_params["index"]
        placed = next((each for each in review.steps() if (each.game, each.index) == (game, index)), None)
        if placed is None:
            raise HTTPException(404)
        return JSONResponse(step_fields(review, placed, phrasing) | _drawn(placed.step, phrasing))

    def _asked_for(self, request: Request) -> tuple[Review, Phrasing]:
        """Unless the reader chooses, plays are in words until the pupil has had the lesson on notation."""
        review = self._reviews.review(min(request.path_params["number"], MAX_NUMBER))
        notation = {"yes": True, "no": False}.get(request.query_params.get("notation", ""))
        if notation is None:
            notation = knows_notation(self._progress, self._progress.chosen())
        if notation is None:
            notation = not review.header.had_beginner
        return review, WRITTEN if notation else IN_WORDS


def _title(header: MatchHeader) -> str:
    return _("{one} against {other}", one=header.names[0], other=header.names[1])


def _step_line(placed: PlacedStep, phrasing: Phrasing) -> Json:
    """What the lists of turns and of mistakes need. A mistake also says what was chosen."""
    step = placed.step
    line: Json = {"game": placed.game, "index": placed.index, "turn": step.turn, "player": step.player}
    if is_mistake(step):
        line |= {"made": made_text(step, phrasing), "loss": step.loss, "severity": severity(step.loss)}
    return line


def _drawn(step: Step, phrasing: Phrasing) -> Json:
    """The board before the decision, and the arrows of the play that was made and of each alternative."""
    state, decider = step.state, SIDE_OF_SEAT[step.player]
    on_roll = decider.other if state.doubled else decider
    owner = {None: None, 0: on_roll, 1: on_roll.other}[state.cube.owner]

    def arrows(play: str | None) -> list[Json]:
        return drawing.play_arrows(state.position.play(play), decider) if play else []

    alternatives = [
        {
            "text": phrasing.play(state.position.play(each.play), decider),
            "equity": each.equity,
            "wins": each.wins,
            "wasMade": each.play == step.play,
            "arrows": arrows(each.play),
        }
        for each in step.alternatives
    ]
    board = {
        "checkers": drawing.checkers(state.position, on_roll),
        "player": decider,
        "dice": state.dice,
        "cube": {"value": state.cube.value, "owner": owner} if state.has_cube else None,
        "arrows": arrows(step.play),
    }
    return {"board": board, "alternatives": alternatives}

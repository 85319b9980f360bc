"""Reviews of stored matches and .mat files, and each player's progress."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.coach.reports import mistake_fields, progress_fields, review_fields
from pi_companion.coach.review import JudgedDecision, Review
from pi_companion.coach.reviewer import Reviewer
from pi_companion.coach.sources import MatchRecord, from_journal, from_mat
from pi_companion.coach.table import TableCoach
from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.language.coach import engine_name
from pi_companion.match.terms import Manner
from pi_companion.messages.advice import Engine, Option
from pi_companion.messages.codec import Json
from pi_companion.messages.status import Phase
from pi_companion.rules import Play
from pi_companion.rules.sides import Side
from pi_companion.storage.journal import Journal, JournalError
from pi_companion.storage.match_files.mat_reader import MAX_MEGABYTES
from pi_companion.value import Value
from pi_companion.web import drawing
from pi_companion.web.part import Host, Part, posted

MAX_UPLOAD_BYTES = MAX_MEGABYTES * 2**20 * 3 // 2
"""Base64 adds a third."""
RECENT_MATCHES = 20


class _Stored(Value):
    number: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    """By default the latest."""


class _Upload(Value):
    name: Annotated[str, Meta(max_length=255)]
    content: bytes
    """In Base64."""


class ReviewPart(Part):
    """The routes that start and show reviews."""

    name = "review"

    def __init__(self, host: Host, coach: TableCoach, journal: Path) -> None:
        self._host, self._coach, self._journal = host, coach, journal
        self._reviewer = Reviewer(coach, lambda: host.status.phase is Phase.LOOKING, lambda: self.changed())

    def routes(self) -> list[Route]:
        upload = posted("/review/file", _Upload, self._review_file)
        return [
            Route("/review", self._result),
            Route("/review/progress", lambda request: JSONResponse(progress_fields(self._coach.progress_store))),
            posted("/review/match", _Stored, self._review_match),
            posted("/review/recent", Value, lambda form: self._reviewer.start(self._unreviewed())),
            posted("/review/cancel", Value, lambda form: self._reviewer.cancel()),
            Route(upload.path, upload.endpoint, methods=["POST"], max_body_size=MAX_UPLOAD_BYTES),
        ]

    def state(self) -> Json:
        job = self._reviewer.job
        return {"job": job.number, "percent": job.percent, "ready": job.result is not None, "trouble": job.trouble}

    def _review_match(self, form: _Stored) -> None:
        with closing(Journal(self._journal)) as journal:
            stored = journal.match(form.number or max(journal.numbers(1), default=1))
        if stored.match.terms.manner is Manner.STRICT and not stored.match.is_over:
            raise InputError(_("There is no coaching in a strict match."))
        self._reviewer.start([from_journal(stored)])

    def _review_file(self, form: _Upload) -> None:
        self._reviewer.start([from_mat(Path(form.name), form.content)])

    def _unreviewed(self) -> Iterator[MatchRecord]:
        reviewed = self._coach.progress_store.reviewed()
        with closing(Journal(self._journal)) as journal:
            for number in reversed(journal.numbers(RECENT_MATCHES)):
                with suppress(JournalError):
                    stored = journal.match(number)
                    if stored.match.is_over and stored.key not in reviewed:
                        yield from_journal(stored)

    def _result(self, request: Request) -> Response:
        review = self._reviewer.job.result
        if review is None:
            return JSONResponse(None)
        choices = {"all": review.record.people} | {str(player): (player,) for player in review.record.people}
        costliest = {
            key: [_mistake(review, each) for each in review.costliest(*whose)] for key, whose in choices.items()
        }
        about = {"engine": engine_name(review.engine), "judged": review.engine is Engine.GNUBG}
        return JSONResponse(review_fields(review) | about | {"costliest": costliest})


def _mistake(review: Review, judged: JudgedDecision) -> Json:
    """Whoever decides is drawn as light."""
    state, made = judged.decision.state, judged.decision.made
    plays = [made, judged.best.play] if isinstance(made, Play) and isinstance(judged.best, Option) else []
    boards: list[Json] = [
        {"checkers": drawing.checkers(play.result, Side.DARK), "arrows": drawing.play_arrows(play, Side.LIGHT)}
        for play in plays
    ]
    unmoved: Json = {"checkers": drawing.checkers(state.position, Side.DARK if state.doubled else Side.LIGHT)}
    return mistake_fields(review, judged) | {"boards": boards or [unmoved]}

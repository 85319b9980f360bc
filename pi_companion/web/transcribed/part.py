"""The state and the routes of the Videos tab."""

import re
import threading
from typing import Annotated
from urllib.parse import quote

from msgspec import Meta
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.language import _
from pi_companion.language.club import VARIANTS
from pi_companion.match.terms import Terms
from pi_companion.messages.validation import check
from pi_companion.rules import Variant
from pi_companion.rules.sides import Side
from pi_companion.storage import transcripts
from pi_companion.value import Json, Value
from pi_companion.web.part import Part, jpeg, posted
from pi_companion.web.transcribed import changes, clips, uploads, views
from pi_companion.web.transcribed.changes import Correction, Die
from pi_companion.web.transcribed.items import items_of
from pi_companion.web.transcribed.uploads import AnnouncedFile, Transcriber, Uploads

MAX_CLIP_INDEX = 10**6


class _NewUpload(Value):
    """A match that is about to be sent. A length of 0 is a money session."""

    files: tuple[AnnouncedFile, ...]
    names: tuple[str, str]
    length: int
    variant: Variant = Variant.BACKGAMMON


class _UploadChoice(Value):
    """Names an upload."""

    id: str


class _TranscriptChoice(Value):
    """Names a transcript."""

    transcript: Annotated[int, Meta(ge=1)]


class _Draft(Value):
    """A play that is being entered."""

    player: Side
    high: Die
    low: Die
    play: str


class Transcribed(Part):
    """Uploads and transcripts. Closing it cancels the uploads that have not ended."""

    name = "transcribed"
    script = "transcribed/transcribed.js"

    def __init__(self, transcriber: Transcriber) -> None:
        self._uploads = Uploads(transcriber, lambda: self.changed())
        self._changes = 0
        self._changing, self._decoding = threading.Lock(), threading.Lock()

    def state(self) -> Json:
        return {
            "changes": self._changes,
            "uploads": self._uploads.state(),
            "pieceBytes": uploads.PIECE_BYTES,
            "gigabytes": uploads.MAX_MATCH_GIGABYTES,
            "clipSeconds": clips.CLIP_SECONDS,
            "variants": {variant: _(name) for variant, name in VARIANTS.items()},
        }

    def routes(self) -> list[Route]:
        piece = "/uploads/{id}/{file:int}/{offset:int}"
        return [
            posted("/uploads", _NewUpload, self._begin_upload),
            posted("/uploads/remove", _UploadChoice, lambda choice: self._uploads.remove(choice.id)),
            Route(piece, self._receive, methods=["PUT"], max_body_size=uploads.PIECE_BYTES),
            Route("/transcripts", _list),
            Route("/transcripts/{number:int}.mat", _export),
            Route("/transcripts/{number:int}/pictures/{name}", _picture),
            Route("/transcripts/{number:int}/clips/{index:int}", self._clip),
            Route("/transcripts/{number:int}/{game:int}/{item:int}", _place),
            Route("/transcripts/{number:int}/{game:int}/{item:int}/draft", _draft),
            posted("/transcripts/correct", Correction, self._correct),
            posted("/transcripts/delete", _TranscriptChoice, self._delete),
        ]

    def close(self) -> None:
        self._uploads.close()

    def _begin_upload(self, form: _NewUpload) -> str:
        names = [name.strip() for name in form.names]
        terms = check({"names": names, "length": form.length, "variant": form.variant, "own_dice": True}, Terms)
        return self._uploads.begin(form.files, terms)

    async def _receive(self, request: Request) -> Response:
        where = request.path_params
        await run_in_threadpool(
            self._uploads.receive, where["id"], where["file"], where["offset"], await request.body()
        )
        return JSONResponse(None)

    def _clip(self, request: Request) -> Response:
        number, index = request.path_params["number"], min(request.path_params["index"], MAX_CLIP_INDEX)
        # One at a time takes one core at most from a live table.
        with self._decoding:
            return JSONResponse({"frames": clips.clip(number, transcripts.load(number), index)})

    def _correct(self, correction: Correction) -> Json:
        with self._changing:
            game, item = changes.apply(correction)
            self._changes += 1
            return views.place(correction.transcript, game, item) | {"changes": self._changes}

    def _delete(self, choice: _TranscriptChoice) -> None:
        with self._changing:
            transcripts.delete(choice.transcript)
            self._changes += 1
        self._uploads.forget_transcript(choice.transcript)


def _list(_request: Request) -> Response:
    return JSONResponse({"transcripts": [_listed(number) for number in transcripts.numbers()]})


def _listed(number: int) -> Json:
    try:
        transcript = transcripts.load(number)
        return views.summary(number, transcript, items_of(transcript))
    except (ValueError, IndexError) as error:
        return {"number": number, "error": str(error)}


def _export(request: Request) -> Response:
    number = request.path_params["number"]
    transcript = transcripts.load(number)
    words = re.findall(r"\w+", " ".join(transcript.terms.names))
    name = quote("-".join(["video", str(number), *words]))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}.mat"}
    return Response(transcript.mat, media_type="text/plain", headers=headers)


def _picture(request: Request) -> Response:
    number = request.path_params["number"]
    files = transcripts.folder(number).glob("*.jpg") if number in transcripts.numbers() else ()
    pictures = {file.name: file for file in files}
    if file := pictures.get(request.path_params["name"]):
        return jpeg(file.read_bytes())
    raise HTTPException(404)


def _place(request: Request) -> Response:
    where = request.path_params
    return JSONResponse(views.place(where["number"], where["game"], where["item"]))


def _draft(request: Request) -> Response:
    where, form = request.path_params, check(dict(request.query_params), _Draft)
    item = views.item_at(items_of(transcripts.load(where["number"])), where["game"], where["item"])
    return JSONResponse(views.draft(item, form.player, (form.high, form.low), form.play))

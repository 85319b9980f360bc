"""Transcribed videos, and the settling of their doubtful turns."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from msgspec import Meta
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.errors import InputError
from pi_companion.language import _, wording
from pi_companion.language.phrases import roll
from pi_companion.language.phrasing import Phrasing
from pi_companion.language.watching import clock_time
from pi_companion.match import facts
from pi_companion.match.game import Turn
from pi_companion.messages import announcements as say
from pi_companion.messages.codec import Json
from pi_companion.rules.moves import ALL_ROLLS
from pi_companion.rules.sides import Side
from pi_companion.storage import transcript_edits, transcripts
from pi_companion.storage.transcripts import Scene, Transcript
from pi_companion.value import Value
from pi_companion.web import drawing
from pi_companion.web.history import turn_fields
from pi_companion.web.part import Part, jpeg, posted

Die = Annotated[int, Meta(ge=1, le=6)]
ENDINGS = [facts.ResignationOffered(side, level) for side in Side for level in (1, 2, 3)]


class _TurnForm(Value):
    transcript: int
    game: int
    turn: int
    dice: tuple[Die, Die]
    play: str
    illegal: bool = False


class _ResultForm(Value):
    transcript: int
    game: int
    ending: Annotated[int, Meta(ge=0, lt=len(ENDINGS))] | None = None


class Transcribed(Part):
    name = "transcribed"

    def __init__(self) -> None:
        self._lock, self._changes = threading.Lock(), 0

    def state(self) -> Json:
        return {"changes": self._changes}

    def routes(self) -> list[Route]:
        return [
            Route("/transcripts", _list),
            Route("/transcripts/{number:int}.mat", _export),
            Route("/transcripts/{number:int}/pictures/{name}", _picture),
            Route("/transcripts/{number:int}/{game:int}/{turn:int}", _place),
            posted("/transcripts/turn", _TurnForm, self._settle_turn),
            posted("/transcripts/result", _ResultForm, self._settle_result),
        ]

    def _settle_turn(self, form: _TurnForm) -> None:
        dice = max(form.dice), min(form.dice)
        self._change(
            form.transcript,
            lambda old: transcript_edits.settle_turn(old, form.game, form.turn, dice, form.play, illegal=form.illegal),
        )

    def _settle_result(self, form: _ResultForm) -> None:
        ending = None if form.ending is None else ENDINGS[form.ending]
        self._change(form.transcript, lambda old: transcript_edits.settle_result(old, form.game, ending))

    def _change(self, number: int, change: Callable[[Transcript], Transcript]) -> None:
        with self._lock:
            transcript_edits.store(number, change(transcripts.load(number)))
            self._changes += 1


def _list(_request: Request) -> Response:
    found = []
    for number in transcripts.numbers():
        with suppress(InputError):
            transcript = transcripts.load(number)
            found.append({"number": number, "video": transcript.videos[0].name, "doubts": len(transcript.doubts)})
    return JSONResponse({"transcripts": found})


def _export(request: Request) -> Response:
    number = request.path_params["number"]
    headers = {"Content-Disposition": f'attachment; filename="video-{number}.mat"'}
    return Response(transcripts.load(number).mat, media_type="text/plain", headers=headers)


def _picture(request: Request) -> Response:
    number = request.path_params["number"]
    files = transcripts.folder(number).glob("*.jpg") if number in transcripts.numbers() else ()
    pictures = {file.name: file for file in files}
    if file := pictures.get(request.path_params["name"]):
        return jpeg(file.read_bytes())
    raise HTTPException(404)


def _place(request: Request) -> Response:
    """One turn, or a game's end for the turn after its last. Game 0 stands for the first place in doubt."""
    transcript = transcripts.load(request.path_params["number"])
    match, doubts = transcript.match, transcript.doubts
    places = [(doubt.game, doubt.turn or len(transcript.games[doubt.game - 1].turns) + 1) for doubt in doubts]
    number, nth = request.path_params["game"], request.path_params["turn"]
    if not 1 <= number <= len(match.games):
        number, nth = places[0] if places else (1, 1)
    filmed, game = transcript.games[number - 1], match.games[number - 1]
    last = len(game.turns) + bool(filmed.stop)
    nth, phrasing = min(max(nth, 1), last), Phrasing(buttons=False).in_game(game, match.terms)
    if filmed.stop and nth == last:
        scene, ending = filmed.stop, filmed.resignation
        shown = {
            "checkers": drawing.checkers(game.position, game.player),
            "endings": [
                wording.sentence(say.ResignationOffered(each.player, each.level), phrasing) for each in ENDINGS
            ],
            "ending": ending and ENDINGS.index(ending),
        }
    else:
        scene, shown = filmed.turns[nth - 1].scene, _turn(game.turns[nth - 1], phrasing)
        shown["cut_short"] = scene.cut_short and not scene.settled
    listed = [
        {"game": doubt.game, "turn": turn, "title": _title(doubt.game, doubt.turn, doubt.scene)}
        for doubt, (_game, turn) in zip(doubts, places, strict=True)
    ]
    title = _title(number, nth if nth <= len(game.turns) else None, scene)
    where = {"video": transcript.videos[0].name, "game": number, "turn": nth, "last": last, "title": title}
    return JSONResponse(shown | where | {"pictures": scene.pictures, "doubts": listed})


def _turn(turn: Turn, phrasing: Phrasing) -> Json:
    return turn_fields(turn, phrasing) | {
        "checkers": drawing.checkers(turn.play.result, turn.player.other),
        "roll": roll(turn.rolls[0]),
        "plays": {roll(dice): [str(play) for play in turn.position.legal_plays(dice)] for dice in ALL_ROLLS},
    }


def _title(game: int, turn: int | None, scene: Scene) -> str:
    time = clock_time(scene.seconds)
    if turn is None:
        return _("Game {game} stops before its end, at {time}", game=game, time=time)
    return _("Game {game}, turn {turn}, at {time}", game=game, turn=turn, time=time)

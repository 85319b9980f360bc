"""The voice: its settings, and the sentences that a phone says when it is the speaker."""

from collections import deque
from collections.abc import Callable

from msgspec import to_builtins
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.hardware.speaker import STALE_SECONDS, Speaker, to_wav
from pi_companion.hardware.spoken_news import LASTING, SpokenNews, is_overtaken
from pi_companion.language import _, page
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.storage.settings import Speech
from pi_companion.value import Json, Value
from pi_companion.web.part import Part, posted

KEPT_SENTENCES = 8


class _Sentence(Value):
    number: int
    text: str
    kind: type
    moment: object


class Voice(Part):
    """The latest sentences that are still worth saying. A phone says each new one, and stops if it goes."""

    name = "voice"
    script = "table/voice.js"

    def __init__(self, speech: Speech, speaker: Speaker | None, save_settings: Callable[[Json], None] | None) -> None:
        """There is a `speaker` if espeak-ng is installed. It then also speaks for phones that lack the language."""
        self._speech, self._speaker, self._save_settings = speech, speaker, save_settings
        self._news = SpokenNews()
        self._sentences: deque[_Sentence] = deque(maxlen=KEPT_SENTENCES)
        self._count = 0

    def routes(self) -> list[Route]:
        return [
            posted("/speech", Speech, self._choose_speech),
            Route("/voice/greet", self._greet, methods=["POST"]),
            Route("/voice/{number:int}.wav", self._sound),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        kinds, phrasing = set(map(type, messages)), page.phrasing_in(status.game, status.terms)
        sentences = [each for each in self._sentences if not is_overtaken(each.kind, each.moment, status, kinds)]
        for message in messages:
            named = page.with_page_names(message, status)
            if named and (text := self._news.sentence(named, status, self._speech, phrasing)):
                self._count += 1
                sentences.append(_Sentence(self._count, text, type(message), status.moment))
        self._sentences = deque(sentences, maxlen=KEPT_SENTENCES)

    def state(self) -> Json:
        return {
            "speech": to_builtins(self._speech),
            "hasEspeak": self._speaker is not None,
            "count": self._count,
            "sentences": [
                {"number": each.number, "text": each.text, "staleSeconds": each.kind in LASTING and STALE_SECONDS}
                for each in self._sentences
            ],
        }

    def _choose_speech(self, speech: Speech) -> None:
        self._speech = speech
        if self._speaker:
            self._speaker.speech = speech
        if self._save_settings:
            self._save_settings({"speech": to_builtins(speech)})

    async def _greet(self, request: Request) -> Response:
        """Gives a phone something to say at once, so that its owner hears that it works."""
        self._count += 1
        self._sentences.append(_Sentence(self._count, _("The referee speaks through this phone."), Voice, None))
        return JSONResponse(None)

    def _sound(self, request: Request) -> Response:
        texts = {each.number: each.text for each in self._sentences.copy()}
        if self._speaker is None or request.path_params["number"] not in texts:
            raise HTTPException(404)
        return Response(to_wav(texts[request.path_params["number"]]), media_type="audio/wav")

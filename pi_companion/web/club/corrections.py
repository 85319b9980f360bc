"""A director's corrections on a board's own page."""

from starlette.routing import Route

from pi_companion.errors import InputError
from pi_companion.language import _
from pi_companion.match.terms import score_problem
from pi_companion.messages import events
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.value import Json
from pi_companion.web.part import Host, Part, posted


class Corrections(Part):
    """Correcting the score and the clocks. Its module also adds the starting score and the event to the match form."""

    name = "corrections"
    script = "club/corrections.js"

    def __init__(self, host: Host) -> None:
        self._host, self._status = host, host.status

    def routes(self) -> list[Route]:
        return [
            posted("/correct-score", events.CorrectScore, self._correct_score),
            posted("/correct-clock", events.CorrectClock, self._host.post),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        self._status = status

    def state(self) -> Json:
        status, match = self._status, self._status.match
        if match.closed or not match.games or status.coaching.study:
            return {"match": None}
        score, length = match.scores()[-1], match.terms.length
        crawford = status.game.crawford if match.in_play else match.crawford_is_next
        fields = {
            "names": match.terms.names,
            "score": score,
            "length": length,
            "postCrawford": bool(length and max(score) == length - 1 and not crawford),
            "clock": match.terms.clock and not match.winner,
        }
        return {"match": fields}

    def _correct_score(self, event: events.CorrectScore) -> None:
        if score_problem(event.score, self._status.match.terms.length):
            raise InputError(_("Each score must be below the length of the match."))
        self._host.post(event)

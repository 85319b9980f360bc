"""What the referee has been saying, and the verdict that waits for the players."""

from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from pi_companion.language import wording
from pi_companion.language.faults import broken_rule
from pi_companion.language.phrasing import Phrasing
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.codec import Json
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import OFF, Correction
from pi_companion.rules.sides import Side
from pi_companion.web import drawing
from pi_companion.web.scoreboard import phrasing_for

KEPT_MESSAGES = 12
TONES: dict[type, str] = {
    say.LegalPlay: "good",
    say.GameReady: "good",
    say.BoardAgrees: "good",
    say.GameWon: "good",
    say.MatchWon: "good",
    say.IllegalPlay: "bad",
    say.Question: "asking",
    say.Obstructed: "doubt",
    say.Unchanged: "doubt",
    say.NoneFitted: "doubt",
    say.Refused: "doubt",
    say.DiceUnclear: "doubt",
    say.Revised: "doubt",
    say.TurnsMissed: "doubt",
    notices.SetUpProblem: "doubt",
    say.BoardDiffers: "doubt",
    notices.CameraTrouble: "doubt",
    notices.CameraAdvice: "doubt",
    notices.JournalNews: "doubt",
    notices.DeviceNews: "doubt",
    advice.Mistake: "doubt",
    advice.OtherPlay: "doubt",
    advice.LessonNews: "aside",
    say.DiceSealed: "aside",
    say.SeedShown: "aside",
    notices.BoardFound: "aside",
}


class News:
    """The referee's recent messages. They are kept as data, so that a change of language words them anew."""

    def __init__(self) -> None:
        self._recent: deque[tuple[Message, Status, int]] = deque(maxlen=KEPT_MESSAGES)
        self._verdict: Message | None = None

    def add(self, messages: list[Message], status: Status, step: int) -> None:
        for message in messages:
            self._recent.append((message, status, step))
            if isinstance(message, say.IllegalPlay | say.Question):
                self._verdict = message

    def state(self, status: Status, step: int) -> Json:
        verdict, phrasing, recent = self._verdict, phrasing_for(status), self._recent.copy()
        latest = {_kind(message): index for index, (message, _, at) in enumerate(recent) if at == step}
        lines = [
            {
                "text": text,
                "tone": TONES.get(type(message), "plain"),
                "current": index in latest.values(),
            }
            for index, (message, then, _) in enumerate(recent)
            if (text := wording.sentence(message, phrasing_for(then)))
        ]
        illegal = status.phase is Phase.ILLEGAL and isinstance(verdict, say.IllegalPlay) and verdict
        asked = status.phase is Phase.QUESTION and isinstance(verdict, say.Question) and verdict
        undone = next((each for each, _, at in recent if at == step and isinstance(each, say.Undone)), None)
        return {
            "lines": lines,
            "undone": undone and _way_back(undone.way_back, undone.player, status),
            "illegal": illegal and _illegal(illegal, status, phrasing),
            "candidates": asked and [_candidate(asked, index, phrasing) for index in range(len(asked.candidates))],
        }


def _kind(message: Message) -> object:
    """Of each kind, only the latest is on show."""
    return advice.HintNews if isinstance(message, advice.HintNews) else type(message)


def _way_back(steps: Sequence[Correction], player: Side, status: Status) -> Json:
    """The board as it was left, and the arrows that lead from it to the recorded one."""
    arrows = drawing.correction_arrows(steps, player)
    return {"checkers": drawing.before(drawing.checkers(status.game.position, player), arrows), "arrows": arrows}


def _illegal(verdict: say.IllegalPlay, status: Status, phrasing: Phrasing) -> Json:
    violation, player = verdict.violation, verdict.player
    return _way_back(violation.way_back, player, status) | {
        "rule": broken_rule(violation, player, phrasing),
        "wayBack": [phrasing.steps([step], player) for step in violation.way_back],
        "marks": [{"side": player, "point": point} for point in violation.points if point != OFF],
    }


def _candidate(asked: say.Question, index: int, phrasing: Phrasing) -> Json:
    candidate = asked.candidates[index]
    player, way_back = asked.player, candidate.violation.way_back if candidate.violation else ()
    undone = [
        arrow | {"start": arrow["end"], "end": arrow["start"]} for arrow in drawing.correction_arrows(way_back, player)
    ]
    return {
        "text": wording.sentence(replace(asked, index=index), phrasing),
        "dice": candidate.rolls[0] if len(candidate.rolls) == 1 else None,
        "checkers": drawing.checkers(candidate.result, player.other),
        "arrows": drawing.play_arrows(candidate.play, player) if candidate.play else undone,
    }

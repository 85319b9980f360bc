"""What the referee has been saying, as sentences and as what is drawn on the board."""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

from pi_companion.board.layout import BAR_PLACE
from pi_companion.hardware.cameras.absent import NO_CAMERA
from pi_companion.hardware.cameras.browser import NOT_STARTED
from pi_companion.hardware.cameras.health import CAMERA_BACK
from pi_companion.language import page
from pi_companion.language.coach_set_up import next_place
from pi_companion.messages import advice, notices
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import BAR, OFF, Correction, Position
from pi_companion.rules.moves import renumbered
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.value import Json, Value
from pi_companion.web import drawing

KEPT_MESSAGES = 60
"""Enough for a revision of several turns, each of which is announced again."""
LOGGED_MESSAGES = 16
LINGERING = (say.Revised, say.TurnsMissed)
LINGERING_STEPS = 4
"""In hands-free play nobody is watching the page, so news of the record stays for a turn of each player."""
TONES: dict[type, str] = {
    say.LegalPlay: "good",
    say.GameReady: "good",
    say.BoardAgrees: "good",
    say.GameWon: "good",
    say.IllegalPlay: "bad",
    say.Question: "warning",
    say.Obstructed: "warning",
    say.Unchanged: "warning",
    say.NoneFitted: "warning",
    say.Refused: "warning",
    say.DiceUnclear: "warning",
    say.GameStopped: "warning",
    say.Revised: "warning",
    say.TurnsMissed: "warning",
    notices.SetUpProblem: "warning",
    say.BoardDiffers: "warning",
    notices.CameraTrouble: "warning",
    notices.CameraAdvice: "warning",
    notices.JournalNews: "warning",
    notices.DeviceNews: "warning",
    advice.Mistake: "warning",
    advice.OtherPlay: "warning",
}
IN_THE_LOG_ONLY = (say.Rolled, say.MatchWon, say.PlayOn, say.Paused, say.MatchLeft, advice.LessonNews)
"""The headline or the lesson already says what these do."""
IN_PLACE_OF_THE_INSTRUCTION = (
    notices.SetUpProblem,
    say.BoardDiffers,
    say.NoneFitted,
    say.Undone,
    say.GameStopped,
    notices.CameraTrouble,
)
NAMING_POINTS = advice.HintNews | advice.Mistake

M = TypeVar("M")


class _Said(Value):
    message: Message
    status: Status
    step: int
    event: int
    """Counts the events that brought messages."""


class News:
    """The referee's recent messages. They are kept as data, so that a change of language words them anew."""

    def __init__(self) -> None:
        self._recent: deque[_Said] = deque(maxlen=KEPT_MESSAGES)
        self._events = 0
        self.has_camera = True
        self._verdict: Message | None = None

    def add(self, messages: list[Message], status: Status, step: int) -> None:
        self._events += 1
        for message in messages:
            if message == notices.CameraAdvice(NO_CAMERA):
                self.has_camera = False
                continue
            if message == notices.CameraTrouble(NOT_STARTED):
                # It sends people to the page, which has a button for this.
                continue
            self._recent.append(_Said(message, status, step, self._events))
            if isinstance(message, say.IllegalPlay | say.Question):
                self._verdict = message

    def state(self, status: Status, step: int) -> Json:
        current = self._current(step)
        messages = [each.message for each in current]
        undone, hint = _first(messages, say.Undone), next((m for m in messages if isinstance(m, NAMING_POINTS)), None)
        problem = _first(messages, notices.SetUpProblem)
        is_instructed = hint or any(isinstance(each, IN_PLACE_OF_THE_INSTRUCTION) for each in messages)
        log = (text for each in reversed(self._recent) if (text := page.sentence(each.message, each.status)))
        return self._verdict_state(status) | {
            "lines": [line for each in current if (line := _line(each))["text"]],
            "log": list(islice(log, LOGGED_MESSAGES)),
            "instruction": "" if is_instructed else page.instruction(status, has_camera=self.has_camera),
            "numberedBy": hint.player if hint else None,
            "undone": undone and _way_back(undone.way_back, undone.player, status),
            "boardLost": problem is not None and not problem.board_found,
            "isFarFromSetUp": problem is not None and page.is_far_from_set_up(problem),
            "fixes": _set_up_fixes(problem) + _differences(_first(messages, say.BoardDiffers)),
        }

    def _current(self, step: int) -> list[_Said]:
        """The latest message of each kind in this step, with the newest event's first."""
        latest = {_kind(each.message): each for each in self._recent if _is_on_show(each, step)}
        on_show = [each for each in latest.values() if not isinstance(each.message, IN_THE_LOG_ONLY)]
        if hint := latest.get(advice.HintNews):
            # A hint needs the room of whatever plain news came before it.
            on_show = [each for each in on_show if each.event >= hint.event or type(each.message) in TONES]
        return sorted(on_show, key=lambda each: -each.event)

    def _verdict_state(self, status: Status) -> Json:
        verdict = self._verdict
        state: Json = {"illegal": None, "candidates": None, "asked": None}
        if status.phase is Phase.ILLEGAL and isinstance(verdict, say.IllegalPlay):
            state["illegal"] = _illegal(verdict, status)
        elif status.phase is Phase.QUESTION and isinstance(verdict, say.Question):
            state["candidates"] = [_candidate(verdict, index) for index in range(len(verdict.candidates))]
            state["asked"] = verdict.index
        return state


def _first(messages: Sequence[Message], kind: type[M]) -> M | None:
    return next((each for each in messages if isinstance(each, kind)), None)


def _is_on_show(said: _Said, step: int) -> bool:
    return step - said.step <= (LINGERING_STEPS if isinstance(said.message, LINGERING) else 0)


def _kind(message: Message) -> object:
    """A message takes the place of an earlier one of its kind."""
    is_camera_back = isinstance(message, notices.DeviceNews) and message.message == CAMERA_BACK
    if is_camera_back or isinstance(message, notices.CameraTrouble | notices.SetUpProblem):
        return notices.CameraTrouble
    return advice.HintNews if isinstance(message, advice.HintNews) else type(message)


def _tone(message: Message) -> str:
    return "good" if isinstance(message, notices.DeviceNews) and message.working else TONES.get(type(message), "plain")


def _line(said: _Said) -> Json:
    message = said.message
    return {
        "text": page.sentence(message, said.status),
        "reason": page.reason(message, said.status),
        "tone": _tone(message),
        "isHint": isinstance(message, advice.HintNews),
        "asksForDice": isinstance(message, say.DiceUnclear),
        "asksForEntry": isinstance(message, say.NoneFitted),
        "notation": str(message.play) if isinstance(message, say.LegalPlay) else None,
    }


def _way_back(steps: Sequence[Correction], player: Side, status: Status) -> Json:
    """The board as it was left, and the arrows that lead from it to the recorded one."""
    arrows = drawing.correction_arrows(steps, player)
    return {"checkers": drawing.before(drawing.checkers(status.game.position, player), arrows), "arrows": arrows}


def _illegal(verdict: say.IllegalPlay, status: Status) -> Json:
    violation, player = verdict.violation, verdict.player
    marks = [{"side": player, "point": point} for point in violation.points if point != OFF]
    return _way_back(violation.way_back, player, status) | {"marks": marks}


def _candidate(question: say.Question, index: int) -> Json:
    candidate, player = question.candidates[index], question.player
    if candidate.play:
        arrows = drawing.play_arrows(candidate.play, player)
    else:
        way_back = candidate.violation.way_back if candidate.violation else ()
        arrows = drawing.correction_arrows([Correction(each.own, each.end, each.start) for each in way_back], player)
    boards = [seen_by_light(each.result, player.other) for each in question.candidates]
    return {
        "notation": str(candidate.play or ""),
        "dice": candidate.rolls[0] if len(candidate.rolls) == 1 else None,
        "checkers": drawing.checkers(boards[index]),
        "arrows": arrows,
        "marks": _where_they_differ(boards[index], boards[(index + 1) % len(boards)]),
    }


def _where_they_differ(one: Position, other: Position) -> list[Json]:
    def counts(board: Position, point: int) -> tuple[int, int]:
        return board.mover[point], board.opponent[renumbered(point)]

    points = range(OFF + 1, BAR + 1)
    return [{"side": Side.LIGHT, "point": point} for point in points if counts(one, point) != counts(other, point)]


def _set_up_fixes(problem: notices.SetUpProblem | None) -> list[Json]:
    """For each wrong point, in light's numbering, how many checkers of each colour to add."""
    if problem is None or problem.orientation is None or problem.covered or page.is_far_from_set_up(problem):
        return []
    places = problem.orientation.places()[0]
    return [
        {
            "point": BAR if each.place == BAR_PLACE else places.index(each.place) + 1,
            "light": each.wanted[0] - each.seen[0],
            "dark": each.wanted[1] - each.seen[1],
        }
        for each in ([next_place(problem)] if problem.guided else problem.misplaced)
    ]


def _differences(notice: say.BoardDiffers | None) -> list[Json]:
    fixes: dict[int, Json] = {}
    for each in notice.differences if notice else ():
        point = each.point if each.side is Side.LIGHT else renumbered(each.point)
        fixes.setdefault(point, {"point": point, "light": 0, "dark": 0})[each.side] = each.recorded - each.seen
    return list(fixes.values())

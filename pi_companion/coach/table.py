"""The coach at the live table. It thinks on a thread of its own, so the referee never waits for it."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import assert_never

from msgspec.structs import replace

from pi_companion.coach import decisions, hints, opponent
from pi_companion.coach.decisions import MISTAKE_EQUITY, Decision
from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils.lessons import rules_lessons
from pi_companion.coach.pupils.progress_store import ProgressStore
from pi_companion.coach.pupils.teacher import Teacher
from pi_companion.match.terms import Level, Seat
from pi_companion.messages import advice
from pi_companion.messages.advice import Advice, CubeChoice, Engine, Stage
from pi_companion.messages.coaching import Consult, HintStep, Judgement, Study, Topic
from pi_companion.messages.events import NewMatch, Statement
from pi_companion.messages.notices import CoachNews, Notice, SetUpProblem
from pi_companion.messages.status import Status
from pi_companion.rules import Play, Position
from pi_companion.value import Value

STEPS = (HintStep.NUDGE, HintStep.BEST, HintStep.TOP, HintStep.MOVES)
LESSON_STEPS = (HintStep.MOVES, HintStep.BEST)
JUDGEMENTS = (Topic.LAST_DECISION, Topic.NOT_DOUBLING)

log = logging.getLogger(__name__)


class CoachReply(Value):
    """The coach's advice to the players, and an event for the referee."""

    advice: tuple[Advice, ...] = ()
    event: Statement | None = None
    about: Status | None = None
    """The status that the reply is about. The reply is dropped once the table has moved on from it."""

    def holds(self, status: Status) -> bool:
        about = self.about
        return about is None or (about.game, about.coaching.study) == (status.game, status.coaching.study)


class TableCoach:
    """Answers the referee's requests for hints, judgements, lessons and the Pi's decisions."""

    def __init__(
        self,
        deliver: Callable[[CoachReply | Notice], None],
        progress_store: ProgressStore | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.engines = Engines(lambda text: deliver(CoachNews(text)), clock)
        self.progress_store = progress_store or ProgressStore()
        self._deliver = deliver
        self._worker = ThreadPoolExecutor(1, "coach")
        self._latest: list[Future[None]] = []
        self._last_hint: tuple[MatchState, HintStep] | None = None

    def consult(self, request: Consult, status: Status) -> None:
        self._latest = [self._worker.submit(self._answer, request, status)]

    @staticmethod
    def guided(notice: Notice, status: Status) -> Notice:
        """A learner is told of a wrong set-up one point at a time."""
        is_learning = status.coaching.study or any(status.next_terms.level(seat) is Level.BEGINNER for seat in Seat)
        if is_learning and isinstance(notice, SetUpProblem) and notice.misplaced and not notice.covered:
            return replace(notice, guided=True)
        return notice

    def teacher(self, study: Study) -> Teacher:
        return Teacher(study, self.progress_store)

    def finish(self) -> None:
        """Wait until all that was asked has been delivered."""
        wait(self._latest)

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
        self.engines.close()

    def _answer(self, request: Consult, status: Status) -> None:
        try:
            reply = self._reply(request, status)
        except Exception as error:
            # A roll may be waiting for this answer.
            log.warning("The coach failed, and play goes on: %r", error)
            in_lesson = status.coaching.study is not None
            reply = CoachReply(event=Judgement(mistake=in_lesson) if request.topic in JUDGEMENTS else None)
        self._deliver(reply if request.topic is Topic.GREETING else replace(reply, about=status))

    def _reply(self, request: Consult, status: Status) -> CoachReply:
        match, game, study = status.match, status.game, status.coaching.study
        teacher = self.teacher(study) if study else None
        match request.topic:
            case Topic.GREETING:
                return self._greeting(status)
            case Topic.HINT:
                return self._hint(status, request.step, teacher)
            case Topic.LAST_DECISION:
                return self._judge(status, decisions.decision_between(match.terms, game.history[-1], game), teacher)
            case Topic.NOT_DOUBLING:
                return self._judge(
                    status,
                    Decision(status.active_seat.number, MatchState.of(match.terms, game), CubeChoice.ROLL),
                    teacher,
                )
            case Topic.PI:
                return CoachReply(event=opponent.decide(self.engines, match.terms, game))
            case Topic.LESSON_SET_UP | Topic.LESSON_TASK:
                assert teacher
                return CoachReply((teacher.news(Stage.TASK if request.topic is Topic.LESSON_TASK else Stage.SET_UP),))
            case Topic.NEXT_LESSON:
                assert teacher
                if following := teacher.following():
                    return CoachReply(event=following)
                return CoachReply((teacher.news(Stage.FINISHED),), NewMatch(status.next_terms))
            case _:
                assert_never(request.topic)

    def _greeting(self, status: Status) -> CoachReply:
        terms, told = status.match.terms, list[advice.Advice]()
        if terms.pi:
            told.append(advice.PiSeated(opponent.engine_of(self.engines, terms)))
        if not terms.can_be_judged and any(level is not Level.OFF for level in terms.coaching):
            told.append(advice.NotCoached(strict=False, can_be_judged=False))
        if coached := [seat for seat in Seat if terms.level(seat) is not Level.OFF]:
            names = tuple(terms.names[seat.number] for seat in coached)
            told.append(advice.CoachingOn(names, any(terms.level(seat).tutors for seat in coached), self._engine()))
        return CoachReply(tuple(told))

    def _engine(self) -> Engine:
        """A first question also starts the child, and shows that it works."""

        def tried(evaluator: Evaluator) -> Engine:
            evaluator.evaluate(MatchState(Position.opening()))
            return evaluator.engine

        return self.engines.using(tried, plies=0)

    def _hint(self, status: Status, step: HintStep | None, teacher: Teacher | None) -> CoachReply:
        state = teacher.task.state if teacher else MatchState.of(status.match.terms, status.game)
        steps = LESSON_STEPS if teacher and teacher.study.lesson else STEPS
        if step is None:
            last = self._last_hint[1] if self._last_hint and self._last_hint[0] == state else None
            step = steps[(steps.index(last) + 1) % len(steps) if last in steps else 0]
        self._last_hint = state, step
        if teacher and step in (HintStep.BEST, HintStep.TOP):
            teacher.note_miss()
        answer = teacher.task.answer if teacher else None
        play = answer if isinstance(answer, Play) else None
        hint = self.engines.using(lambda evaluator: hints.hint(evaluator, state, status.active, step, play))
        if teacher and teacher.study.lesson in rules_lessons() and isinstance(hint, advice.BestPlay):
            hint = replace(hint, is_answer=True)
        return CoachReply((hint,))

    def _judge(self, status: Status, decision: Decision | None, teacher: Teacher | None) -> CoachReply:
        if teacher:
            made = decision.made if decision else None
            if teacher.mark(self.engines, made):
                return CoachReply((teacher.praise(self.engines, made),), Judgement(False))
            return CoachReply((teacher.news(Stage.WRONG),), Judgement(True))

        def judge(engine: Evaluator) -> CoachReply:
            if isinstance(engine, Gnubg) and decision and decision.made and _had_choice(decision):
                seat = list(Seat)[decision.player]
                best, loss = decisions.judge(engine, decision.state, decision.made)
                if loss >= MISTAKE_EQUITY[status.match.terms.level(seat)]:
                    return CoachReply((advice.Mistake(status.game.side(seat), best, loss),), Judgement(True))
            return CoachReply(event=Judgement(False))

        return self.engines.using(judge)


def _had_choice(decision: Decision) -> bool:
    return decision.made not in (CubeChoice.ROLL, CubeChoice.DOUBLE) or decision.state.may_double

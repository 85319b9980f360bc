"""Checker play: from `done` through any question to a recorded turn."""

from msgspec.structs import replace

from pi_companion.board.reading import Reading
from pi_companion.match import facts
from pi_companion.match.candidates import Candidate, can_stand, candidate
from pi_companion.match.terms import Manner
from pi_companion.messages import announcements as say
from pi_companion.messages import events, requests
from pi_companion.messages.announcements import Reason
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import pi_seat
from pi_companion.referee.phases import (
    JUDGING,
    Trigger,
    recorded_phase,
)
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules import Fault, Position
from pi_companion.rules.moves import ALL_ROLLS, Dice
from pi_companion.rules.sides import Side
from pi_companion.tracking.judge import Kind, Verdict, judge

OPENING_ROLLS = tuple(roll for roll in ALL_ROLLS if roll[0] != roll[1])


def done(state: RefereeState, player: Side | None = None) -> None:
    """`player` is who pressed. It matters for an opening play with no roll given."""
    _require_roll(state)
    state.mover = player if recorded_phase(state.match) is Phase.OPENING else None
    state.advance(Trigger.DONE)
    state.emit(requests.Look())


def seen(state: RefereeState, reading: Reading | None) -> None:
    if state.phases.play not in (Phase.LOOKING, Phase.OBSTRUCTED):
        return
    state.is_blind = reading is None
    verdict = _judged(state, reading) if reading else Verdict(Kind.OBSTRUCTED)
    silent = state.match.terms.manner is Manner.SILENT
    match verdict.kind:
        case Kind.OBSTRUCTED:
            if state.phases.play is Phase.LOOKING:
                state.emit(say.Obstructed())
            state.advance(Trigger.VIEW_BLOCKED)
            state.emit(requests.Look(again=True))
        case Kind.UNCHANGED:
            _remind(state)
        case Kind.UNSURE | Kind.ILLEGAL if silent:
            _go_on_as_seen(state, verdict)
        case Kind.UNSURE:
            ask(state, say.Question(state.player, state.player, verdict.candidates, 0))
        case _:
            settle(state, verdict.candidates[0], verdict.candidates)


def answer(state: RefereeState, yes: bool) -> None:
    question = state.question
    assert question
    overruling = question.asked is not question.player
    if yes:
        settle(state, question.candidates[question.index], question.candidates, force=overruling)
    elif question.index + 1 < len(question.candidates):
        ask(state, replace(question, index=question.index + 1))
    elif overruling:
        settle(state, state.findings[0], state.findings)
    else:
        state.emit(say.NoneFitted(state.player))
        state.advance(Trigger.NO_PLAY_FOUND)


def overrule(state: RefereeState) -> None:
    """The opponent may say that the camera is wrong or, in a friendly game, let the play stand."""
    lenient = state.match.terms.manner is not Manner.STRICT
    boards = tuple(each for each in state.findings if each.play or (lenient and can_stand(each.result)))
    ask(state, say.Question(state.player, state.player.other, boards, 0))


def enter(state: RefereeState, entry: events.Enter) -> None:
    _require_roll(state)
    game = state.game
    if recorded_phase(state.match) is Phase.OPENING and not (state.phase in JUDGING and state.mover):
        raise RefusalError(Reason.NOT_ROLLED)
    try:
        if (entry.position is None) == (entry.play is None):
            raise ValueError("Give either a position, with the opponent on roll, or a play such as 8/5 6/5.")
        result = (
            game.position.play(entry.play or "", game.dice).result
            if entry.position is None
            else Position.from_id(entry.position)
        )
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None
    board = candidate(game.position, _rolls(state), result)
    if entry.force and not board.play:
        if state.match.terms.manner is Manner.STRICT:
            raise RefusalError(Reason.STRICT)
        if not can_stand(result):
            raise RefusalError(Reason.SHARED_POINT)
    settle(state, board, (), force=entry.force, stated=True)


def _require_roll(state: RefereeState) -> None:
    state.require(*TURN_PHASES)
    if state.game.dice is None and not state.match.terms.own_dice:
        raise RefusalError(Reason.NOT_ROLLED)


def _rolls(state: RefereeState) -> tuple[Dice, ...]:
    game = state.game
    return (game.dice,) if game.dice else game.shown[:1] or (OPENING_ROLLS if game.is_opening else ALL_ROLLS)


def _judged(state: RefereeState, reading: Reading) -> Verdict:
    if recorded_phase(state.match) is not Phase.OPENING:
        return judge(state.game.position, _rolls(state), state.player, reading)

    def unlikely(side: Side) -> bool:
        boards = verdicts[side].candidates
        return not boards or boards[0].result.opponent == state.game.position.mover

    # Whoever's checkers moved has opened, whoever pressed.
    verdicts = {side: judge(state.game.position, _rolls(state), side, reading) for side in Side}
    state.mover = min((state.player, state.player.other), key=unlikely)
    return verdicts[state.mover]


def ask(state: RefereeState, question: say.Question) -> None:
    state.advance(Trigger.QUESTION_ASKED)
    state.question = question
    state.emit(question)


def _remind(state: RefereeState) -> None:
    state.emit(say.Unchanged(state.player, state.game.dice))
    state.advance(Trigger.NO_PLAY_FOUND)
    state.board_before_undo = None


def _with_legal(state: RefereeState, boards: tuple[Candidate, ...]) -> list[Candidate]:
    """The legal ones among these, or else any legal play."""
    position, rolls = state.game.position, _rolls(state)
    return [each for each in boards if each.play] or [
        candidate(position, rolls, position.legal_plays(rolls[0])[0].result)
    ]


def settle(
    state: RefereeState, board: Candidate, others: tuple[Candidate, ...], *, force: bool = False, stated: bool = False
) -> None:
    """Act on a board that the camera or the players are sure of."""
    if pi_seat.objects(state, board.result):
        return
    if board.violation is None or force:
        accept(state, board, board.violation.fault if board.violation else None, stated=stated)
    elif board.result == state.game.position.turned:
        _remind(state)
    else:
        state.emit(say.IllegalPlay(state.player, board.violation))
        state.mover, state.findings = state.player, findings(state, board, others)
        state.advance(Trigger.ILLEGAL_PLAY)


def findings(state: RefereeState, board: Candidate, others: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    return board, *_with_legal(state, others)


def _go_on_as_seen(state: RefereeState, verdict: Verdict) -> None:
    board = verdict.candidates[0]
    fault = board.violation.fault if board.violation else None
    if board.violation and board.result == state.game.position.turned:
        _remind(state)
    elif can_stand(board.result):
        accept(state, board, fault, doubtful=verdict.kind is Kind.UNSURE)
    else:
        accept(state, _with_legal(state, verdict.candidates)[0], fault, doubtful=True)


def accept(
    state: RefereeState,
    board: Candidate,
    fault: Fault | None,
    *,
    doubtful: bool = False,
    stated: bool = False,
    player: Side | None = None,
) -> None:
    player = player or state.player
    state.record(facts.Played(player, board.result.id, board.rolls, fault, doubtful))
    state.advance(Trigger.PLAYED)
    state.tracker.pass_turn(len(state.match.games), state.game)
    turn = state.game.turns[-1]
    state.emit(
        requests.Accepted(state.game.board, stated),
        say.LegalPlay(player, turn.play, fault, doubtful, turn.rolls if turn.inferred else ()),
    )
    state.announce_result()

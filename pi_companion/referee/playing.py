"""Checker play: from `done` through any question to a recorded turn."""

from msgspec.structs import replace

from pi_companion.reading import Reading, Side
from pi_companion.referee import announcements as say
from pi_companion.referee import events, facts, pi_seat, requests
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import TURN_PHASES, Desk, RefusalError
from pi_companion.referee.judge import Candidate, Kind, Verdict, candidate, judge
from pi_companion.referee.terms import Manner
from pi_companion.rules import Fault, Position
from pi_companion.rules.moves import ALL_ROLLS, Dice

OPENING_ROLLS = tuple(roll for roll in ALL_ROLLS if roll[0] != roll[1])


def done(desk: Desk, player: Side | None = None) -> None:
    """`player` is who pressed. It matters for an opening play with no roll given."""
    _require_roll(desk)
    desk.mover = player if desk.settled_phase is Phase.OPENING else None
    desk.interlude = Phase.LOOKING
    desk.emit(requests.Look())


def seen(desk: Desk, reading: Reading | None) -> None:
    if desk.interlude not in (Phase.LOOKING, Phase.OBSTRUCTED):
        return
    desk.is_blind = reading is None
    verdict = _judged(desk, reading) if reading else Verdict(Kind.OBSTRUCTED)
    silent = desk.match.terms.manner is Manner.SILENT
    match verdict.kind:
        case Kind.OBSTRUCTED:
            if desk.interlude is Phase.LOOKING:
                desk.emit(say.Obstructed())
            desk.interlude = Phase.OBSTRUCTED
            desk.emit(requests.Look(again=True))
        case Kind.UNCHANGED:
            _remind(desk)
        case Kind.UNSURE | Kind.ILLEGAL if silent:
            _go_on_as_seen(desk, verdict)
        case Kind.UNSURE:
            ask(desk, say.Question(desk.player, desk.player, verdict.candidates, 0))
        case _:
            settle(desk, verdict.candidates[0], verdict.candidates)


def answer(desk: Desk, yes: bool) -> None:
    question = desk.question
    assert question
    overruling = question.asked is not question.player
    if yes:
        settle(desk, question.candidates[question.index], question.candidates, force=overruling)
    elif question.index + 1 < len(question.candidates):
        ask(desk, replace(question, index=question.index + 1))
    elif overruling:
        settle(desk, desk.findings[0], desk.findings)
    else:
        desk.emit(say.NoneFitted(desk.player))
        desk.interlude = None


def overrule(desk: Desk) -> None:
    """The opponent may say that the camera is wrong or, in a friendly game, let the play stand."""
    lenient = desk.match.terms.manner is not Manner.STRICT
    boards = tuple(each for each in desk.findings if each.play or (lenient and can_stand(each.result)))
    ask(desk, say.Question(desk.player, desk.player.other, boards, 0))


def enter(desk: Desk, entry: events.Enter) -> None:
    _require_roll(desk)
    game = desk.game
    if desk.settled_phase is Phase.OPENING and not (desk.interlude and desk.mover):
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
    board = candidate(game.position, _rolls(desk), result)
    if entry.force and not board.play:
        if desk.match.terms.manner is Manner.STRICT:
            raise RefusalError(Reason.STRICT)
        if not can_stand(result):
            raise RefusalError(Reason.SHARED_POINT)
    settle(desk, board, (), force=entry.force, stated=True)


def _require_roll(desk: Desk) -> None:
    desk.require(*TURN_PHASES)
    if desk.game.dice is None and not desk.match.terms.own_dice:
        raise RefusalError(Reason.NOT_ROLLED)


def _rolls(desk: Desk) -> tuple[Dice, ...]:
    game = desk.game
    return (game.dice,) if game.dice else game.shown[:1] or (OPENING_ROLLS if game.is_opening else ALL_ROLLS)


def can_stand(result: Position) -> bool:
    return not result.shared_points and not result.turned.points_lost


def _judged(desk: Desk, reading: Reading) -> Verdict:
    if desk.settled_phase is not Phase.OPENING:
        return judge(desk.game.position, _rolls(desk), desk.player, reading)

    def unlikely(side: Side) -> bool:
        boards = verdicts[side].candidates
        return not boards or boards[0].result.opponent == desk.game.position.mover

    # Whoever's checkers moved has opened, whoever pressed.
    verdicts = {side: judge(desk.game.position, _rolls(desk), side, reading) for side in Side}
    desk.mover = min((desk.player, desk.player.other), key=unlikely)
    return verdicts[desk.mover]


def ask(desk: Desk, question: say.Question) -> None:
    desk.interlude, desk.question = Phase.QUESTION, question
    desk.emit(question)


def _remind(desk: Desk) -> None:
    desk.emit(say.Unchanged(desk.player, desk.game.dice))
    desk.interlude = desk.board_before_undo = None


def _with_legal(desk: Desk, boards: tuple[Candidate, ...]) -> list[Candidate]:
    """The legal ones among these, or else any legal play."""
    position, rolls = desk.game.position, _rolls(desk)
    return [each for each in boards if each.play] or [
        candidate(position, rolls, position.legal_plays(rolls[0])[0].result)
    ]


def settle(
    desk: Desk, board: Candidate, others: tuple[Candidate, ...], *, force: bool = False, stated: bool = False
) -> None:
    """Act on a board that the camera or the players are sure of."""
    if pi_seat.objects(desk, board.result):
        return
    if board.violation is None or force:
        accept(desk, board, board.violation.fault if board.violation else None, stated=stated)
    elif board.result == desk.game.position.turned:
        _remind(desk)
    else:
        desk.emit(say.IllegalPlay(desk.player, board.violation))
        desk.mover, desk.interlude, desk.findings = desk.player, Phase.ILLEGAL, findings(desk, board, others)


def findings(desk: Desk, board: Candidate, others: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
    return board, *_with_legal(desk, others)


def _go_on_as_seen(desk: Desk, verdict: Verdict) -> None:
    board = verdict.candidates[0]
    fault = board.violation.fault if board.violation else None
    if board.violation and board.result == desk.game.position.turned:
        _remind(desk)
    elif can_stand(board.result):
        accept(desk, board, fault, doubtful=verdict.kind is Kind.UNSURE)
    else:
        accept(desk, _with_legal(desk, verdict.candidates)[0], fault, doubtful=True)


def accept(
    desk: Desk,
    board: Candidate,
    fault: Fault | None,
    *,
    doubtful: bool = False,
    stated: bool = False,
    player: Side | None = None,
) -> None:
    player = player or desk.player
    desk.record(facts.Played(player, board.result.id, board.rolls, fault, doubtful))
    desk.trail.pass_turn(len(desk.match.games), desk.game)
    turn = desk.game.turns[-1]
    desk.emit(
        requests.Accepted(desk.game.board, stated),
        say.LegalPlay(player, turn.play, fault, doubtful, turn.rolls if turn.inferred else ()),
    )
    desk.conclude()

"""Checker play: from `done` through any question to a recorded turn."""

from msgspec.structs import replace

from pi_companion.board.observation import Observation
from pi_companion.match import facts
from pi_companion.match.candidates import Candidate, can_stand, candidate
from pi_companion.match.terms import Manner
from pi_companion.messages import announcements as say
from pi_companion.messages import events, requests
from pi_companion.messages.announcements import Reason
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee import pi_seat, rolling
from pi_companion.referee.phases import (
    JUDGING,
    Cause,
    recorded_phase,
)
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules import Fault, Position
from pi_companion.rules.moves import ALL_ROLLS, Dice
from pi_companion.rules.sides import Side
from pi_companion.tracking.plays import OPENING_ROLLS
from pi_companion.tracking.verdicts import Kind, Verdict


def done(state: RefereeState, player: Side | None = None) -> None:
    """Look at the board. `player` is who pressed, which matters for an opening play whose roll was not given."""
    _require_roll(state)
    state.mover = player if recorded_phase(state.match) is Phase.OPENING else None
    state.advance(Cause.DONE)
    state.emit(requests.Look())


def seen(state: RefereeState, observation: Observation | None) -> None:
    """Judge what a look has shown. There is no observation if the camera gave no picture of the board."""
    state.tracking.keep_up(state.match)
    state.tracking.glance(observation)
    if state.phases.play not in (Phase.LOOKING, Phase.OBSTRUCTED):
        return
    state.is_blind = observation is None
    verdict = _judge(state) if observation else Verdict(Kind.OBSTRUCTED)
    silent = state.match.terms.manner is Manner.SILENT
    match verdict.kind:
        case Kind.OBSTRUCTED:
            if state.phases.play is Phase.LOOKING:
                state.emit(say.Obstructed())
            state.advance(Cause.VIEW_BLOCKED)
            state.emit(requests.Look(again=True))
        case Kind.UNCHANGED:
            _say_unchanged(state)
        case Kind.UNSURE | Kind.ILLEGAL if silent:
            _record_as_seen(state, verdict)
        case Kind.UNSURE:
            ask(state, say.Question(state.player, state.player, verdict.candidates, 0))
        case _:
            act_on(state, verdict.candidates[0], verdict.candidates, doubtful=verdict.doubtful)


def offer_plays(state: RefereeState) -> None:
    """With no picture to judge, ask about each legal play in turn."""
    game = state.game
    if game.dice is None:
        raise RefusalError(Reason.NOT_ROLLED)
    boards = tuple(candidate(game.position, (game.dice,), play.result) for play in game.position.legal_plays(game.dice))
    ask(state, say.Question(state.player, state.player, boards, 0))


def offer_plays_instead_of_looking(state: RefereeState) -> None:
    """The camera does not know this board, so waiting would never bring a clear view of it."""
    if state.phases.play in (Phase.LOOKING, Phase.OBSTRUCTED):
        state.advance(Cause.NO_PLAY_FOUND)
        offer_plays(state)


def answer(state: RefereeState, yes: bool) -> None:
    """The player who was asked says whether the board is as in the question's present candidate."""
    question = state.question
    assert question
    overruling = question.asked is not question.player
    if yes:
        act_on(state, question.candidates[question.index], question.candidates, force=overruling)
    elif question.index + 1 < len(question.candidates):
        ask(state, replace(question, index=question.index + 1))
    elif overruling:
        act_on(state, state.candidates[0], state.candidates)
    else:
        state.emit(say.NoneFitted(state.player))
        state.advance(Cause.NO_PLAY_FOUND)


def overrule(state: RefereeState) -> None:
    """The opponent may say that the camera is wrong or, in a friendly game, let the play stand."""
    lenient = state.match.terms.manner is not Manner.STRICT
    boards = tuple(each for each in state.candidates if each.play or (lenient and can_stand(each.result)))
    ask(state, say.Question(state.player, state.player.other, boards, 0))


def enter(state: RefereeState, entry: events.Enter) -> None:
    """The players state the play, or the position that it left."""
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
            else Position.from_id(entry.position, state.game.position.checkers)
        )
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None
    board = candidate(game.position, _possible_rolls(state), result)
    if entry.force and not board.play:
        if state.match.terms.manner is Manner.STRICT:
            raise RefusalError(Reason.STRICT)
        if not can_stand(result):
            raise RefusalError(Reason.SHARED_POINT)
    act_on(state, board, (), force=entry.force, stated=True)


def _require_roll(state: RefereeState) -> None:
    state.require(*TURN_PHASES)
    if state.game.dice is None and not state.match.terms.own_dice:
        raise RefusalError(Reason.NOT_ROLLED)


def _possible_rolls(state: RefereeState) -> tuple[Dice, ...]:
    game = state.game
    if game.dice:
        return (game.dice,)
    if game.shown:
        return game.shown[:1]
    return OPENING_ROLLS if game.is_opening else ALL_ROLLS


def _judge(state: RefereeState) -> Verdict:
    """With no roll given, the dice that lie on the board are the roll. Less plain ones count only if the play fits."""
    live, rolls = state.tracking, _possible_rolls(state)
    throw = live.throw_in_force() if len(rolls) > 1 else None
    if throw and throw.dice and not throw.is_gone and (state.game.is_opening or not throw.is_old):
        weights = live.tracker.weights
        seen = tuple(roll for roll, cost in throw.roll_costs(weights).items() if roll in rolls and cost < weights.sure)
        verdict = _judge_rolls(state, seen) if seen else None
        is_plain = throw.is_firm and throw.roll is not None and all(die.best.on_board for die in throw.dice)
        if verdict and (is_plain or verdict.kind is Kind.LEGAL):
            if throw.roll and verdict.candidates:
                live.throw = throw
                state.record(facts.Rolled(state.player, throw.roll))
                if verdict.kind is not Kind.LEGAL:
                    rolling.announce(state)
            return verdict
    return _judge_rolls(state, rolls)


def _judge_rolls(state: RefereeState, rolls: tuple[Dice, ...]) -> Verdict:
    if recorded_phase(state.match) is not Phase.OPENING:
        return state.tracking.judge(state.player, rolls)

    # Whoever's checkers moved has opened, whoever pressed.
    verdicts = {side: state.tracking.judge(side, rolls) for side in Side}

    def has_moved(side: Side) -> bool:
        boards = verdicts[side].candidates
        return bool(boards) and boards[0].result.opponent != state.game.position.mover

    presser = state.player
    state.mover = presser.other if has_moved(presser.other) and not has_moved(presser) else presser
    return verdicts[state.mover]


def ask(state: RefereeState, question: say.Question) -> None:
    state.advance(Cause.QUESTION_ASKED)
    state.question = question
    state.emit(question)


def _say_unchanged(state: RefereeState) -> None:
    state.emit(say.Unchanged(state.player, state.game.dice))
    state.advance(Cause.NO_PLAY_FOUND)
    state.board_before_undo = None


def _legal_boards(state: RefereeState, boards: tuple[Candidate, ...]) -> list[Candidate]:
    """The legal boards among these or, if there is none, the board that some legal play leaves."""
    position, rolls = state.game.position, _possible_rolls(state)
    legal = [each for each in boards if each.play]
    return legal or [candidate(position, rolls, position.legal_plays(rolls[0])[0].result)]


def act_on(
    state: RefereeState,
    board: Candidate,
    others: tuple[Candidate, ...],
    *,
    force: bool = False,
    stated: bool = False,
    doubtful: bool = False,
) -> None:
    """Record or flag a board that the camera or the players are sure of. With `force`, an illegal one stands."""
    if pi_seat.turns_down(state, board.result):
        return
    if board.violation is None or force:
        accept(state, board, board.violation.fault if board.violation else None, stated=stated, doubtful=doubtful)
    elif board.result == state.game.position.turned:
        _say_unchanged(state)
    else:
        state.emit(say.IllegalPlay(state.player, board.violation))
        state.mover, state.candidates = state.player, candidates_to_overrule(state, board, others)
        state.advance(Cause.ILLEGAL_PLAY)


def candidates_to_overrule(
    state: RefereeState, board: Candidate, others: tuple[Candidate, ...]
) -> tuple[Candidate, ...]:
    return board, *_legal_boards(state, others)


def _record_as_seen(state: RefereeState, verdict: Verdict) -> None:
    """A silent referee neither asks nor flags: it records the likeliest board, and marks the turn."""
    board = verdict.candidates[0]
    fault = board.violation.fault if board.violation else None
    if board.violation and board.result == state.game.position.turned:
        _say_unchanged(state)
    elif can_stand(board.result):
        accept(state, board, fault, doubtful=verdict.kind is Kind.UNSURE)
    else:
        accept(state, _legal_boards(state, verdict.candidates)[0], fault, doubtful=True)


def accept(
    state: RefereeState,
    board: Candidate,
    fault: Fault | None,
    *,
    doubtful: bool = False,
    stated: bool = False,
    player: Side | None = None,
) -> None:
    """Record the turn. `doubtful` marks it for review, and `stated` means that the players gave the board."""
    record_play(state, facts.Played(player or state.player, board.result.id, board.rolls, fault, doubtful))
    if differences := state.tracking.accept(state.match, stated=stated):
        state.emit(say.BoardDiffers(differences))


def record_play(state: RefereeState, played: facts.Played) -> None:
    state.record(played)
    state.advance(Cause.PLAYED)
    turn = state.game.turns[-1]
    state.emit(say.LegalPlay(turn.player, turn.play, turn.fault, turn.doubtful, turn.rolls if turn.inferred else ()))
    state.announce_result()

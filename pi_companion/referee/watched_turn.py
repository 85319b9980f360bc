"""The turn that is being played in a hands-free game: its roll is announced, and an illegal play is called."""

from collections.abc import Sequence

from pi_companion.match.candidates import Candidate
from pi_companion.match.terms import Manner
from pi_companion.messages import announcements as say
from pi_companion.messages.status import Phase
from pi_companion.referee import playing, rolling
from pi_companion.referee.state import RefereeState
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side
from pi_companion.tracking.signs import Throw
from pi_companion.tracking.steps import PlayStep, Step
from pi_companion.tracking.verdicts import Kind


def follow(state: RefereeState, unwritten: Sequence[Step]) -> None:
    """`unwritten` are the steps of the best hypothesis that the record does not hold yet."""
    live, game = state.tracking, state.game
    tried = unwritten[0] if unwritten and isinstance(unwritten[0], PlayStep) else None
    throw = live.tracker.signs.throw(tried.throw) if tried else None if unwritten else live.throw_in_force()
    if throw is None or live.tracker.best.state.stopped or not live.agrees(live.tracker.best):
        return
    player = tried.player if tried else _opener(state) if game.is_opening else game.player
    roll = throw.roll
    if roll is None or throw.is_cocked:
        _say_unclear(state, throw)
    elif player and _may_count(throw, tried) and (roll[0] != roll[1] or not game.is_opening):
        live.throw = throw
        note_roll(state, player, roll)
        thrown_since = any(each.is_firm and each.seconds > throw.seconds for each in live.unused_throws())
        if throw.is_firm and (thrown_since or throw.is_picked_up):
            _judge(state, player, roll, thrown_since=thrown_since)


def note_roll(state: RefereeState, player: Side, roll: Dice) -> None:
    if (state.game.player, sorted(state.game.dice or ())) != (player, sorted(roll)):
        rolling.rolled(state, player, roll)


def ask(state: RefereeState, player: Side, boards: Sequence[Candidate]) -> None:
    if state.phase is not Phase.QUESTION or not state.question or boards[0] not in state.question.candidates:
        state.mover = player
        playing.ask(state, say.Question(player, player, tuple(boards), 0))


def _may_count(throw: Throw, tried: PlayStep | None) -> bool:
    """Dice that were put down beside the board are announced only once a play fits them."""
    is_on_board = not throw.is_gone and all(die.best.on_board for die in throw.dice)
    return throw.is_firm or is_on_board or (tried is not None and not tried.moves_nothing)


def _opener(state: RefereeState) -> Side | None:
    """Whoever's checkers have moved, if anybody's have."""
    look, record = state.tracking.tracker.look, state.tracking.record
    assert look
    moved = ((look.checkers.counts != record.state.board) & ~look.checkers.hidden[:, None]).sum(axis=0)
    return None if moved[0] == moved[1] else list(Side)[moved.argmax()]


def _judge(state: RefereeState, player: Side, roll: Dice, *, thrown_since: bool) -> None:
    """The dice say that the turn is over, and the tracker has written no play. A split verdict is left to hindsight."""
    verdict = state.tracking.judge(player, (roll,))
    if verdict.kind is Kind.LEGAL and state.phase is Phase.ILLEGAL:
        playing.accept(state, verdict.candidates[0], None, player=player)
        follow(state, [])
    if state.match.terms.manner is Manner.SILENT:
        return
    if verdict.kind is Kind.OBSTRUCTED and thrown_since:
        # A hand is often over the board just after a throw, so only a second such look is worth a word.
        state.obstructed_looks += 1
        if state.obstructed_looks == 2:
            state.emit(say.Obstructed())
    if verdict.kind is not Kind.ILLEGAL:
        return
    board = verdict.candidates[0]
    # Once the opponent has thrown, their checkers may be in mid-move.
    if thrown_since and _has_opponent_moved(state.game.position, board.result):
        return
    if state.phase is Phase.ILLEGAL:
        state.candidates = playing.candidates_to_overrule(state, board, verdict.candidates)
    elif state.phase is not Phase.QUESTION:
        playing.act_on(state, board, verdict.candidates)


def _has_opponent_moved(position: Position, result: Position) -> bool:
    return any(result.mover[point] > position.opponent[point] for point in range(BAR))


def _say_unclear(state: RefereeState, throw: Throw) -> None:
    """One die alone may be half of the opening throw, and an unclear one gets a second look first."""
    look = state.tracking.tracker.look
    assert look
    is_roll = all(die.best.on_board for die in throw.dice) and (len(throw.dice) > 1 or not state.game.is_opening)
    is_plain = throw.is_cocked or (look.seconds > throw.seconds and not look.checkers.hidden.any())
    if is_roll and is_plain and not throw.is_gone and throw is not state.unclear_throw:
        state.unclear_throw = throw
        if state.match.terms.manner is not Manner.SILENT:
            state.emit(say.DiceUnclear())

"""Hands-free turns: decides from views of the table at rest what was rolled, and when a turn is over."""

from collections.abc import Sequence

from pi_companion.board.reading import Reading
from pi_companion.match import facts
from pi_companion.match.candidates import Candidate, can_stand, candidate
from pi_companion.match.terms import Manner
from pi_companion.messages import announcements as say
from pi_companion.messages import events, requests
from pi_companion.messages.status import Phase
from pi_companion.referee import playing
from pi_companion.referee.hands_free import restarting, watched_rolls
from pi_companion.referee.hands_free.watched_rolls import Ending
from pi_companion.referee.phases import (
    Cause,
)
from pi_companion.referee.state import RefereeState
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import ALL_ROLLS
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.tracking.beam_search import (
    ODD_BOARD_NATS,
    BeamSearch,
    Hypothesis,
    Step,
    lost_nats,
    outcomes,
    shows,
    spare_nats,
)
from pi_companion.tracking.costs import cost, likeliest_near
from pi_companion.tracking.judge import ACCEPT_NATS, ACCUSE_NATS, Kind, Verdict, judge

FOLLOWED = (Phase.OPENING, Phase.BEFORE_ROLL, Phase.MOVING, Phase.QUESTION, Phase.ILLEGAL)
"""A look that a button asked for comes first, and so does all that only buttons decide."""
OPPONENT_MOVED_NATS = 8.0
MAX_ODD_BOARDS = 3
MAX_ROLLS_ASKED = 6


def watched(state: RefereeState, view: events.Watched) -> None:
    tracker, reading = state.tracker, view.reading
    if not state.match.terms.hands_free or state.match.closed:
        return
    tracker.catch_up(len(state.match.games), state.game)
    watched_rolls.see(state, view)
    restarting.watched(state, reading)
    if (restart := tracker.restart) and tracker.made and state.phase in FOLLOWED:
        _record(state, tracker.made, doubtful=True)
        tracker.restart = restart
    if state.phase in FOLLOWED and tracker.restart is None:
        _amend(state, reading)
        while state.phase in FOLLOWED and _follow(state, reading, last=view.last):
            pass


def _follow(state: RefereeState, reading: Reading, *, last: bool) -> bool:
    """Says whether a turn was recorded."""
    tracker, game, silent = state.tracker, state.game, state.match.terms.manner is Manner.SILENT
    hypotheses, odd_nats = _hypotheses(state, reading)
    hypothesis = hypotheses[0] if hypotheses[0].nats < odd_nats else None
    step = hypothesis.steps[0] if hypothesis and hypothesis.steps else None
    if hypothesis and step and hypothesis.was_answered:
        return _record_answered(state, step, hypotheses, reading)

    player = step.player if step else _opener(state, reading) if game.is_opening else game.player
    tracker.throw = throw = step.throw if step and step.throw else watched_rolls.in_force(state)
    ending = watched_rolls.ending(state, throw, step) if throw else None
    if throw and step and step.throw is None and not throw.is_gone:
        # The play fits another roll. If that one went unseen, these dice are the opponent's.
        throw = ending = None
    if throw and (step or ending or ((hypothesis or shows(throw, game.board)) and not game.is_opening)):
        watched_rolls.announce(state, player, throw)
    elif throw and throw.roll is None:
        watched_rolls.query(state, throw)
    is_whole = step is not None and step.whole
    tracker.made = step if step and is_whole and step.throw else tracker.made
    is_final = last or (step is not None and step.result.points_lost > 0)
    if ending in (None, Ending.PERHAPS) and not (is_whole and (ending or is_final)):
        return False
    rolls = tuple(throw.costs) if throw else ALL_ROLLS
    rolls = tuple(roll for roll in rolls if roll in playing.OPENING_ROLLS or not game.is_opening)
    if not rolls:
        return False
    verdict = judge(game.position, rolls, player, reading)
    if verdict.kind is Kind.LEGAL or (verdict.kind is Kind.UNSURE and is_final and is_whole and silent):
        result = step.result if step and verdict.kind is Kind.UNSURE else verdict.candidates[0].result
        fitting = step.rolls if step and step.result == result else verdict.candidates[0].rolls
        if result == game.position.turned and len(fitting) < len(rolls):
            return False
        # A recording that stops in mid-turn may stop on a play that was only tried.
        doubtful = verdict.kind is Kind.UNSURE or tracker.inherits_doubt or not (ending or result.points_lost)
        return _record_or_ask(state, Step(player, game.position, result, fitting, throw), doubtful=doubtful)
    _object(state, player, verdict, thrown_since=ending is Ending.THROWN)
    return False


def _hypotheses(state: RefereeState, reading: Reading) -> tuple[list[Hypothesis], float]:
    """The hypotheses, and the weight that one must beat: that of the board being none of them."""
    tracker, game = state.tracker, state.game
    throws = tuple(tracker.dice.throws)
    players = (game.player, game.player.other) if game.is_opening else (game.player,)
    odd_nats = ODD_BOARD_NATS + spare_nats(throws[2:])
    most_nats = odd_nats + OPPONENT_MOVED_NATS + ACCEPT_NATS
    search = BeamSearch(reading, most_nats, is_opening=game.is_opening, dice_in_view=tracker.dice.in_view)
    starts = [Hypothesis(game.position, player, throws) for player in players]
    hypotheses = search.tell(starts, tracker.odd_boards)
    best = hypotheses[0]
    if best.nats < ODD_BOARD_NATS - ACCEPT_NATS and all(step.whole for step in best.steps):
        return hypotheses, odd_nats
    _, board = likeliest_near(reading, best.board, (True, True))
    result = seen_by_light(board, game.player.other)
    odd_nats += cost(reading, board) + lost_nats(game.position, result)
    odd_nats += OPPONENT_MOVED_NATS * _opponent_moved(game.position, result)
    is_told = best.nats < odd_nats and all(step.whole for step in best.steps)
    if not (is_told or reading.hidden or result == game.position.turned) and can_stand(result):
        tracker.odd_boards = [*dict.fromkeys([result, *tracker.odd_boards])][:MAX_ODD_BOARDS]
    return hypotheses, odd_nats


def _opponent_moved(position: Position, result: Position) -> bool:
    before, after = position.opponent, result.mover
    return any(after[point] > before[point] for point in range(BAR))


def _opener(state: RefereeState, reading: Reading) -> Side:
    _, board = likeliest_near(reading, state.game.board, (False, False))
    return Side.DARK if board.mover == state.game.board.mover else Side.LIGHT


def _record_or_ask(state: RefereeState, step: Step, *, doubtful: bool) -> bool:
    if state.match.terms.manner is Manner.SILENT or not step.throw or not 1 < len(step.rolls) <= MAX_ROLLS_ASKED:
        _record(state, step, doubtful=doubtful)
        return True
    _ask(state, step.player, [candidate(step.start, [roll], step.result) for roll in step.rolls])
    return False


def _object(state: RefereeState, player: Side, verdict: Verdict, *, thrown_since: bool) -> None:
    """The turn is over with no clear legal play. Nothing is recorded until it is put right, or play goes on."""
    tracker, boards = state.tracker, verdict.candidates
    tracker.doubted |= verdict.kind is Kind.UNSURE
    if verdict.kind is Kind.UNCHANGED and state.phase is not Phase.ILLEGAL:
        for throw in tracker.dice.throws:
            throw.taken_early |= throw.is_gone
    if state.match.terms.manner is Manner.SILENT:
        return
    if verdict.kind is Kind.OBSTRUCTED and thrown_since and not tracker.obstructed:
        tracker.obstructed = True
        state.emit(say.Obstructed())
    # Once the opponent has thrown, their checkers may be in mid-move.
    if not boards or (thrown_since and _opponent_moved(state.game.position, boards[0].result)):
        return
    if verdict.kind is Kind.UNSURE:
        _ask(state, player, boards)
    elif state.phase is Phase.ILLEGAL:
        state.candidates = playing.candidates_to_overrule(state, boards[0], boards)
    elif state.phase is not Phase.QUESTION or boards[0] not in state.candidates:
        state.mover = player
        state.advance(Cause.ILLEGAL_PLAY)
        playing.act_on(state, boards[0], boards)


def _ask(state: RefereeState, player: Side, boards: Sequence[Candidate]) -> None:
    if state.phase is not Phase.QUESTION or not state.question or boards[0] not in state.question.candidates:
        state.mover = player
        playing.ask(state, say.Question(player, player, tuple(boards), 0))


def _record_answered(state: RefereeState, step: Step, hypotheses: list[Hypothesis], reading: Reading) -> bool:
    """The players have gone on, so it is too late to ask."""
    close = [hypothesis.steps[:1] for hypothesis in hypotheses if hypothesis.nats < hypotheses[0].nats + ACCEPT_NATS]
    other_board = any([each.result for each in first] != [step.result] for first in close)
    unsure = other_board or any(each.rolls[0] != step.rolls[0] for first in close for each in first)
    if (reading.hidden and (unsure or not step.legal)) or (
        not step.legal and state.match.terms.manner is Manner.STRICT
    ):
        return False
    _record(state, step, doubtful=unsure or state.tracker.doubted or state.tracker.inherits_doubt or not step.legal)
    state.tracker.inherits_doubt = other_board
    return True


def _record(state: RefereeState, step: Step, *, doubtful: bool) -> None:
    roll = step.throw.roll if step.throw and step.throw.roll in step.rolls else None
    if roll:
        watched_rolls.note_roll(state, step.player, roll)
    board = candidate(step.start, step.rolls, step.result)
    fault = board.violation.fault if board.violation else None
    state.tracker.throw = step.throw
    # Even the only roll that fits may be hiding a slip, or a turn that was split wrongly.
    doubtful |= (roll is None or len(board.rolls) > 1) and len(board.rolls) < len(ALL_ROLLS)
    playing.accept(state, board, fault, doubtful=doubtful, player=step.player)
    state.tracker.open_turn = state.game.turns[-1] if roll else None


def _amend(state: RefereeState, reading: Reading) -> None:
    """A player who changes a play after picking up the dice is recorded as the board then stands."""
    tracker, game = state.tracker, state.game
    turn = tracker.open_turn
    if turn is None or game.entries[-1] is not turn or reading.hidden or cost(reading, game.board) < ACCUSE_NATS:
        return
    results = (result for result, whole in outcomes(turn.position, turn.rolls[0]).items() if whole)
    if min(cost(reading, seen_by_light(result, game.player)) for result in results) > ACCEPT_NATS:
        return
    verdict = judge(turn.position, turn.rolls, turn.player, reading)
    # A checker that enters where it was hit leaves the board as if it had never been.
    if verdict.kind is Kind.LEGAL and _hypotheses(state, reading)[0][0].nats > ACCUSE_NATS:
        throws = list(tracker.dice.throws)
        state.record(facts.Undone())
        state.emit(requests.Reverted())
        playing.accept(state, verdict.candidates[0], None, player=turn.player)
        tracker.catch_up(len(state.match.games), state.game)
        tracker.dice.throws, tracker.open_turn = throws, state.game.turns[-1]

"""Hands-free turns: decides from views of the table at rest what was rolled, and when a turn is over."""

from collections.abc import Sequence

from pi_companion.reading import Reading, Side, seen_by_light
from pi_companion.referee import announcements as say
from pi_companion.referee import events, facts, playing, requests
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import Desk
from pi_companion.referee.hands_free import restarting, watched_rolls
from pi_companion.referee.hands_free.stories import (
    ODD_BOARD_NATS,
    Step,
    Story,
    Teller,
    lost_nats,
    outcomes,
    shows,
    spare_nats,
)
from pi_companion.referee.hands_free.watched_rolls import Ending
from pi_companion.referee.judge import ACCEPT_NATS, ACCUSE_NATS, Candidate, Kind, Verdict, candidate, judge
from pi_companion.referee.terms import Manner
from pi_companion.referee.weighing import doubt, likeliest_near
from pi_companion.rules import BAR, Position
from pi_companion.rules.moves import ALL_ROLLS

FOLLOWED = (Phase.OPENING, Phase.BEFORE_ROLL, Phase.MOVING, Phase.QUESTION, Phase.ILLEGAL)
"""A look that a button asked for comes first, and so does all that only buttons decide."""
OPPONENT_MOVED_NATS = 8.0
MAX_ODD_BOARDS = 3
MAX_ROLLS_ASKED = 6


def watched(desk: Desk, view: events.Watched) -> None:
    trail, reading = desk.trail, view.reading
    if not desk.match.terms.hands_free or desk.match.closed:
        return
    trail.catch_up(len(desk.match.games), desk.game)
    watched_rolls.see(desk, view)
    restarting.watched(desk, reading)
    if (restart := trail.restart) and trail.made and desk.phase in FOLLOWED:
        _record(desk, trail.made, doubtful=True)
        trail.restart = restart
    if desk.phase in FOLLOWED and trail.restart is None:
        _amend(desk, reading)
        while desk.phase in FOLLOWED and _follow(desk, reading, last=view.last):
            pass


def _follow(desk: Desk, reading: Reading, *, last: bool) -> bool:
    """Says whether a turn was recorded."""
    trail, game, silent = desk.trail, desk.game, desk.match.terms.manner is Manner.SILENT
    stories, odd_nats = _stories(desk, reading)
    story = stories[0] if stories[0].nats < odd_nats else None
    step = story.steps[0] if story and story.steps else None
    if story and step and story.was_answered:
        return _record_answered(desk, step, stories, reading)

    player = step.player if step else _opener(desk, reading) if game.is_opening else game.player
    trail.throw = throw = step.throw if step and step.throw else watched_rolls.in_force(desk)
    ending = watched_rolls.ending(desk, throw, step) if throw else None
    if throw and step and step.throw is None and not throw.is_gone:
        # The play fits another roll. If that one went unseen, these dice are the opponent's.
        throw = ending = None
    if throw and (step or ending or ((story or shows(throw, game.board)) and not game.is_opening)):
        watched_rolls.announce(desk, player, throw)
    elif throw and throw.roll is None:
        watched_rolls.query(desk, throw)
    is_whole = step is not None and step.whole
    trail.made = step if step and is_whole and step.throw else trail.made
    is_final = last or (step is not None and step.result.points_lost > 0)
    if ending in (None, Ending.PERHAPS) and not (is_whole and (ending or is_final)):
        return False
    rolls = tuple(throw.doubts) if throw else ALL_ROLLS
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
        doubtful = verdict.kind is Kind.UNSURE or trail.inherits_doubt or not (ending or result.points_lost)
        return _record_or_ask(desk, Step(player, game.position, result, fitting, throw), doubtful=doubtful)
    _object(desk, player, verdict, thrown_since=ending is Ending.THROWN)
    return False


def _stories(desk: Desk, reading: Reading) -> tuple[list[Story], float]:
    """The stories, and the weight that one must beat: that of the board being none of them."""
    trail, game = desk.trail, desk.game
    throws = tuple(trail.dice.throws)
    players = (game.player, game.player.other) if game.is_opening else (game.player,)
    odd_nats = ODD_BOARD_NATS + spare_nats(throws[2:])
    most_nats = odd_nats + OPPONENT_MOVED_NATS + ACCEPT_NATS
    teller = Teller(reading, most_nats, is_opening=game.is_opening, dice_in_view=trail.dice.in_view)
    starts = [Story(game.position, player, throws) for player in players]
    stories = teller.tell(starts, trail.odd_boards)
    best = stories[0]
    if best.nats < ODD_BOARD_NATS - ACCEPT_NATS and all(step.whole for step in best.steps):
        return stories, odd_nats
    _, board = likeliest_near(reading, best.board, (True, True))
    result = seen_by_light(board, game.player.other)
    odd_nats += doubt(reading, board) + lost_nats(game.position, result)
    odd_nats += OPPONENT_MOVED_NATS * _opponent_moved(game.position, result)
    is_told = best.nats < odd_nats and all(step.whole for step in best.steps)
    if not (is_told or reading.hidden or result == game.position.turned) and playing.can_stand(result):
        trail.odd_boards = [*dict.fromkeys([result, *trail.odd_boards])][:MAX_ODD_BOARDS]
    return stories, odd_nats


def _opponent_moved(position: Position, result: Position) -> bool:
    before, after = position.opponent, result.mover
    return any(after[point] > before[point] for point in range(BAR))


def _opener(desk: Desk, reading: Reading) -> Side:
    _, board = likeliest_near(reading, desk.game.board, (False, False))
    return Side.DARK if board.mover == desk.game.board.mover else Side.LIGHT


def _record_or_ask(desk: Desk, step: Step, *, doubtful: bool) -> bool:
    if desk.match.terms.manner is Manner.SILENT or not step.throw or not 1 < len(step.rolls) <= MAX_ROLLS_ASKED:
        _record(desk, step, doubtful=doubtful)
        return True
    _ask(desk, step.player, [candidate(step.start, [roll], step.result) for roll in step.rolls])
    return False


def _object(desk: Desk, player: Side, verdict: Verdict, *, thrown_since: bool) -> None:
    """The turn is over with no clear legal play. Nothing is recorded until it is put right, or play goes on."""
    trail, boards = desk.trail, verdict.candidates
    trail.doubted |= verdict.kind is Kind.UNSURE
    if verdict.kind is Kind.UNCHANGED and desk.phase is not Phase.ILLEGAL:
        for throw in trail.dice.throws:
            throw.taken_early |= throw.is_gone
    if desk.match.terms.manner is Manner.SILENT:
        return
    if verdict.kind is Kind.OBSTRUCTED and thrown_since and not trail.obstructed:
        trail.obstructed = True
        desk.emit(say.Obstructed())
    # Once the opponent has thrown, their checkers may be in mid-move.
    if not boards or (thrown_since and _opponent_moved(desk.game.position, boards[0].result)):
        return
    if verdict.kind is Kind.UNSURE:
        _ask(desk, player, boards)
    elif desk.phase is Phase.ILLEGAL:
        desk.findings = playing.findings(desk, boards[0], boards)
    elif desk.phase is not Phase.QUESTION or boards[0] not in desk.findings:
        desk.mover, desk.interlude = player, Phase.ILLEGAL
        playing.settle(desk, boards[0], boards)


def _ask(desk: Desk, player: Side, boards: Sequence[Candidate]) -> None:
    if desk.phase is not Phase.QUESTION or not desk.question or boards[0] not in desk.question.candidates:
        desk.mover = player
        playing.ask(desk, say.Question(player, player, tuple(boards), 0))


def _record_answered(desk: Desk, step: Step, stories: list[Story], reading: Reading) -> bool:
    """The players have gone on, so it is too late to ask."""
    close = [story.steps[:1] for story in stories if story.nats < stories[0].nats + ACCEPT_NATS]
    other_board = any([each.result for each in first] != [step.result] for first in close)
    unsure = other_board or any(each.rolls[0] != step.rolls[0] for first in close for each in first)
    if (reading.hidden and (unsure or not step.legal)) or (not step.legal and desk.match.terms.manner is Manner.STRICT):
        return False
    _record(desk, step, doubtful=unsure or desk.trail.doubted or desk.trail.inherits_doubt or not step.legal)
    desk.trail.inherits_doubt = other_board
    return True


def _record(desk: Desk, step: Step, *, doubtful: bool) -> None:
    roll = step.throw.roll if step.throw and step.throw.roll in step.rolls else None
    if roll:
        watched_rolls.note_roll(desk, step.player, roll)
    board = candidate(step.start, step.rolls, step.result)
    fault = board.violation.fault if board.violation else None
    desk.trail.throw = step.throw
    # Even the only roll that fits may be hiding a slip, or a turn that was split wrongly.
    doubtful |= (roll is None or len(board.rolls) > 1) and len(board.rolls) < len(ALL_ROLLS)
    playing.accept(desk, board, fault, doubtful=doubtful, player=step.player)
    desk.trail.open_turn = desk.game.turns[-1] if roll else None


def _amend(desk: Desk, reading: Reading) -> None:
    """A player who changes a play after picking up the dice is recorded as the board then stands."""
    trail, game = desk.trail, desk.game
    turn = trail.open_turn
    if turn is None or game.entries[-1] is not turn or reading.hidden or doubt(reading, game.board) < ACCUSE_NATS:
        return
    results = (result for result, whole in outcomes(turn.position, turn.rolls[0]).items() if whole)
    if min(doubt(reading, seen_by_light(result, game.player)) for result in results) > ACCEPT_NATS:
        return
    verdict = judge(turn.position, turn.rolls, turn.player, reading)
    # A checker that enters where it was hit leaves the board as if it had never been.
    if verdict.kind is Kind.LEGAL and _stories(desk, reading)[0][0].nats > ACCUSE_NATS:
        throws = list(trail.dice.throws)
        desk.record(facts.Undone())
        desk.emit(requests.Reverted())
        playing.accept(desk, verdict.candidates[0], None, player=turn.player)
        trail.catch_up(len(desk.match.games), desk.game)
        trail.dice.throws, trail.open_turn = throws, desk.game.turns[-1]

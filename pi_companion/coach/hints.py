"""Hints, a step at a time."""

from pi_companion.coach import reasons
from pi_companion.coach.decisions import cube_option
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.match_state import MatchState
from pi_companion.messages import advice
from pi_companion.messages.coaching import HintStep
from pi_companion.rules import Move, Play, Position
from pi_companion.rules.moves import Dice, die_orders, legal_moves, make
from pi_companion.rules.position import partial_plays
from pi_companion.rules.sides import Side

TOP_PLAYS = 3


def hint(evaluator: Evaluator, state: MatchState, player: Side, step: HintStep, answer: Play | None) -> advice.HintNews:
    """A lesson's `answer` stands in for the evaluator's choice."""
    if state.dice is None:
        return advice.CubeHint(player, cube_option(state, evaluator.evaluate(state)), evaluator.engine)
    if step is HintStep.MOVES or not state.position.legal_plays(state.dice)[0].moves:
        return advice.Movable(player, first_moves(state.position, state.dice))
    options = evaluator.plays(state, state.dice)
    if step is HintStep.TOP:
        return advice.TopPlays(
            player, reasons.explained(state.position, state.dice, options, TOP_PLAYS), evaluator.engine
        )
    if answer:
        options.sort(key=lambda option: option.play.result != answer.result)
    if step is HintStep.NUDGE and len(options) > 1:
        return advice.Nudge(player, reasons.theme(state.position, state.dice, options), evaluator.engine)
    (best,) = reasons.explained(state.position, state.dice, options, 1)
    return advice.BestPlay(player, best, evaluator.engine, forced=len(options) == 1)


def first_moves(position: Position, dice: Dice) -> tuple[Move, ...]:
    """Each move with which a legal play can begin, the rearmost first."""
    plays = position.legal_plays(dice)
    results, length = {play.result for play in plays}, len(plays[0].moves)
    found = set()
    for first, *rest in die_orders(dice):
        for move in legal_moves(position.mover, position.opponent, first):
            onwards = partial_plays(Position(*make(position.mover, position.opponent, move)), tuple(rest))
            if len(onwards) == length and any(play.result in results for play in onwards[-1]):
                found.add(move)
    return tuple(sorted(found, key=lambda move: (-move.start, -move.end)))

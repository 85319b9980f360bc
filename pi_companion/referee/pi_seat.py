"""The seat that the Pi plays. It decides, and the person moves its checkers."""

from msgspec.structs import replace

from pi_companion import advice
from pi_companion.referee import rolling, stakes
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.coaching import PI_SEAT, Decided, Matter
from pi_companion.referee.desk import Desk, RefusalError
from pi_companion.rules import Position
from pi_companion.rules.faults import corrections


def is_on_roll(desk: Desk) -> bool:
    return desk.match.terms.pi is not None and desk.match.in_play and desk.game.seat(desk.game.player) is PI_SEAT


def must_decide(desk: Desk) -> bool:
    if desk.match.terms.pi is None or desk.game.seat(desk.active) is not PI_SEAT:
        return False
    undecided = desk.phase is Phase.MOVING and desk.coaching.order is None
    return undecided or desk.phase in (Phase.BEFORE_ROLL, Phase.DOUBLED, Phase.RESIGNING)


def decided(desk: Desk, decision: Decided) -> None:
    asked, game = desk.coaching.asked, desk.game
    if not (asked and asked.matter is Matter.PI and must_decide(desk)):
        return
    if desk.phase is Phase.MOVING and game.dice:
        order = next(
            (play for play in game.position.legal_plays(game.dice) if play.result.id == decision.position), None
        )
        if order is None:
            raise RefusalError(Reason.BAD_INPUT, "The Pi's play is not a legal one.")
        desk.coaching = replace(desk.coaching, order=order)
        repeat(desk)
    elif desk.phase is Phase.DOUBLED:
        stakes.reply(desk, desk.active, take=decision.yes)
    elif desk.phase is Phase.RESIGNING:
        stakes.answer_resignation(desk, desk.active, accept=decision.yes)
    elif decision.yes:
        stakes.double(desk, desk.active)
    else:
        rolling.throw(desk)
    desk.coaching = replace(desk.coaching, asked=None)


def repeat(desk: Desk) -> None:
    order = desk.coaching.order
    if order and order.moves:
        desk.emit(advice.PiPlay(desk.game.player, order))
    elif order:
        rolling.announce(desk)


def objects(desk: Desk, result: Position) -> bool:
    """On the Pi's turn, any board but the one that it asked for is turned down, and no rule is named."""
    order = desk.coaching.order
    if not is_on_roll(desk) or (order and order.result == result):
        return False
    desk.interlude = None
    if order:
        desk.emit(advice.OtherPlay(desk.game.player, corrections(result.turned, order.result.turned)))
    return True

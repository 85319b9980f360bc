"""How things stand: whose turn it is, and where the checkers are."""

from pi_companion.language import N_, _, club, coach_states
from pi_companion.language.phrases import capital, joined, listed, points
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.terms import Terms
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import BAR, OFF, Position, Variant
from pi_companion.rules.moves import facing
from pi_companion.rules.sides import Side

HEADLINES = {
    Phase.SETTING_UP: N_("Waiting for the board"),
    Phase.CHECKING: N_("Checking the board"),
    Phase.NEW_GAME_OFFERED: N_("A new game?"),
    Phase.SEATING: N_("Who plays light?"),
    Phase.THROWING: N_("Rolling"),
    Phase.OPENING: N_("Throw, and make the first play"),
    Phase.BEFORE_ROLL: N_("{name} to roll"),
    Phase.MOVING: N_("{name} to move"),
    Phase.LOOKING: N_("Looking at the board"),
    Phase.OBSTRUCTED: N_("Waiting for a clear view"),
    Phase.QUESTION: N_("{name} to answer"),
    Phase.ILLEGAL: N_("{name} to correct the play"),
    Phase.DOUBLED: N_("{name} to take or pass"),
    Phase.RESIGNING: N_("{name} to accept or refuse"),
    Phase.CONSENT: N_("{name} to agree or refuse"),
    Phase.MENU: N_("Menu"),
    Phase.PAUSED: N_("Paused"),
}


def headline(status: Status, phrasing: Phrasing) -> str:
    match, result = status.match, status.game.result
    if coached := coach_states.headline(status):
        return coached
    if status.phase is not Phase.GAME_OVER or result is None:
        return capital(_(HEADLINES[status.phase], name=phrasing.who(status.active)))
    name = phrasing.who(result.winner)
    if match.winner and match.terms.length:
        return capital(_("{name} wins the match", name=name))
    return capital(_("{name} wins {points}", name=name, points=points(match.points(-1))))


def kind_of_match(terms: Terms) -> str:
    if terms.length:
        kind = _("Match to {length}", length=terms.length)
    else:
        kind = _("Single game") if terms.length is None else _("Money session")
    return kind if terms.variant is Variant.BACKGAMMON else f"{_(club.VARIANTS[terms.variant])} · {kind}"


def whole_board(board: Position, phrasing: Phrasing, listener: Side) -> str:
    """For a player who cannot see it. `board` has light on roll, and all points are named from the listener's seat."""

    def named(point: int, side: Side) -> str:
        return phrasing.point(point if side is listener or point == BAR else facing(point), listener)

    told = [_("The board, from {name}'s seat.", name=phrasing.who(listener))]
    for side, counts in zip(Side, (board.mover, board.opponent), strict=True):
        places = [
            _("{count} on {point}", count=counts[point], point=named(point, side))
            for point in range(BAR, OFF, -1)
            if counts[point]
        ]
        if counts[OFF]:
            places.append(_("{count} borne off", count=counts[OFF]))
        told.append(f"{capital(phrasing.who(side))}: {listed(places)}.")
    return joined(*told)

"""The cube, and resigning."""

from pi_companion.reading import Side
from pi_companion.referee import announcements as say
from pi_companion.referee import facts
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import TURN_PHASES, Desk, RefusalError
from pi_companion.referee.game import CubeAction, CubeWord
from pi_companion.referee.match import Match
from pi_companion.rules.scoring import MAX_CUBE


def bar_to_doubling(match: Match, player: Side) -> Reason | None:
    game = match.games[-1]
    seat = game.seat(player).number
    bars = [
        (not match.terms.has_cube, Reason.NO_CUBE),
        (game.is_opening and not game.dice, Reason.NOT_ROLLED),
        (player is not game.player, Reason.OUT_OF_TURN),
        (game.dice, Reason.ALREADY_ROLLED),
        (game.crawford, Reason.CRAWFORD),
        (not game.cube.open_to(seat), Reason.NOT_OWNER),
        (game.cube.is_dead(match.terms.length, game.score[seat]), Reason.DEAD_CUBE),
        (game.shown, Reason.ROLLS_KNOWN),
    ]
    return next((reason for holds, reason in bars if holds), None)


def double(desk: Desk, player: Side) -> None:
    desk.require(*TURN_PHASES)
    if reason := bar_to_doubling(desk.match, player):
        raise RefusalError(reason, desk.game.player)
    if desk.interlude:
        raise RefusalError(Reason.ALREADY_ROLLED)
    _cube_action(desk, facts.Doubled())


def reply(desk: Desk, player: Side, *, take: bool) -> None:
    _require_asked(desk, Phase.DOUBLED, player)
    _cube_action(desk, facts.Taken() if take else facts.Passed())


def may_beaver(match: Match, player: Side) -> bool:
    """In answer to a double, or just after taking it."""
    game = match.games[-1]
    just_took = not game.dice and game.entries[-1:] == (CubeAction(player, CubeWord.TAKE, game.cube.value),)
    asked = game.doubled and player is not game.player
    return match.terms.beavers and (just_took or asked) and not game.shown and game.cube.value < MAX_CUBE // 2


def beaver(desk: Desk, player: Side) -> None:
    desk.require(Phase.DOUBLED, Phase.BEFORE_ROLL)
    if not may_beaver(desk.match, player):
        raise RefusalError(Reason.NO_BEAVERS)
    if desk.game.doubled:
        desk.record(facts.Taken())
    _cube_action(desk, facts.Beavered())


def resign(desk: Desk, player: Side, level: int) -> None:
    desk.require(*TURN_PHASES)
    if level not in (1, 2, 3):
        raise RefusalError(Reason.BAD_INPUT, "The level is 1 for a single game, 2 for a gammon or 3 for a backgammon.")
    desk.interlude = None
    desk.record(facts.ResignationOffered(player, level))
    desk.emit(say.ResignationOffered(player, level))


def answer_resignation(desk: Desk, player: Side, *, accept: bool) -> None:
    _require_asked(desk, Phase.RESIGNING, player)
    desk.record(facts.ResignationAnswered(accept))
    if not accept:
        desk.emit(say.PlayOn(desk.game.player))
    desk.conclude()


def _require_asked(desk: Desk, phase: Phase, player: Side) -> None:
    if desk.phase is not phase or desk.active is not player:
        raise RefusalError(Reason.NOTHING_TO_ANSWER)


def _cube_action(desk: Desk, fact: facts.GameFact) -> None:
    desk.record(fact)
    action = desk.game.entries[-1]
    assert isinstance(action, CubeAction)
    desk.emit(action)
    desk.conclude()

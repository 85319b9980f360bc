"""The cube, and resigning."""

from pi_companion.match import facts
from pi_companion.match.game import CubeAction, CubeWord
from pi_companion.match.match import Match
from pi_companion.messages import announcements as say
from pi_companion.messages.announcements import Reason
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee.phases import JUDGING, Trigger
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.scoring import MAX_CUBE
from pi_companion.rules.sides import Side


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


def double(state: RefereeState, player: Side) -> None:
    state.require(*TURN_PHASES)
    if reason := bar_to_doubling(state.match, player):
        raise RefusalError(reason, state.game.player)
    if state.phase in JUDGING:
        raise RefusalError(Reason.ALREADY_ROLLED)
    _cube_action(state, facts.Doubled(), Trigger.DOUBLED)


def reply(state: RefereeState, player: Side, *, take: bool) -> None:
    _require_asked(state, Phase.DOUBLED, player)
    if take:
        _cube_action(state, facts.Taken(), Trigger.TAKEN)
    else:
        _cube_action(state, facts.Passed(), Trigger.PASSED)


def may_beaver(match: Match, player: Side) -> bool:
    """In answer to a double, or just after taking it."""
    game = match.games[-1]
    just_took = not game.dice and game.entries[-1:] == (CubeAction(player, CubeWord.TAKE, game.cube.value),)
    asked = game.doubled and player is not game.player
    return match.terms.beavers and (just_took or asked) and not game.shown and game.cube.value < MAX_CUBE // 2


def beaver(state: RefereeState, player: Side) -> None:
    state.require(Phase.DOUBLED, Phase.BEFORE_ROLL)
    if not may_beaver(state.match, player):
        raise RefusalError(Reason.NO_BEAVERS)
    if state.game.doubled:
        state.record(facts.Taken())
    _cube_action(state, facts.Beavered(), Trigger.TAKEN)


def resign(state: RefereeState, player: Side, level: int) -> None:
    state.require(*TURN_PHASES)
    if level not in (1, 2, 3):
        raise RefusalError(Reason.BAD_INPUT, "The level is 1 for a single game, 2 for a gammon or 3 for a backgammon.")
    state.record(facts.ResignationOffered(player, level))
    state.advance(Trigger.RESIGNATION_OFFERED)
    state.emit(say.ResignationOffered(player, level))


def answer_resignation(state: RefereeState, player: Side, *, accept: bool) -> None:
    _require_asked(state, Phase.RESIGNING, player)
    state.record(facts.ResignationAnswered(accept))
    state.advance(Trigger.RESIGNATION_ACCEPTED if accept else Trigger.RESIGNATION_REFUSED)
    if not accept:
        state.emit(say.PlayOn(state.game.player))
    state.announce_result()


def _require_asked(state: RefereeState, phase: Phase, player: Side) -> None:
    if state.phase is not phase or state.active is not player:
        raise RefusalError(Reason.NOTHING_TO_ANSWER)


def _cube_action(state: RefereeState, fact: facts.GameFact, trigger: Trigger) -> None:
    state.record(fact)
    state.advance(trigger)
    action = state.game.entries[-1]
    assert isinstance(action, CubeAction)
    state.emit(action)
    state.announce_result()

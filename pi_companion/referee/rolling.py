"""Dice: the players' own, and electronic ones with their sealed seed."""

from pi_companion.match import facts
from pi_companion.match.terms import Seat
from pi_companion.messages import announcements as say
from pi_companion.messages import requests
from pi_companion.messages.announcements import Reason
from pi_companion.messages.status import TURN_PHASES, Phase
from pi_companion.referee.phases import Cause
from pi_companion.referee.state import RefereeState, RefusalError
from pi_companion.rules.moves import Dice, die_orders
from pi_companion.rules.sides import Side

MAX_PHRASE_CHARACTERS = 200


def throw(state: RefereeState) -> None:
    """Ask for an electronic throw, or first for a sealed seed. Rolls that were undone come again before fresh ones."""
    if state.game.shown:
        rolled(state, state.game.player, state.game.shown[0])
        return
    state.advance(Cause.THROW_REQUESTED)
    seal = state.match.open_seal
    state.emit(requests.Throw(seal) if seal else requests.Seal())


def thrown(state: RefereeState, dice: Dice) -> None:
    """The electronic dice have fallen. In the opening throw the first die is light's."""
    state.require(Phase.THROWING)
    _check(dice)
    if state.match.open_seal is None:
        raise RefusalError(Reason.BUSY, state.phase.name)
    state.record(facts.DiceThrown(dice))
    if not state.game.is_opening:
        rolled(state, state.game.player, dice)
        return
    light, dark = dice
    state.emit(say.OpeningThrow(light, dark))
    if light == dark:
        throw(state)
    else:
        rolled(state, Side.LIGHT if light > dark else Side.DARK, dice)


def roll(state: RefereeState, player: Side, dice: Dice) -> None:
    """The players give the roll of their own dice, or correct it."""
    _check(dice)
    state.require(*TURN_PHASES)
    if not state.match.terms.own_dice:
        raise RefusalError(Reason.ELECTRONIC_DICE)
    if state.game.is_opening and dice[0] == dice[1]:
        raise RefusalError(Reason.OPENING_DOUBLE)
    if not state.game.is_opening and player is not state.game.player:
        raise RefusalError(Reason.OUT_OF_TURN, state.game.player)
    state.tracking.keep_up(state.match)
    rolled(state, player, dice)
    state.tracking.state_roll(state.match, dice)


def roll_in_picture(state: RefereeState, player: Side) -> None:
    """The latest look is said to show the roll."""
    live, known = state.tracking, sorted(state.game.dice or ())
    # After an undo, the dice of the roll that stands may still lie there.
    throws = [each for each in live.tracker.signs.throws if each.seen_roll and sorted(each.seen_roll) == known]
    throws += [each for each in live.unused_throws() if state.game.is_opening or not each.is_old]
    dice = next((each.seen_roll for each in reversed(throws) if each.dice and not each.is_gone), None)
    if dice:
        roll(state, player, dice)
    else:
        state.emit(say.DiceUnclear())


def announce(state: RefereeState) -> None:
    game = state.game
    assert game.dice
    can_move = bool(game.position.legal_plays(game.dice)[0].moves)
    state.emit(say.Rolled(game.player, game.dice, can_move, state.match.terms.hands_free))


def sealed(state: RefereeState, digest: str) -> None:
    state.require(Phase.SEATING, Phase.THROWING)
    if state.match.open_seal is None:
        state.record(facts.DiceSealed(digest))
        state.emit(say.DiceSealed(digest))
        if state.phase is Phase.THROWING:
            throw(state)


def phrase(state: RefereeState, seat: Seat, text: str) -> None:
    """Take a phrase only once the hash is out, so that the seed cannot have been chosen to suit it."""
    seal = state.match.open_seal
    if seal is None or seal.throws:
        raise RefusalError(Reason.PHRASE_NOT_NOW)
    if len(text) > MAX_PHRASE_CHARACTERS or not text.isprintable():
        raise RefusalError(Reason.BAD_INPUT, f"A phrase is one line of up to {MAX_PHRASE_CHARACTERS} characters.")
    state.record(facts.PhraseGiven(seat, text))
    state.emit(say.PhraseTaken(state.match.terms.names[seat.number]))


def revealed(state: RefereeState, seed: str | None) -> None:
    if seal := state.match.open_seal:
        state.record(facts.SeedRevealed(seed))
        if seed and seal.throws:
            state.emit(say.SeedShown(seed))
        if state.phase is Phase.THROWING:
            throw(state)


def _check(dice: Dice) -> None:
    try:
        die_orders(dice)
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None


def rolled(state: RefereeState, player: Side, dice: Dice) -> None:
    state.record(facts.Rolled(player, dice))
    state.advance(Cause.ROLLED)
    announce(state)

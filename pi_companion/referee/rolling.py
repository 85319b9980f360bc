"""Dice: the players' own, and electronic ones with their sealed seed."""

from pi_companion.reading import Side
from pi_companion.referee import announcements as say
from pi_companion.referee import facts, requests
from pi_companion.referee.announcements import Reason
from pi_companion.referee.buttons import Phase
from pi_companion.referee.desk import TURN_PHASES, Desk, RefusalError
from pi_companion.referee.terms import Seat
from pi_companion.rules.moves import Dice, die_orders

MAX_PHRASE_CHARACTERS = 200


def throw(desk: Desk) -> None:
    if desk.game.shown:
        rolled(desk, desk.game.player, desk.game.shown[0])
        return
    desk.interlude = Phase.THROWING
    desk.emit(requests.Throw(seal) if (seal := desk.match.open_seal) else requests.Seal())


def thrown(desk: Desk, dice: Dice) -> None:
    desk.require(Phase.THROWING)
    _check(dice)
    if desk.match.open_seal is None:
        raise RefusalError(Reason.BUSY, desk.phase.name)
    desk.record(facts.DiceThrown(dice))
    if not desk.game.is_opening:
        rolled(desk, desk.game.player, dice)
        return
    light, dark = dice
    desk.emit(say.OpeningThrow(light, dark))
    if light == dark:
        throw(desk)
    else:
        rolled(desk, Side.LIGHT if light > dark else Side.DARK, dice)


def roll(desk: Desk, player: Side, dice: Dice) -> None:
    _check(dice)
    desk.require(*TURN_PHASES)
    if not desk.match.terms.own_dice:
        raise RefusalError(Reason.ELECTRONIC_DICE)
    if desk.game.is_opening and dice[0] == dice[1]:
        raise RefusalError(Reason.OPENING_DOUBLE)
    if not desk.game.is_opening and player is not desk.game.player:
        raise RefusalError(Reason.OUT_OF_TURN, desk.game.player)
    desk.trail.catch_up(len(desk.match.games), desk.game)
    desk.trail.state(dice)
    rolled(desk, player, dice)


def announce(desk: Desk) -> None:
    game = desk.game
    assert game.dice
    can_move = bool(game.position.legal_plays(game.dice)[0].moves)
    desk.emit(say.Rolled(game.player, game.dice, can_move, desk.match.terms.hands_free))


def sealed(desk: Desk, digest: str) -> None:
    desk.require(Phase.SEATING, Phase.THROWING)
    if desk.match.open_seal is None:
        desk.record(facts.DiceSealed(digest))
        desk.emit(say.DiceSealed(digest))
        if desk.phase is Phase.THROWING:
            throw(desk)


def phrase(desk: Desk, seat: Seat, text: str) -> None:
    """Only once the hash is out, so that the seed cannot have been chosen to suit the phrase."""
    seal = desk.match.open_seal
    if seal is None or seal.throws:
        raise RefusalError(Reason.PHRASE_NOT_NOW)
    if len(text) > MAX_PHRASE_CHARACTERS or not text.isprintable():
        raise RefusalError(Reason.BAD_INPUT, f"A phrase is one line of up to {MAX_PHRASE_CHARACTERS} characters.")
    desk.record(facts.PhraseGiven(seat, text))
    desk.emit(say.PhraseTaken(desk.match.terms.names[seat.number]))


def revealed(desk: Desk, seed: str | None) -> None:
    if seal := desk.match.open_seal:
        desk.record(facts.SeedRevealed(seed))
        if seed and seal.throws:
            desk.emit(say.SeedShown(seed))
        if desk.phase is Phase.THROWING:
            throw(desk)


def _check(dice: Dice) -> None:
    try:
        die_orders(dice)
    except ValueError as error:
        raise RefusalError(Reason.BAD_INPUT, str(error)) from None


def rolled(desk: Desk, player: Side, dice: Dice) -> None:
    desk.record(facts.Rolled(player, dice))
    desk.interlude = None
    announce(desk)

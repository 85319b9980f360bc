"""What the dice alone say of a hands-free turn: its roll, and whether it is over."""

from enum import Enum, auto

from pi_companion.reading import Side, seen_by_light
from pi_companion.referee import announcements as say
from pi_companion.referee import events, playing, rolling
from pi_companion.referee.desk import Desk
from pi_companion.referee.hands_free.stories import Step, shows
from pi_companion.referee.hands_free.throws import Throw
from pi_companion.referee.terms import Manner
from pi_companion.rules.moves import Dice

MAX_THROWS = 6


class Ending(Enum):
    """How the dice show that a turn is over."""

    PICKED_UP = auto()
    THROWN = auto()
    PERHAPS = auto()
    """Too slight a sign to accuse on, and enough for a legal play."""


def see(desk: Desk, view: events.Watched) -> None:
    trail = desk.trail
    known = list(trail.dice.throws)
    trail.dice.see(view.dice, view.reading)
    if known and len(trail.dice.throws) > len(known):
        _bow_to_stated(desk, known[0])
    if len(trail.dice.throws) > MAX_THROWS:
        trail.throw = None
        del trail.dice.throws[:-MAX_THROWS]


def _bow_to_stated(desk: Desk, stated: Throw) -> None:
    """Dice that land after the players gave the roll, and before its play, are that roll."""
    game, throws = desk.game, desk.trail.dice.throws
    if stated.stated and shows(throws[-1], game.board) and game.position.legal_plays(stated.stated)[0].moves:
        stated.dice, stated.taken_early = throws.pop().dice, False


def in_force(desk: Desk) -> Throw | None:
    """The roll of the player on roll, going by the dice alone: the last that was thrown before any checker moved."""
    throws = desk.trail.dice.throws
    ranked = [
        *(throw for throw in throws if throw.stated),
        *(throw for throw in reversed(throws) if throw.is_firm and shows(throw, desk.game.board)),
        *(throw for throw in throws if throw.is_firm),
        *(throw for throw in reversed(throws) if throw.is_pair),
        *reversed(throws),
    ]
    return next(iter(ranked), None)


def ending(desk: Desk, throw: Throw, step: Step | None) -> Ending | None:
    throws = desk.trail.dice.throws
    later = [each for each in throws[throws.index(throw) + 1 :] if each.is_pair]
    if step:
        # Dice that landed before the play did not end it.
        played = seen_by_light(step.result, step.player.other)
        later = [each for each in later if shows(each, played) or not shows(each, desk.game.board)]
    if any(each.is_firm for each in later):
        return Ending.THROWN if throw.is_pair else Ending.PERHAPS
    if all(each.is_gone and not each.taken_early for each in [throw, *later]):
        return Ending.PICKED_UP if throw.is_pair else Ending.PERHAPS
    return Ending.PERHAPS if later else None


def announce(desk: Desk, player: Side, throw: Throw) -> None:
    game, roll = desk.game, throw.roll
    if roll is None:
        query(desk, throw)
    elif throw.is_pair and (roll in playing.OPENING_ROLLS or not game.is_opening):
        note_roll(desk, player, roll)


def note_roll(desk: Desk, player: Side, roll: Dice) -> None:
    if (desk.game.player, sorted(desk.game.dice or ())) != (player, sorted(roll)):
        rolling.rolled(desk, player, roll)


def query(desk: Desk, throw: Throw) -> None:
    """One die alone may be half of the opening throw, or the cube."""
    is_roll = throw.is_firm or (throw.dice[0].sight.on_board and not desk.game.is_opening)
    if is_roll and throw is not desk.trail.queried and desk.match.terms.manner is not Manner.SILENT:
        desk.trail.queried = throw
        desk.emit(say.DiceUnclear())

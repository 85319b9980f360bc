"""What the dice alone say of a hands-free turn: its roll, and whether it is over."""

from enum import Enum, auto

from pi_companion.match.terms import Manner
from pi_companion.messages import announcements as say
from pi_companion.messages import events
from pi_companion.referee import playing, rolling
from pi_companion.referee.state import RefereeState
from pi_companion.rules.moves import Dice
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.tracking.beam_search import Step, shows
from pi_companion.tracking.throws import Throw

MAX_THROWS = 6


class Ending(Enum):
    """How the dice show that a turn is over."""

    PICKED_UP = auto()
    THROWN = auto()
    PERHAPS = auto()
    """Too slight a sign to accuse on, and enough for a legal play."""


def see(state: RefereeState, view: events.Watched) -> None:
    tracker = state.tracker
    known = list(tracker.dice.throws)
    tracker.dice.see(view.dice, view.reading)
    if known and len(tracker.dice.throws) > len(known):
        _bow_to_stated(state, known[0])
    if len(tracker.dice.throws) > MAX_THROWS:
        tracker.throw = None
        del tracker.dice.throws[:-MAX_THROWS]


def _bow_to_stated(state: RefereeState, stated: Throw) -> None:
    """Dice that land after the players gave the roll, and before its play, are that roll."""
    game, throws = state.game, state.tracker.dice.throws
    if stated.stated and shows(throws[-1], game.board) and game.position.legal_plays(stated.stated)[0].moves:
        stated.dice, stated.taken_early = throws.pop().dice, False


def in_force(state: RefereeState) -> Throw | None:
    """The roll of the player on roll, going by the dice alone: the last that was thrown before any checker moved."""
    throws = state.tracker.dice.throws
    ranked = [
        *(throw for throw in throws if throw.stated),
        *(throw for throw in reversed(throws) if throw.is_firm and shows(throw, state.game.board)),
        *(throw for throw in throws if throw.is_firm),
        *(throw for throw in reversed(throws) if throw.is_pair),
        *reversed(throws),
    ]
    return next(iter(ranked), None)


def ending(state: RefereeState, throw: Throw, step: Step | None) -> Ending | None:
    throws = state.tracker.dice.throws
    later = [each for each in throws[throws.index(throw) + 1 :] if each.is_pair]
    if step:
        # Dice that landed before the play did not end it.
        played = seen_by_light(step.result, step.player.other)
        later = [each for each in later if shows(each, played) or not shows(each, state.game.board)]
    if any(each.is_firm for each in later):
        return Ending.THROWN if throw.is_pair else Ending.PERHAPS
    if all(each.is_gone and not each.taken_early for each in [throw, *later]):
        return Ending.PICKED_UP if throw.is_pair else Ending.PERHAPS
    return Ending.PERHAPS if later else None


def announce(state: RefereeState, player: Side, throw: Throw) -> None:
    game, roll = state.game, throw.roll
    if roll is None:
        query(state, throw)
    elif throw.is_pair and (roll in playing.OPENING_ROLLS or not game.is_opening):
        note_roll(state, player, roll)


def note_roll(state: RefereeState, player: Side, roll: Dice) -> None:
    if (state.game.player, sorted(state.game.dice or ())) != (player, sorted(roll)):
        rolling.rolled(state, player, roll)


def query(state: RefereeState, throw: Throw) -> None:
    """One die alone may be half of the opening throw, or the cube."""
    is_roll = throw.is_firm or (throw.dice[0].sight.on_board and not state.game.is_opening)
    if is_roll and throw is not state.tracker.queried and state.match.terms.manner is not Manner.SILENT:
        state.tracker.queried = throw
        state.emit(say.DiceUnclear())

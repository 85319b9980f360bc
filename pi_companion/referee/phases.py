"""Every change of the referee's phase. "Phases" in docs/playing.md is the same tables in words.

A handler records its facts and then names what happened, with a `Cause`. Only this file decides the phase.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum

from pi_companion.match.match import Match
from pi_companion.messages.status import TURN_PHASES, Phase


class Cause(Enum):
    """Something that changes the phase. Its value is the manual's wording."""

    MATCH_LEFT = "the match is left"
    RESUMED_IN_A_GAME = "a match is resumed in a game"
    RESUMED_BETWEEN_GAMES = "a match is resumed between games"
    BOARD_AGREES = "the board is as recorded"
    OPENING_POSITION_SEEN = "the board shows the opening position instead"
    GAME_PREPARED = "a new game is ready"
    GAME_BEGAN = "a player takes light"
    THROW_REQUESTED = "the electronic dice are thrown"
    ROLLED = "the roll is known"
    DONE = "the mover is done"
    VIEW_BLOCKED = "the view is blocked"
    QUESTION_ASKED = "the players are asked about the board"
    ILLEGAL_PLAY = "the play is illegal"
    NO_PLAY_FOUND = "no play is found"
    PLAYED = "the play is recorded"
    DOUBLED = "a player doubles"
    TAKEN = "the double is taken or beavered"
    PASSED = "the double is passed"
    RESIGNATION_OFFERED = "a player resigns"
    RESIGNATION_ACCEPTED = "the resignation is accepted"
    RESIGNATION_REFUSED = "the resignation is refused"
    TIME_RAN_OUT = "a clock runs out"
    PAUSED = "a pause begins"
    PAUSE_ENDED = "the pause ends"
    LESSON_SOLVED = "a lesson is solved"
    EDITED = "the position is edited"
    UNDONE = "something is undone"
    REVISED = "later pictures revise the record"
    MENU_ITEM_SHOWN = "the menu opens or moves on"
    MENU_CLOSED = "the menu is left, or an item chosen"
    CONSENT_ASKED = "a player is asked to agree"
    CONSENT_ANSWERED = "that player answers"
    BOARD_SET_UP = "a set-up is seen"


AWAITING_PLAY = (Phase.OPENING, Phase.BEFORE_ROLL, Phase.MOVING)
JUDGING = (Phase.LOOKING, Phase.OBSTRUCTED, Phase.QUESTION, Phase.ILLEGAL)
"""`TURN_PHASES` are these and `AWAITING_PLAY`."""
OFFERS = (Phase.DOUBLED, Phase.RESIGNING)
PAUSABLE = (*TURN_PHASES, *OFFERS)
UNDOABLE = (*TURN_PHASES, Phase.DOUBLED, Phase.GAME_OVER, Phase.SEATING)
RESUMING = (Phase.CHECKING, Phase.NEW_GAME_OFFERED)
ON_THE_CLOCK = (Phase.BEFORE_ROLL, Phase.MOVING, Phase.ILLEGAL, Phase.DOUBLED)
"""Looks, questions, resignations and the menu are nobody's time, so a refused play costs the opponent nothing."""
ANY = tuple(phase for phase in Phase if phase not in (Phase.MENU, Phase.CONSENT))

# Where a row leads to several phases, `recorded_phase` picks one. The record knows nothing of a look, a question or
# a throw in progress, so a power cut loses them, and no harm is done.
TRANSITIONS: dict[Cause, tuple[Collection[Phase], Collection[Phase]]] = {
    # what happens                in these phases                     leads to
    Cause.MATCH_LEFT:            (ANY,                                [Phase.SETTING_UP]),
    Cause.RESUMED_IN_A_GAME:     ([Phase.SETTING_UP],                 [Phase.CHECKING]),
    Cause.RESUMED_BETWEEN_GAMES: ([Phase.SETTING_UP],                 [Phase.GAME_OVER]),
    Cause.BOARD_AGREES:          (RESUMING,                           [*AWAITING_PLAY, *OFFERS, Phase.PAUSED]),
    Cause.OPENING_POSITION_SEEN: ([Phase.CHECKING],                   [Phase.NEW_GAME_OFFERED]),
    Cause.GAME_PREPARED:         (ANY,                                [Phase.SEATING]),
    Cause.GAME_BEGAN:            ([Phase.SEATING],                    [*AWAITING_PLAY, Phase.DOUBLED]),

    Cause.THROW_REQUESTED:       ([Phase.BEFORE_ROLL, Phase.THROWING], [Phase.THROWING]),
    Cause.ROLLED:                ([Phase.THROWING, *TURN_PHASES],     [Phase.MOVING]),
    Cause.DONE:                  (TURN_PHASES,                        [Phase.LOOKING]),
    Cause.VIEW_BLOCKED:          ([Phase.LOOKING, Phase.OBSTRUCTED],  [Phase.OBSTRUCTED]),
    Cause.QUESTION_ASKED:        (TURN_PHASES,                        [Phase.QUESTION]),
    Cause.ILLEGAL_PLAY:          (TURN_PHASES,                        [Phase.ILLEGAL]),
    Cause.NO_PLAY_FOUND:         (TURN_PHASES,                        AWAITING_PLAY),
    Cause.PLAYED:                (TURN_PHASES,                        [Phase.BEFORE_ROLL, Phase.GAME_OVER]),

    Cause.DOUBLED:               ([Phase.BEFORE_ROLL],                [Phase.DOUBLED]),
    Cause.TAKEN:                 ([Phase.DOUBLED, Phase.BEFORE_ROLL], [Phase.BEFORE_ROLL, Phase.MOVING]),
    Cause.PASSED:                ([Phase.DOUBLED],                    [Phase.GAME_OVER]),
    Cause.RESIGNATION_OFFERED:   (TURN_PHASES,                        [Phase.RESIGNING]),
    Cause.RESIGNATION_ACCEPTED:  ([Phase.RESIGNING],                  [Phase.GAME_OVER]),
    Cause.RESIGNATION_REFUSED:   ([Phase.RESIGNING],                  [*AWAITING_PLAY, Phase.DOUBLED]),
    Cause.TIME_RAN_OUT:          (ON_THE_CLOCK,                       [Phase.GAME_OVER]),

    Cause.PAUSED:                ([*PAUSABLE, Phase.PAUSED],          [Phase.PAUSED]),
    Cause.PAUSE_ENDED:           ([*PAUSABLE, Phase.PAUSED],          [*AWAITING_PLAY, *OFFERS]),
    Cause.LESSON_SOLVED:         ([Phase.BEFORE_ROLL, Phase.DOUBLED, Phase.GAME_OVER],
                                                                      [Phase.PAUSED, Phase.GAME_OVER]),
    Cause.EDITED:                (TURN_PHASES,                        AWAITING_PLAY),
    Cause.UNDONE:                (UNDOABLE,                           [*AWAITING_PLAY, *OFFERS, Phase.PAUSED]),
    Cause.REVISED:               ([*UNDOABLE, Phase.RESIGNING],       [*AWAITING_PLAY, Phase.DOUBLED]),
}  # fmt: skip

# The menu and a request for consent are dialogs. One may be open over any phase above, which goes on beneath it.
DIALOG_TRANSITIONS: dict[Cause, tuple[Collection[Phase | None], Phase | None]] = {
    # what happens                with this dialog open               leaves this one open
    Cause.MENU_ITEM_SHOWN:       ([None, Phase.MENU],                 Phase.MENU),
    Cause.MENU_CLOSED:           ([Phase.MENU],                       None),
    Cause.CONSENT_ASKED:         ([None],                             Phase.CONSENT),
    Cause.CONSENT_ANSWERED:      ([Phase.CONSENT],                    None),
    Cause.BOARD_SET_UP:          ([None, Phase.MENU, Phase.CONSENT],  None),
    Cause.MATCH_LEFT:            ([None, Phase.MENU, Phase.CONSENT],  None),
}  # fmt: skip


def recorded_phase(match: Match) -> Phase:
    """The phase that the match's facts alone imply."""
    if match.closed or not match.games:
        return Phase.SETTING_UP
    game = match.games[-1]
    if game.result:
        return Phase.GAME_OVER
    if match.paused:
        return Phase.PAUSED
    if game.resignation:
        return Phase.RESIGNING
    if game.doubled:
        return Phase.DOUBLED
    if game.dice:
        return Phase.MOVING
    return Phase.OPENING if game.is_opening and match.terms.own_dice else Phase.BEFORE_ROLL


class TransitionError(RuntimeError):
    """A handler named a change of phase that the tables do not list. It is a bug, never a player's mistake."""


@dataclass(frozen=True, slots=True)
class Phases:
    """The phase of play, and the dialog that is open over it, if there is one."""

    play: Phase = Phase.SETTING_UP
    dialog: Phase | None = None

    def after(self, cause: Cause, match: Match) -> "Phases":
        """The phases that follow the cause. `match` already holds the facts that came with it."""
        play, dialog = self.play, self.dialog
        if cause in TRANSITIONS:
            sources, targets = TRANSITIONS[cause]
            play = next(iter(targets)) if len(targets) == 1 else recorded_phase(match)
            if self.play not in sources or play not in targets:
                raise TransitionError(f"{cause.name} does not lead from {self.play.name} to {play.name}.")
        if cause in DIALOG_TRANSITIONS:
            dialogs, dialog = DIALOG_TRANSITIONS[cause]
            if self.dialog not in dialogs:
                raise TransitionError(f"{cause.name} cannot happen with the dialog {self.dialog}.")
        return Phases(play, dialog)

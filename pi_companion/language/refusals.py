"""Why an event was refused, and what to do instead."""

from pi_companion.language import N_, _
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import Phrasing
from pi_companion.messages.announcements import Reason, Refused
from pi_companion.messages.status import Phase
from pi_companion.rules.sides import Side

REASONS = {
    Reason.NO_GAME: N_("No game has begun. Calibrate on the opening position first."),
    Reason.GAME_OVER: N_("The game is over. Undo its last play, or set up a new game."),
    Reason.NOT_ROLLED: N_("The dice have not been rolled. Roll first."),
    Reason.OUT_OF_TURN: N_("It is {name}'s turn. Finish that turn first, or undo."),
    Reason.OPENING_DOUBLE: N_("A game cannot open with a double. Each player throws one die again."),
    Reason.ELECTRONIC_DICE: N_(
        "This game has electronic dice, which nobody may choose. Press the main button to roll."
    ),
    Reason.NOTHING_TO_UNDO: N_("There is no play to take back."),
    Reason.NOTHING_TO_ANSWER: N_("That player has no such offer or question to answer."),
    Reason.BAD_INPUT: N_("That cannot be used."),
    Reason.SHARED_POINT: N_("That cannot stand: both sides are on one point, or the opponent has no checkers left."),
    Reason.STRICT: N_("In a strict match an illegal play must be corrected."),
    Reason.NO_CUBE: N_("This match is played without the cube."),
    Reason.CRAWFORD: N_("Nobody may double in the Crawford game."),
    Reason.NOT_OWNER: N_("The cube is the opponent's, or at its limit, so you cannot double."),
    Reason.DEAD_CUBE: N_("The cube is dead: winning this game already wins you the match."),
    Reason.ALREADY_ROLLED: N_("A double must come before the roll."),
    Reason.ROLLS_KNOWN: N_("The next roll is already known, so nobody may double until it has been played again."),
    Reason.NO_BEAVERS: N_("A beaver answers a double, and only in money play with beavers agreed."),
    Reason.PHRASE_NOT_NOW: N_("A phrase is taken after the dice are sealed, and before the first throw."),
}
FIRST = {
    Phase.CHECKING: N_("put the board as it is in the record"),
    Phase.NEW_GAME_OFFERED: N_("choose between a new game and the old one"),
    Phase.DOUBLED: N_("take or pass the double"),
    Phase.RESIGNING: N_("accept or refuse the resignation"),
    Phase.CONSENT: N_("agree to the undo, or refuse it"),
    Phase.MENU: N_("leave the menu"),
    Phase.PAUSED: N_("end the pause"),
}


def refusal(refused: Refused, phrasing: Phrasing) -> str:
    reason, detail = refused.reason, refused.detail
    if reason is Reason.BUSY:
        return _("Not now. First {action}.", action=_(FIRST.get(Phase[detail], N_("finish this turn"))))
    if reason is Reason.OUT_OF_TURN:
        return _(REASONS[reason], name=phrasing.who(Side(detail)))
    return joined(_(REASONS[reason]), reason is Reason.BAD_INPUT and not phrasing.spoken and detail)

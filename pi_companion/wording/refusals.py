"""Why an event was refused, and what to do instead."""

from pi_companion.referee.announcements import Reason, Refused
from pi_companion.referee.buttons import Phase

REASONS = {
    Reason.NO_GAME: "No game has begun. Calibrate on the opening position first.",
    Reason.GAME_OVER: "The game is over. Undo its last play, or set up a new game.",
    Reason.NOT_ROLLED: "The dice have not been rolled. Roll first.",
    Reason.OUT_OF_TURN: "It is {detail}'s turn. Finish that turn first, or undo.",
    Reason.OPENING_DOUBLE: "A game cannot open with a double. Each player throws one die again.",
    Reason.ELECTRONIC_DICE: "This game has electronic dice, which nobody may choose. Press the main button to roll.",
    Reason.NOTHING_TO_UNDO: "There is no play to take back.",
    Reason.NOTHING_TO_ANSWER: "That player has no such offer or question to answer.",
    Reason.BAD_INPUT: "{detail}",
    Reason.SHARED_POINT: "That cannot stand: both sides are on one point, or the opponent has no checkers left.",
    Reason.STRICT: "In a strict match an illegal play must be corrected.",
    Reason.NO_CUBE: "This match is played without the cube.",
    Reason.CRAWFORD: "Nobody may double in the Crawford game.",
    Reason.NOT_OWNER: "The cube is the opponent's, or at its limit, so you cannot double.",
    Reason.ALREADY_ROLLED: "A double must come before the roll.",
    Reason.ROLLS_KNOWN: "The next roll is already known, so nobody may double until it has been played again.",
    Reason.NO_BEAVERS: "A beaver answers a double, and only in money play with beavers agreed.",
    Reason.PHRASE_NOT_NOW: "A phrase is taken after the dice are sealed, and before the first throw.",
}
FIRST = {
    Phase.CHECKING: "put the board as it is in the record",
    Phase.NEW_GAME_OFFERED: "choose between a new game and the old one",
    Phase.DOUBLED: "take or pass the double",
    Phase.RESIGNING: "accept or refuse the resignation",
    Phase.CONSENT: "agree to the undo, or refuse it",
    Phase.MENU: "leave the menu",
    Phase.PAUSED: "end the pause",
}


def refusal(refused: Refused) -> str:
    if refused.reason is Reason.BUSY:
        return f"Not now. First {FIRST.get(Phase[refused.detail], 'finish this turn')}."
    return REASONS[refused.reason].format(detail=refused.detail)

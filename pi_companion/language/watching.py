"""What is said differently, or only, when the referee follows the game by watching."""

from datetime import timedelta

from pi_companion.language import _
from pi_companion.language.phrases import capital
from pi_companion.language.phrasing import Phrasing
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message


def news(message: say.WatchNews) -> str:
    if isinstance(message, say.DiceUnclear):
        return _("I cannot read the dice. Throw a cocked die again, give the roll, or just play it.")
    if isinstance(message, say.Revised):
        return _("I misread turn {turn}, and have corrected the record.", turn=message.turn)
    if isinstance(message, say.TurnsMissed):
        return _("I could not follow some turns, so check the record and the score.")
    return _("The game was given up, and I cannot tell for how much. If this is wrong, refuse it and resign anew.")


def roll_question(question: say.Question, phrasing: Phrasing) -> str:
    """Empty unless the play is known, and only its roll is in doubt."""
    first, *others = question.candidates
    if not others or any(each.result != first.result for each in others):
        return ""
    roll = phrasing.roll(question.candidates[question.index].rolls[0])
    return capital(_("Did {name} roll {roll}?", name=phrasing.who(question.player), roll=roll))


def prompt(message: Message) -> str:
    """In place of what to press."""
    match message:
        case say.GameReady(hands_free=True):
            return _("Throw the dice when you are ready.")
        case say.Rolled(can_move=False, hands_free=True):
            return _("Pick up the dice to pass.")
    return ""


def clock_time(seconds: float) -> str:
    """As a video player shows it."""
    return str(timedelta(seconds=int(seconds)))

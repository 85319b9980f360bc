"""The sentences that players read and hear, in the table's language. Points are named from the mover's side."""

from pi_companion.language import club, coach, coach_set_up, matches, prompts, refusals, set_up, turns, watching
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import WRITTEN, Phrasing
from pi_companion.messages import announcements as say
from pi_companion.messages.advice import Advice
from pi_companion.messages.notices import Notice, SetUpProblem
from pi_companion.messages.output import Message


def sentence(message: Message, phrasing: Phrasing = WRITTEN) -> str:
    """Empty for a message that is not to be put in this way, such as a hash that would be read aloud."""
    return joined(_statement(message, phrasing), phrasing.buttons and prompts.prompt(message, phrasing))


def _statement(message: Message, phrasing: Phrasing) -> str:
    if isinstance(message, Advice):
        return coach.advice_news(message, phrasing)
    if isinstance(message, SetUpProblem) and message.guided:
        return coach_set_up.next_step(message, phrasing)
    if isinstance(message, Notice):
        return set_up.notice(message, phrasing)
    if isinstance(message, say.Refused):
        return refusals.refusal(message, phrasing)
    if isinstance(message, say.DirectorNews):
        return club.news(message, phrasing)
    if isinstance(message, say.BoardDiffers):
        return set_up.differences_seen(message.differences, phrasing)
    if isinstance(message, say.WatchNews):
        return watching.news(message)
    if isinstance(message, say.Question) and (text := watching.roll_question(message, phrasing)):
        return text
    if isinstance(message, say.TurnNews):
        return turns.turn_news(message, phrasing)
    if isinstance(message, say.DiceNews):
        return turns.dice_news(message, phrasing)
    return matches.match_news(message, phrasing)

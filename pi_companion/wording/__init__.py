"""The sentences that players read. Points are numbered from the mover's side."""

from pi_companion.messages import Message
from pi_companion.notices import Notice
from pi_companion.referee import announcements as say
from pi_companion.wording import matches, refusals, set_up, turns


def sentence(message: Message) -> str:
    if isinstance(message, Notice):
        return set_up.notice(message)
    if isinstance(message, say.Refused):
        return refusals.refusal(message)
    if isinstance(message, say.TurnNews):
        return turns.turn_news(message)
    if isinstance(message, say.DiceNews):
        return turns.dice_news(message)
    return matches.match_news(message)

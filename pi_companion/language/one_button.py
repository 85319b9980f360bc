"""What to press at a table that has one shared button."""

from pi_companion.language.catalogues import _
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.game import CubeAction, CubeWord
from pi_companion.messages import advice
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message

_is_chosen = False


def choose(is_chosen: bool) -> None:
    """Says for the whole process, as the language is chosen, whether the table has one button."""
    global _is_chosen
    _is_chosen = is_chosen


def is_chosen() -> bool:
    return _is_chosen


def prompt(message: Message, phrasing: Phrasing) -> str:
    who = phrasing.who
    match message:
        case say.Rolled(can_move=False):
            return _("Tap the button to pass.")
        case say.IllegalPlay():
            return _("If both agree that the camera is wrong, hold the button.")
        case say.Question() | say.ConsentRequest():
            return _("{name}: tap for yes, or hold for no.", name=who(message.asked))
        case say.NewGameOffered():
            return _("Hold the button to drop it, or put it back.")
        case say.GameReady():
            return _("Tap if the first player plays light, or hold if the second does.")
        case say.Paused():
            return _("Tap the button to go on.")
        case say.Menu():
            return _("Hold to choose it, or tap for the next. Hold for three seconds to leave.")
        case CubeAction(player, CubeWord.DOUBLE):
            return _("{name}: tap to take, or hold to pass.", name=who(player.other))
        case say.ResignationOffered(player):
            return _("{name}: tap to accept, or hold to refuse.", name=who(player.other))
        case advice.TakeBackOffer():
            return _("Tap for yes, or hold to play on.")
        case advice.PiPlay() | advice.OtherPlay() | advice.LessonNews(advice.Stage.RIGHT):
            return _("Tap the button to go on.")
        case advice.CoachingOn():
            return _("Hold the button after your roll for a hint.")
        case advice.LessonNews(advice.Stage.TASK, dice=dice) if dice:
            return _("Move, then tap the button. Hold it for a hint.")
        case advice.LessonNews(advice.Stage.TASK, doubled=False):
            return _("Hold to double, or tap to roll.")
    return ""

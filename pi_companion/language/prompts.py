"""What to press, after each message that waits for a button."""

from pi_companion.language import _, one_button, watching
from pi_companion.language.phrases import capital
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.game import CubeAction, CubeWord
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message


def prompt(message: Message, phrasing: Phrasing) -> str:
    by_buttons = one_button.prompt if one_button.is_chosen() else _prompt
    return capital(watching.prompt(message) or by_buttons(message, phrasing))


def _prompt(message: Message, phrasing: Phrasing) -> str:
    who = phrasing.who
    match message:
        case say.Rolled(can_move=False):
            return _("Press the main button to pass.")
        case say.IllegalPlay() if phrasing.against_pi:
            return _("If the camera is wrong, hold main.")
        case say.IllegalPlay(player):
            return _("{name} can overrule this by holding main.", name=who(player.other))
        case say.Question(asked=asked):
            return _("{name}: tap main for yes, or side for no.", name=who(asked))
        case say.ConsentRequest(asked):
            return _("{name}: hold main to agree, or tap side to refuse.", name=who(asked))
        case say.NewGameOffered():
            return _("Hold main to drop it, or put it back.")
        case say.GameReady():
            return _("Whoever plays light, press your main button.")
        case say.Paused():
            return _("Press a main button to go on.")
        case say.Menu():
            return _("Hold your main button to choose it. Tap side for the next, or main to leave.")
        case CubeAction(player, CubeWord.DOUBLE):
            return _("{name}: hold main to take, or hold side to pass.", name=who(player.other))
        case say.ResignationOffered(player):
            return _("{name}: hold main to accept, or hold side to refuse.", name=who(player.other))
    return ""

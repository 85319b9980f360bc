"""What is said of the club and of a director's corrections."""

from pi_companion.language import N_, _
from pi_companion.language.phrases import joined
from pi_companion.language.phrasing import Phrasing
from pi_companion.match.match import Match
from pi_companion.messages import announcements as say
from pi_companion.messages import notices
from pi_companion.messages.announcements import MenuItem
from pi_companion.rules import Variant

MENU_ITEMS = {MenuItem.CLUB_MATCH: N_("start the club's match"), MenuItem.CALL_DIRECTOR: N_("call the director")}
VARIANTS = {
    Variant.BACKGAMMON: N_("Backgammon"),
    Variant.NACKGAMMON: N_("Nackgammon"),
    Variant.HYPERGAMMON: N_("Hypergammon"),
}


def news(message: say.DirectorNews | notices.ClubNotice, phrasing: Phrasing) -> str:
    match message:
        case say.ScoreCorrected(crawford):
            return joined(_("The director has corrected the score."), crawford and _("It is the Crawford game."))
        case say.ClockCorrected(name, seconds):
            time = minutes_and_seconds(seconds)
            return _("The director has set the clock of {name} to {time}.", name=phrasing.person(name), time=time)
        case notices.ClubMatchOffered((first, second), length):
            offer = _("Next here: {first} against {second}, to {length}.", first=first, second=second, length=length)
            return joined(offer, phrasing.buttons and _("When you are both seated, start it from the menu."))
        case notices.ClubNews(text):
            return _(text)


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def correction_notes(match: Match) -> list[str]:
    """For the record, which is in English: what a director changed, and when."""
    notes = []
    for correction in match.corrections:
        if correction.turn is None:
            when = f"After game {correction.game}"
        else:
            when = f"In game {correction.game}, before turn {correction.turn}"
        if correction.seat:
            before, after = (minutes_and_seconds(each[correction.seat.number]) for each in correction.values)
            what = f"the clock of player {correction.seat.number + 1} from {before} to {after}"
        else:
            what = "the score from {}-{} to {}-{}".format(*correction.values[0], *correction.values[1])
        notes.append(f"{when}: the director corrected {what}")
    return notes

"""The coach's reasons, in a beginner's words."""

from collections.abc import Iterable
from typing import assert_never

from pi_companion.advice import Motive, Why
from pi_companion.language import N_, _, ngettext
from pi_companion.reading import Side
from pi_companion.wording.phrases import joined, listed
from pi_companion.wording.phrasing import Phrasing

NUDGES = {
    Motive.WINS: N_("You can win the game now."),
    Motive.HITS: N_("You can hit a lone checker."),
    Motive.PRIME: N_("You can lengthen your row of points."),
    Motive.ANCHOR: N_("You can make a point in your opponent's home board."),
    Motive.MAKES_POINT: N_("You can make a point."),
    Motive.KEEPS_POINT: N_("Try to keep the points that you hold."),
    Motive.BEARS_OFF: N_("Look for the most checkers off."),
    Motive.BREAKS_CONTACT: N_("You lead the race, and can get clear."),
    Motive.ESCAPES: N_("You can run a back checker out."),
    Motive.SAFER: N_("Look for a play that leaves few shots."),
    Motive.STAYS_BACK: N_("You trail in the race, so stay and wait for a shot."),
    Motive.BRINGS_HOME: N_("You can bring a checker home."),
    Motive.WASTES_LESS: N_("Try not to waste pips."),
    Motive.STAYS_IN_PLAY: N_("Keep your checkers in play, not deep in your home board."),
    Motive.SPREADS: N_("Spread your checkers out instead of piling them up."),
}


def why(reasons: Iterable[Why], player: Side, phrasing: Phrasing) -> str:
    return joined(*(_reason(each, player, phrasing) for each in reasons)) or _("The engine prefers it.")


def _reason(reason: Why, player: Side, phrasing: Phrasing) -> str:
    places = listed(phrasing.point(number, player) for number in reason.points)
    count, other = reason.figure, reason.other
    match reason.motive:
        case Motive.WINS:
            return _("It wins the game.")
        case Motive.HITS:
            return _("It hits on {points}, so your opponent must start again from the bar.", points=places)
        case Motive.PRIME:
            return _("It builds a prime: {count} points in a row, which is hard to pass.", count=count)
        case Motive.ANCHOR:
            return _("It makes an anchor on {points}: a safe place in your opponent's home board.", points=places)
        case Motive.MAKES_POINT:
            return _("It makes {points}, where your opponent can no longer land.", points=places)
        case Motive.KEEPS_POINT:
            return _("It keeps {points}.", points=places)
        case Motive.BEARS_OFF:
            return ngettext(
                "It bears off {count} checker instead of {other}.",
                "It bears off {count} checkers instead of {other}.",
                count,
                other=other,
            )
        case Motive.BREAKS_CONTACT:
            return _("It makes the game a race, and you lead with {count} pips to {other}.", count=count, other=other)
        case Motive.ESCAPES:
            return _("It runs a back checker out of your opponent's home board.")
        case Motive.SAFER if count:
            return ngettext(
                "It leaves {count} shot out of 36 instead of {other}.",
                "It leaves {count} shots out of 36 instead of {other}.",
                count,
                other=other,
            )
        case Motive.SAFER:
            return _("It leaves no shot, instead of {other} out of 36.", other=other)
        case Motive.STAYS_BACK:
            return _(
                "It keeps contact, as you trail in the race with {count} pips to {other}.", count=count, other=other
            )
        case Motive.BRINGS_HOME:
            return ngettext(
                "It brings {count} checker home instead of {other}.",
                "It brings {count} checkers home instead of {other}.",
                count,
                other=other,
            )
        case Motive.WASTES_LESS:
            return ngettext(
                "It wastes {count} pip instead of {other}.",
                "It wastes {count} pips instead of {other}.",
                count,
                other=other,
            )
        case Motive.STAYS_IN_PLAY:
            return _("It buries no checker on {points}, where it would be out of play.", points=places)
        case Motive.SPREADS:
            return _(
                "It avoids a pile of {other} on {points}, so more checkers can do some work.",
                points=places,
                other=other,
            )
        case _:
            assert_never(reason.motive)

"""The coach's reasons, in a beginner's words."""

from collections.abc import Iterable
from typing import assert_never

from pi_companion.language import N_, _, ngettext
from pi_companion.language.phrases import joined, listed
from pi_companion.language.phrasing import Phrasing
from pi_companion.messages.advice import Motive, Why
from pi_companion.rules.sides import Side

NUDGES = {
    Motive.WINS: N_("You can win the game now."),
    Motive.HITS: N_("You can hit a lone checker."),
    Motive.PRIME: N_("You can lengthen your wall: the points that you hold side by side."),
    Motive.ANCHOR: N_("You can put two checkers together in your opponent's home board."),
    Motive.MAKES_POINT: N_("You can put two checkers together on a new point."),
    Motive.KEEPS_POINT: N_("Try not to break up your pairs of checkers."),
    Motive.BEARS_OFF: N_("Look for the most checkers off."),
    Motive.BREAKS_CONTACT: N_("You lead the race, and can get clear."),
    Motive.ESCAPES: N_("You can run one of your farthest checkers out."),
    Motive.SAFER: N_("Look for a play after which few rolls can hit you."),
    Motive.STAYS_BACK: N_("You trail in the race, so stay and wait for a chance to hit."),
    Motive.BRINGS_HOME: N_("You can bring a checker home."),
    Motive.WASTES_LESS: N_("Try not to waste any of your roll."),
    Motive.STAYS_IN_PLAY: N_("Keep your checkers in play, not deep in your home board."),
    Motive.SPREADS: N_("Spread your checkers out instead of piling them up."),
}


def why(reasons: Iterable[Why], player: Side, phrasing: Phrasing, rival: str) -> str:
    """`rival` names the play that they compare with. It is said only once."""
    told: list[str] = []
    for each in reasons:
        name = _("the other play") if any(rival in text for text in told) else rival
        told.append(_reason(each, player, phrasing, name))
    return joined(*told) or _("The engine prefers it.")


def percent(chance: float) -> str:
    return _("{number}%", number=round(chance * 100))


def compared_chances(wins: float, rival_wins: float, rival: str) -> str:
    """The reason for a play that nothing on the board sets apart from its rival."""
    if round(wins * 100) <= round(rival_wins * 100):
        return _("The engine prefers it.")
    return _(
        "It wins {chance} of games, where {rival} wins {other}.",
        chance=percent(wins),
        rival=rival,
        other=percent(rival_wins),
    )


def race(own: int, other: int) -> str:
    return ngettext(
        "You have {count} step (pip) to go, and your opponent has {other}.",
        "You have {count} steps (pips) to go, and your opponent has {other}.",
        own,
        other=other,
    )


def _reason(reason: Why, player: Side, phrasing: Phrasing, rival: str) -> str:
    places = listed(phrasing.point(number, player) for number in reason.points)
    count, other = reason.figure, reason.other
    match reason.motive:
        case Motive.WINS:
            return _("It wins the game.")
        case Motive.HITS:
            return _("It hits on {points}, so your opponent must start again from the bar.", points=places)
        case Motive.PRIME:
            return _("It builds a wall (a prime) of {count} points in a row, which is hard to pass.", count=count)
        case Motive.ANCHOR:
            return _("It makes an anchor on {points}: a safe place in your opponent's home board.", points=places)
        case Motive.MAKES_POINT:
            return _("It makes {points} yours: your opponent cannot land where you have two checkers.", points=places)
        case Motive.KEEPS_POINT:
            return _("It keeps two checkers on {points}, so your opponent still cannot land there.", points=places)
        case Motive.BEARS_OFF:
            return ngettext(
                "It bears off {count} checker, where {rival} bears off {other}.",
                "It bears off {count} checkers, where {rival} bears off {other}.",
                count,
                other=other,
                rival=rival,
            )
        case Motive.BREAKS_CONTACT:
            return joined(
                _("It gets past all your opponent's checkers, so the game is a plain race, which you lead."),
                race(count, other),
            )
        case Motive.ESCAPES:
            return _("It runs one of your farthest checkers out of your opponent's home board.")
        case Motive.SAFER if count:
            return ngettext(
                "It lets your opponent hit with {count} roll out of 36, where {rival} allows {other}.",
                "It lets your opponent hit with {count} rolls out of 36, where {rival} allows {other}.",
                count,
                other=other,
                rival=rival,
            )
        case Motive.SAFER:
            return _("No roll can hit you after it, where {rival} allows {other} out of 36.", other=other, rival=rival)
        case Motive.STAYS_BACK:
            return joined(_("It keeps a chance to hit, as you trail in the race."), race(count, other))
        case Motive.BRINGS_HOME:
            return ngettext(
                "It brings {count} checker home, where {rival} brings {other}.",
                "It brings {count} checkers home, where {rival} brings {other}.",
                count,
                other=other,
                rival=rival,
            )
        case Motive.WASTES_LESS:
            return ngettext(
                "It wastes {count} step of the roll, where {rival} wastes {other}.",
                "It wastes {count} steps of the roll, where {rival} wastes {other}.",
                count,
                other=other,
                rival=rival,
            )
        case Motive.STAYS_IN_PLAY:
            return _(
                "It keeps your checkers useful: {rival} goes to {points}, too deep to help block your opponent.",
                points=places,
                rival=rival,
            )
        case Motive.SPREADS:
            return _(
                "It spreads your checkers out, where {rival} piles {other} on {points}.",
                points=places,
                other=other,
                rival=rival,
            )
        case _:
            assert_never(reason.motive)

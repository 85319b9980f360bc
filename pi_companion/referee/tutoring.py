"""The tutor's offer of a take-back, and the answer to a lesson."""

from msgspec.structs import replace

from pi_companion import advice
from pi_companion.referee import announcements as say
from pi_companion.referee import facts, going_back, rolling, stakes, starting
from pi_companion.referee.buttons import Phase
from pi_companion.referee.coaching import Matter
from pi_companion.referee.desk import Desk
from pi_companion.referee.game import CubeAction, Turn

DECISIONS = (facts.Played, facts.Doubled, facts.Taken, facts.Passed)


def is_tutored(desk: Desk, entry: Turn | CubeAction | None = None) -> bool:
    """Of the player who made this entry, or else of the one on roll."""
    seat = desk.game.seat(entry.player if entry else desk.game.player)
    return desk.coaching.study is not None or desk.match.terms.level(seat).tutors


def last_decision(desk: Desk) -> Turn | CubeAction | None:
    entry = desk.game.entries[-1] if desk.game.entries else None
    return entry if isinstance(entry, Turn | CubeAction) else None


def has_new_decision(desk: Desk) -> bool:
    """Whether the event being handled ended in one that the coach should weigh."""
    entry = last_decision(desk)
    is_new = any(isinstance(output, DECISIONS) for output in desk.outputs)
    return is_new and entry is not None and desk.game.dice is None and is_tutored(desk, entry)


def could_double(desk: Desk) -> bool:
    """With their own dice, players have rolled before they press."""
    in_time = desk.coaching.study is not None or not desk.match.terms.own_dice
    return in_time and is_tutored(desk) and stakes.bar_to_doubling(desk.match, desk.game.player) is None


def weighed(desk: Desk, mistake: bool) -> None:
    asked = desk.coaching.asked
    if asked is None or asked.matter not in (Matter.LAST_DECISION, Matter.NOT_DOUBLING):
        return
    desk.coaching, to_double = replace(desk.coaching, asked=None), asked.matter is Matter.NOT_DOUBLING
    entry = last_decision(desk)
    if desk.interlude or desk.menu or desk.wish or desk.match.paused:
        return
    if desk.coaching.study and not mistake:
        desk.coaching = replace(desk.coaching, solved=True)
        desk.record(facts.Paused(True))
    elif desk.coaching.study:
        if not to_double:
            going_back.undo(desk, None)
    elif mistake:
        player = entry.player if entry and not to_double else desk.game.player
        desk.wish, desk.coaching = say.Wish(player, is_undo=True), replace(desk.coaching, offered=asked.matter)
        desk.emit(advice.TakeBackOffer(player, to_double))
    elif to_double:
        rolling.throw(desk)


def answer(desk: Desk, yes: bool) -> None:
    """To the offer."""
    to_double = desk.coaching.offered is Matter.NOT_DOUBLING
    desk.wish, desk.coaching = None, replace(desk.coaching, offered=None)
    if to_double and yes:
        stakes.double(desk, desk.game.player)
    elif to_double:
        rolling.throw(desk)
    elif yes:
        going_back.undo(desk, None)
    elif desk.phase is not Phase.BEFORE_ROLL or desk.match.terms.pi is None:
        starting.remind(desk)

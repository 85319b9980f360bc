"""Why one play is better than another, as far as counting can tell."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pi_companion.coach import features
from pi_companion.coach.features import BACK
from pi_companion.messages.advice import Motive, Option, Why
from pi_companion.rules import BAR, OFF, Play, Position
from pi_companion.rules.moves import HOME, Counts, Dice, die_orders, facing, has_contact, pips, rearmost

MAX_REASONS = 2
MIN_PRIME_POINTS = 4
MIN_SHOTS_SAVED = 2
NUDGE_RIVALS = 4
PILE_CHECKERS = 5
DEEP = 2
"""The highest point from which a checker can help to make no other that matters."""
USEFUL_POINTS = {*range(2, 12), BACK}
"""The ace point is out of play, and other points of the outfields are only places to stand."""


def reasons(position: Position, dice: Dice, play: Play, rival: Play) -> tuple[Why, ...]:
    """All that `play` does better than `rival`, the most telling first."""
    if play.result.points_lost:
        return () if rival.result.points_lost else (Why(Motive.WINS),)
    in_contact = has_contact(position.mover, position.opponent)
    found = [
        *(_in_contact(position, play, rival) if in_contact else _in_race(position, dice, play, rival)),
        *_towards_home(play, rival),
    ]
    return tuple(sorted(found, key=lambda why: list(Motive).index(why.motive)))


def explain(position: Position, dice: Dice, option: Option, rival: Play) -> Option:
    return replace(option, reasons=reasons(position, dice, option.play, rival)[:MAX_REASONS], rival=rival)


def explained(position: Position, dice: Dice, options: Sequence[Option], count: int) -> tuple[Option, ...]:
    """The first so many, each with its reasons over the next best."""
    rivals = [option.play for option in options[1:]] + [options[-1].play]
    return tuple(explain(position, dice, *pair) for pair in zip(options[:count], rivals, strict=False))


def justified(position: Position, dice: Dice, options: Sequence[Option], play: Play) -> Option | None:
    """That play, with its reasons over the best of the worse ones from which anything sets it apart."""
    for rank, option in enumerate(options):
        if option.play.result == play.result:
            found = (explain(position, dice, option, rival.play) for rival in options[rank + 1 :])
            return next((each for each in found if each.reasons), option)
    return None


def theme(position: Position, dice: Dice, options: Sequence[Option]) -> Motive | None:
    """What the best play is about. The runner-up often shares it, so several rivals are tried."""
    rivals = options[1 : 1 + NUDGE_RIVALS]
    motives = {why.motive for rival in rivals for why in reasons(position, dice, options[0].play, rival.play)}
    return next((motive for motive in Motive if motive in motives), None)


def _in_contact(position: Position, play: Play, rival: Play) -> Iterator[Why]:
    before, own, other = position.mover, play.result.opponent, play.result.mover
    own_else, other_else = rival.result.opponent, rival.result.mover
    if other[BAR] > other_else[BAR]:
        yield Why(Motive.HITS, tuple(move.end for move in play.moves if move.hits))
    wall = features.prime(own, other)
    shorter = max(len(features.prime(own_else, other_else)), len(features.prime(before, position.opponent)))
    if len(wall) > max(shorter, MIN_PRIME_POINTS - 1) and not set(wall) <= features.made_points(before):
        yield Why(Motive.PRIME, wall, len(wall))
    shots, shots_else = features.shots(own, other), features.shots(own_else, other_else)
    if shots < shots_else and (not shots or shots_else - shots >= MIN_SHOTS_SAVED):
        yield Why(Motive.SAFER, (), shots, shots_else)
    race = pips(own), pips(other)
    touching, touching_else = has_contact(own, other), has_contact(own_else, other_else)
    if not touching:
        if touching_else and race[0] < race[1]:
            yield Why(Motive.BREAKS_CONTACT, (), *race)
        return
    if not touching_else and race[0] > race[1]:
        yield Why(Motive.STAYS_BACK, (), *race)
    # A step up to the bar point is not yet an escape.
    if all(sum(own[edge:]) < min(sum(own_else[edge:]), sum(before[edge:])) for edge in (BACK, BACK + 1)):
        yield Why(Motive.ESCAPES)
    if features.back_checkers(own):
        yield from _distribution(before, own, own_else)
    held, held_else, held_before = map(features.made_points, (own, own_else, before))
    # A point that the opponent has passed is in nobody's way.
    gained = {point for point in held - held_else if point > facing(rearmost(other))}
    new, kept = gained - held_before, gained & held_before
    for motive, points in (
        (Motive.ANCHOR, new & features.anchors(own)),
        (Motive.MAKES_POINT, new & USEFUL_POINTS),
        (Motive.KEEPS_POINT, kept - {1, 24} if len(held) > len(held_else) else set()),
    ):
        if points:
            yield Why(motive, tuple(sorted(points, reverse=True)))


def _distribution(before: Counts, own: Counts, own_else: Counts) -> Iterator[Why]:
    """It matters while there are points still to make."""
    fuller = [point for point in features.POINTS if own_else[point] > max(own[point], before[point])]
    if sum(own[1 : DEEP + 1]) <= sum(before[1 : DEEP + 1]) and (deep := [point for point in fuller if point <= DEEP]):
        yield Why(Motive.STAYS_IN_PLAY, tuple(reversed(deep)))
    piled = [point for point in fuller if own[point] < PILE_CHECKERS <= own_else[point]]
    if piled and not any(before[point] < own[point] >= PILE_CHECKERS for point in features.POINTS):
        yield Why(Motive.SPREADS, (piled[0],), own[piled[0]], own_else[piled[0]])


def _in_race(position: Position, dice: Dice, play: Play, rival: Play) -> Iterator[Why]:
    if bool(features.outside(play.result.opponent)) == bool(features.outside(rival.result.opponent)):
        waste, waste_else = _wasted_pips(position, dice, play), _wasted_pips(position, dice, rival)
        if waste < waste_else:
            yield Why(Motive.WASTES_LESS, (), waste, waste_else)


def _towards_home(play: Play, rival: Play) -> Iterator[Why]:
    own, own_else = play.result.opponent, rival.result.opponent
    off, off_else = (sum(move.end == OFF for move in each.moves) for each in (play, rival))
    if off > off_else:
        yield Why(Motive.BEARS_OFF, (), off, off_else)
    elif features.outside(own) < features.outside(own_else) and not features.back_checkers(own):
        yield Why(Motive.BRINGS_HOME, (), *(sum(m.end <= HOME < m.start for m in each.moves) for each in (play, rival)))


def _wasted_pips(position: Position, dice: Dice, play: Play) -> int:
    """Those spent inside the home board while others are still outside, or beyond the edge in bearing off."""
    measure = features.pips_to_home if features.outside(play.result.opponent) else pips
    return sum(die_orders(dice)[0]) - measure(position.mover) + measure(play.result.opponent)

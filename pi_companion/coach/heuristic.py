"""The built-in evaluator: a weighted sum of what can be counted on the board. It knows nothing of the score."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pi_companion.coach import features
from pi_companion.coach.evaluator import Evaluation
from pi_companion.coach.features import POINTS, WAYS
from pi_companion.coach.match_state import MatchState
from pi_companion.messages.advice import Engine, Option
from pi_companion.rules import BAR, OFF, Position
from pi_companion.rules.moves import HOME, Counts, Dice, facing, has_contact, pips, rearmost

GAMMON_FACTOR = 1.25
"""The points that a game with contact is worth, on average."""
DOUBLING_WINS = 0.70
PASSING_WINS = 0.78


class Heuristic:
    """The evaluator that needs no other program."""

    engine = Engine.BUILT_IN

    def plays(self, state: MatchState, dice: Dice) -> list[Option]:
        factor = GAMMON_FACTOR if has_contact(state.position.mover, state.position.opponent) else 1
        rated = [(log_odds(play.result), play) for play in state.position.legal_plays(dice)]
        options = []
        for odds, play in sorted(rated, key=lambda each: -each[0]):
            edge = math.tanh(odds / 2)
            options.append(Option(play, max(edge * factor, play.result.points_lost or -math.inf), (1 + edge) / 2))
        return options

    def evaluate(self, state: MatchState) -> Evaluation:
        """The two lines cross at the rules of thumb for doubling and for passing."""
        wins = (1 - math.tanh(log_odds(state.position) / 2)) / 2
        no_double = (2 * wins - 1) / (2 * PASSING_WINS - 1) * 0.9
        at_doubling = (2 * DOUBLING_WINS - 1) / (2 * PASSING_WINS - 1) * 0.9
        taken = at_doubling + (1 - at_doubling) * (wins - DOUBLING_WINS) / (PASSING_WINS - DOUBLING_WINS)
        return Evaluation(wins, min(no_double, 0.99), taken)

    def best_equity(self, state: MatchState, dice: Dice) -> float:
        return self.plays(state, dice)[0].equity

    def before_roll(self, state: MatchState) -> tuple[float, float]:
        average = sum(ways * self.best_equity(state, roll) for roll, ways in WAYS.items()) / 36
        return self.evaluate(state).wins, average


def log_odds(result: Position) -> float:
    """The log-odds of a win for the player who has just moved."""
    if result.points_lost:
        return math.inf
    weights = _weights()
    return sum(weights.get(name, 0) * value for name, value in terms_of(result).items())


@cache
def _weights() -> Mapping[str, float]:
    return json.loads(files(__package__).joinpath("weights.json").read_bytes())["weights"]


def terms_of(result: Position) -> dict[str, float]:
    """The terms of the sum, by name. `own` is the player who has just moved, and `other` is on roll."""
    own, other = result.opponent, result.mover
    ours, theirs = pips(own), pips(other)
    scale = math.sqrt(ours + theirs + 10)
    lead = (theirs - ours - 4) / scale
    if not has_contact(own, other):
        found = {"race lead": lead}
        for side, counts in (("own", own), ("other", other)):
            found |= {f"race {side} {name}": value / scale for name, value in _racing(counts).items()}
        return found
    board, their_board = (sum(count > 1 for count in side[1 : HOME + 1]) / HOME for side in (own, other))
    hits = features.hitting_rolls(own, other)
    shots, blots = features.shots(own, other) / 36, own[1:BAR].count(1)
    risk = sum(WAYS[dice] * lost for dice, lost in hits.items()) / 36 / scale
    threat = features.shots(other, own) / 36
    their_home_blots = other[1 : HOME + 1].count(1)
    has_escaped, they_have_escaped = not features.back_checkers(own), not features.back_checkers(other)
    found = {
        "contact": 1,
        "lead": lead,
        "capped lead": math.tanh(lead),
        "lead when escaped": math.tanh(lead) if has_escaped else 0,
        "lead when they escaped": math.tanh(lead) if they_have_escaped else 0,
        "shots": shots,
        "shots against their board": shots * their_board**2,
        "shots with our board": shots * board**2,
        "shots when escaped": shots if has_escaped else 0,
        "shots when ahead": shots * math.tanh(lead),
        "shots at several blots": shots * blots,
        "shots from a loose board": shots * their_home_blots,
        "shots when already hit": shots * min(features.back_checkers(own), 4),
        "risk": risk,
        "risk against their board": risk * their_board**2,
        "risk when anchored": risk if features.anchors(own) else 0,
        "threat": threat,
        "threat with our board": threat * board**2,
    }
    for side, pair, strength in (("own", (own, other), board), ("other", (other, own), their_board)):
        found |= {f"{side} {name}": value for name, value in _structure(*pair, strength).items()}
    return found


def _racing(own: Counts) -> dict[str, float]:
    crossings = sum(own[point] * ((point - 1) // HOME) for point in range(HOME + 1, BAR + 1))
    return {
        "off": own[OFF],
        "pips to home": features.pips_to_home(own),
        "crossings": crossings,
        "gaps": own[1 : min(rearmost(own), HOME) + 1].count(0),
        **{f"on {point}": own[point] for point in (1, 2, 3)},
    }


def _structure(own: Counts, other: Counts, board: float) -> dict[str, float]:
    last = facing(rearmost(other))
    trapped, wall = min(features.back_checkers(other), 3), len(features.prime(own, other))
    held, back = features.made_points(own), features.back_checkers(own)
    in_the_way = sum(last < point <= last + HOME for point in held)
    builders = sum(own[point] not in (0, 2) for point in range(4, 12))
    their_board = sum(count > 1 for count in other[1 : HOME + 1]) / HOME
    found: dict[str, float] = {
        "off": own[OFF],
        "board": board**2,
        "on the bar": other[BAR],
        "any on the bar": min(other[BAR], 1),
        "on the bar against board": min(other[BAR], 2) * board**2,
        "prime": wall**2 / 10,
        "prime with trapped": wall**2 * trapped / 10,
        "in the way": in_the_way**2 / 10,
        "back": back,
        "any back": min(back, 1),
        "one back": back == 1,
        "anchored against board": their_board if features.anchors(own) else 0,
        "rearmost": rearmost(own) / 10,
        "blots": own[1:BAR].count(1),
        "builders": builders * min(trapped, 1),
        "builders against bar": builders * min(other[BAR], 1),
        "stacked": sum(max(0, own[point] - 3) ** 1.5 for point in POINTS),
        "dead": own[1] + max(0, own[2] - 2) + max(0, own[3] - 2) / 2,
        "points to clear": 0 if back else sum(point > max(last, HOME - 1) for point in held),
        "outside when escaped": 0 if back else features.outside(own),
        "odd at the rear": 0 if back else own[rearmost(own)] % 2,
    }
    found |= {f"point {point}": 1 for point in held}
    found |= {f"blot {point}": 1 for point in POINTS if own[point] == 1}
    return found

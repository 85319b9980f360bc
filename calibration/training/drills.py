"""Finds the coach's drills in games that GNU Backgammon plays against itself.

A position becomes a drill if just one legal play does what the skill's task asks, and GNU Backgammon chooses it.

python -m calibration.training.drills
"""

import random
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
from msgspec import json

import pi_companion.coach
from pi_companion.coach import features
from pi_companion.coach.gnubg import Gnubg
from pi_companion.coach.gnubg_child import GnubgChild, find_gnubg
from pi_companion.coach.match_state import MatchState
from pi_companion.coach.pupils.drills import TASKS, Drill, DrillFile
from pi_companion.messages.advice import CubeChoice
from pi_companion.rules import BAR, OFF, Play, Position
from pi_companion.rules.moves import ALL_ROLLS, HOME, Dice, facing, has_contact, legal_moves, pips, rearmost
from pi_companion.rules.notation import paths

DRILLS_A_SKILL = 8
CLEAR_EQUITY = 0.06
"""The lead that an answer needs where the task does not describe it."""
TIE_EQUITY = 0.002
"""The lead that any answer needs, since a tie could fall the other way on another computer."""
EARLY_TURNS = 6
"""Early positions are quick to set up, so the first lessons' drills come from these."""
EARLY_SKILLS = ("moving", "doubles", "blocked", "hitting", "notation", "anchors")
RACE_SKILLS = ("bearing-off", "gammons", "race")
OPENING_TURNS = 2
MIN_PRIME_POINTS = 4
LONG_RACE_PIPS = 45
NEARLY_OFF_CHECKERS = 4
CUBE_ANSWERS = "ynnyynyn"
"""Whether each cube drill in turn is a double or take, in an order that cannot be guessed."""

Goal = Callable[[Position, Dice, Play], bool]


def new_points(position: Position, play: Play) -> set[int]:
    return features.made_points(play.result.opponent) - features.made_points(position.mover)


def hits(play: Play) -> bool:
    return any(move.hits for move in play.moves)


def borne_off(play: Play) -> int:
    return sum(move.end == OFF for move in play.moves)


def is_race(position: Position) -> bool:
    return not has_contact(position.mover, position.opponent)


def blocked_dice(position: Position, start: int, dice: Dice) -> int:
    return sum(start > die and position.opponent[facing(start - die)] > 1 for die in dice)


def can_move_few(position: Position, dice: Dice) -> bool:
    return all(len(list(legal_moves(position.mover, position.opponent, die))) == 1 for die in dice)


def meets(position: Position, dice: Dice, play: Play) -> bool:
    return any(not position.mover[point] for point in new_points(position, play))


def makes_two_points(position: Position, dice: Dice, play: Play) -> bool:
    return len(new_points(position, play)) == 2


def runs_round_a_block(position: Position, dice: Dice, play: Play) -> bool:
    start = rearmost(position.mover)
    ran = len(paths(play.moves)) == 1 and len(play.moves) == 2 and max(move.start for move in play.moves) == start
    return ran and blocked_dice(position, start, dice) == 1


def enters_and_hits(position: Position, dice: Dice, play: Play) -> bool:
    hits_later = any(move.hits and move.start != BAR for move in play.moves)
    return position.mover[BAR] == 1 and blocked_dice(position, BAR, dice) == 1 and hits_later


def plays_the_larger_die(position: Position, dice: Dice, play: Play) -> bool:
    either_fits = all(list(legal_moves(position.mover, position.opponent, die)) for die in dice)
    return len(play.moves) == 1 and either_fits and not play.result.points_lost


def bears_off_two(position: Position, dice: Dice, play: Play) -> bool:
    return is_race(position) and not play.result.points_lost and borne_off(play) == 2


def saves_the_gammon(position: Position, dice: Dice, play: Play) -> bool:
    in_danger = not position.mover[OFF] and sum(position.opponent[1:]) <= NEARLY_OFF_CHECKERS
    return in_danger and is_race(position) and features.outside(position.mover) > 0 and borne_off(play) > 0


def leaves_no_shot(position: Position, dice: Dice, play: Play) -> bool:
    return not is_race(play.result) and not features.shots(play.result.opponent, play.result.mover)


def makes_an_anchor(position: Position, dice: Dice, play: Play) -> bool:
    return not features.anchors(position.mover) and bool(features.anchors(play.result.opponent))


def lengthens_the_prime(position: Position, dice: Dice, play: Play) -> bool:
    before = len(features.prime(position.mover, position.opponent))
    return len(features.prime(play.result.opponent, play.result.mover)) > before >= MIN_PRIME_POINTS - 1


def brings_two_home(position: Position, dice: Dice, play: Play) -> bool:
    return is_race(position) and [move.end for move in play.moves] == [HOME, HOME] and len(paths(play.moves)) == 2


GOALS: dict[str, Goal] = {
    "moving": meets,
    "doubles": makes_two_points,
    "blocked": runs_round_a_block,
    "hitting": lambda position, dice, play: hits(play),
    "entering": enters_and_hits,
    "larger-die": plays_the_larger_die,
    "bearing-off": bears_off_two,
    "gammons": saves_the_gammon,
    "safety": leaves_no_shot,
    "anchors": makes_an_anchor,
    "primes": lengthens_the_prime,
    "race": brings_two_home,
}
"""Whether a play does what a skill's task asks. The other skills ask for the best choice."""


def game(engine: Gnubg, rng: random.Random) -> Iterator[Position]:
    position = Position.opening()
    dice = rng.choice([(high, low) for high, low in ALL_ROLLS if high != low])
    while not position.points_lost:
        yield position
        position = engine.plays(MatchState(position, length=0), dice)[0].play.result
        dice = rng.randint(1, 6), rng.randint(1, 6)


def suits(skill: str, turn: int, position: Position, dice: Dice) -> bool:
    """Whether a pupil who has just had this skill's lesson knows all the rules that the roll needs."""
    if (dice[0] == dice[1]) != (skill == "doubles") or (
        position.mover[BAR] and skill not in ("entering", "larger-die")
    ):
        return False
    if skill in RACE_SKILLS and not is_race(position):
        return False
    if skill == "larger-die":
        return can_move_few(position, dice)
    if skill == "opening":
        return turn < OPENING_TURNS
    return 0 < turn <= EARLY_TURNS if skill in EARLY_SKILLS else True


def play_drill(engine: Gnubg, skill: str, state: MatchState) -> Drill | None:
    position, dice = state.position, state.dice
    assert dice
    plays = position.legal_plays(dice)
    wanted = [play for play in plays if GOALS[skill](position, dice, play)] if skill in GOALS else plays
    if skill in GOALS and (len(wanted) != 1 or (len(plays) == 1 and skill != "larger-die")):
        return None
    if skill in ("moving", "doubles", "blocked") and hits(wanted[0]):
        return None
    if replace(engine, plies=0).plays(state, dice)[0].play not in wanted:
        return None
    best, *others = engine.plays(state, dice)
    lead = best.equity - others[0].equity if others else 1
    is_clear = lead >= (TIE_EQUITY if skill in GOALS else CLEAR_EQUITY)
    return Drill(state.xgid, str(best.play)) if best.play in wanted and is_clear else None


def cube_drill(engine: Gnubg, skill: str, position: Position, found: list[Drill]) -> Drill | None:
    own, other = pips(position.mover), pips(position.opponent)
    if not is_race(position) or not LONG_RACE_PIPS <= own <= other <= own * 1.25:
        return None
    state = MatchState(position, doubled=skill == "taking", length=0)
    choices = (CubeChoice.TAKE, CubeChoice.PASS) if state.doubled else (CubeChoice.DOUBLE, CubeChoice.ROLL)
    right, wrong = choices if CUBE_ANSWERS[len(found)] == "y" else choices[::-1]
    return Drill(state.xgid, right) if engine.evaluate(state).loss(wrong) >= CLEAR_EQUITY else None


def drill_in(engine: Gnubg, skill: str, positions: list[Position], found: list[Drill]) -> Drill | None:
    rng = random.Random(f"{skill} {positions[-1].id}")
    for turn, position in rng.sample(list(enumerate(positions)), len(positions)):
        if skill in ("cube", "taking"):
            candidates: Iterator[Drill | None] = iter([cube_drill(engine, skill, position, found)])
        else:
            rolls = [dice for dice in rng.sample(ALL_ROLLS, len(ALL_ROLLS)) if suits(skill, turn, position, dice)]
            tried = rolls if skill in GOALS else rolls[:1]
            candidates = (play_drill(engine, skill, MatchState(position, dice, length=0)) for dice in tried)
        if drill := next(filter(None, candidates), None):
            return drill
    return None


@click.command(help=__doc__)
def main() -> None:
    found: dict[str, list[Drill]] = {skill: [] for skill in TASKS}
    rng = random.Random(1)
    with closing(GnubgChild(find_gnubg() or "gnubg")) as child:
        engine = Gnubg(child, thorough=True)
        while wanted := [skill for skill, drills in found.items() if len(drills) < DRILLS_A_SKILL]:
            positions = list(game(replace(engine, plies=0), rng))
            for skill in wanted:
                drill = drill_in(engine, skill, positions, found[skill])
                if drill and all(drill not in drills for drills in found.values()):
                    found[skill].append(drill)
                    click.echo(f"{skill}: {drill.position} {drill.answer}")
    content = json.encode(DrillFile(1, {skill: tuple(drills) for skill, drills in found.items()}))
    Path(pi_companion.coach.__file__).with_name("drills.json").write_bytes(json.format(content, indent=1) + b"\n")


if __name__ == "__main__":
    main()

"""Acts out the parts of a turn, hand movement by hand movement: throws, plays and the handing over of the dice."""

import random
from dataclasses import dataclass, replace

from pi_companion.rules import Fault, Play, Position
from pi_companion.rules.moves import Dice, make, shifted, transfers
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.simulator.actions import Action, ActionKind, Landing, LyingDie, TableState
from pi_companion.simulator.customs import Customs
from pi_companion.simulator.mistakes import break_rule
from pi_companion.simulator.strategy import play_score

SECONDS = {
    ActionKind.HOVER: (1.5, 3.5),
    ActionKind.THROW: (1.0, 1.5),
    ActionKind.PICK_UP: (0.6, 1.0),
    ActionKind.MOVE: (0.7, 1.1),
    ActionKind.HOLD: (2.5, 4.5),
    ActionKind.TIDY: (0.8, 1.3),
    ActionKind.CUBE: (1.2, 1.8),
    ActionKind.SWEEP: (1.2, 2.0),
    ActionKind.SET_UP: (1.0, 1.8),
}
GLANCE_SECONDS = (0.25, 0.6)
PAUSE_SECONDS = (0.7, 1.5)
THINK_SECONDS = (0.9, 4.0)
COMMON_FAULTS = (Fault.WRONG_DISTANCE, Fault.DIE_UNPLAYED, Fault.WRONG_DIRECTION)


@dataclass(frozen=True, slots=True)
class ActedTurn:
    """A turn as it was left. The result has the opponent on roll."""

    dice: Dice
    result: Position
    legal: bool
    habits: tuple[str, ...]
    seconds: float
    """When the last checker was put down."""


class TurnScript:
    """The actions so far, with a method to add each part of a turn."""

    def __init__(self, state: TableState, customs: Customs, rng: random.Random) -> None:
        self.state, self.now = state, 0.0
        self.actions: list[Action] = []
        self._customs, self._rng = customs, rng
        self._habits: list[str] = []

    def act(self, kind: ActionKind, player: Side, state: TableState | None = None) -> None:
        self.state = state or self.state
        self._add(kind, player, SECONDS[kind])

    def wait(self, seconds: tuple[float, float] = PAUSE_SECONDS) -> None:
        self._add(ActionKind.WAIT, Side.LIGHT, seconds)

    def opening_throw(self) -> tuple[Side, Dice]:
        """Each player throws one die until they differ. Returns who starts, and with what."""
        while True:
            values = dict(zip(self._rng.sample(list(Side), 2), self._roll(), strict=True))
            for player, value in values.items():
                top_die = 1 if self._customs.one_pair else 2
                number = 0 if self.state.end_of(player) > 0 else top_die
                self._lay(ActionKind.THROW, player, [LyingDie(number, value, player, self.now)])
                self.wait(GLANCE_SECONDS)
            light, dark = values[Side.LIGHT], values[Side.DARK]
            if light != dark:
                return Side.LIGHT if light > dark else Side.DARK, (light, dark)
            self.wait()
            self.pick_up_all(Side.LIGHT)

    def take_turn(self, player: Side, dice: Dice | None = None) -> ActedTurn:
        """Throw and play. With `dice`, they lie there already."""
        self._habits = []
        quick, thrown_by_both = self._happens(self._customs.quick_turn, "quick"), dice is not None
        dice = dice or self._throw(player)
        self.wait(GLANCE_SECONDS if quick else THINK_SECONDS)
        if not thrown_by_both and self._lying(player.other) and self._rng.random() < 0.5:
            self._pick_up(player.other)
        position = seen_by_light(self.state.board, player)
        legal = self._play(player, position, dice)
        result, seconds = seen_by_light(self.state.board, player.other), self.now
        if position.turned != result and self._happens(self._customs.tidying, "tidied"):
            self.act(ActionKind.TIDY, player)
        if not quick or position.turned == result:
            self.wait()
        if thrown_by_both or self._customs.one_pair:
            self.pick_up_all(player.other)
        elif not self._happens(self._customs.dice_left_lying, "dice left lying"):
            self._pick_up(player)
        if not quick:
            self.wait(GLANCE_SECONDS)
        return ActedTurn((max(dice), min(dice)), result, legal, tuple(self._habits), seconds)

    def pick_up_all(self, player: Side) -> None:
        if self.state.dice:
            self.act(ActionKind.PICK_UP, player, replace(self.state, dice=()))

    def _throw(self, player: Side) -> Dice:
        first = 0 if self._customs.one_pair or self.state.end_of(player) > 0 else 2
        landings = [Landing.FLAT]
        if self._happens(self._customs.cocked_die, "thrown again"):
            landings.insert(0, self._rng.choice([Landing.COCKED, Landing.ON_CHECKER]))
        for landing in landings:
            others = tuple(die for die in self.state.dice if die.player is not player)
            if others != self.state.dice:
                self.act(ActionKind.PICK_UP, player, replace(self.state, dice=others))
            dice = self._roll()
            pair = [LyingDie(first, dice[0], player, self.now, landing), LyingDie(first + 1, dice[1], player, self.now)]
            unseen = landing is Landing.FLAT and self._happens(self._customs.dice_out_of_view, "dice out of view")
            self._lay(ActionKind.THROW, player, [] if unseen else pair)
            if landing is not Landing.FLAT:
                self.wait()
        return dice

    def _lying(self, player: Side) -> list[LyingDie]:
        return [die for die in self.state.dice if die.player is player and die.landing is not Landing.PARKED]

    def _pick_up(self, player: Side) -> None:
        lifted = self._lying(player)
        self.state = replace(self.state, dice=tuple(die for die in self.state.dice if die not in lifted))
        parked = [replace(die, value=self._roll()[0], since=self.now, landing=Landing.PARKED) for die in lifted]
        self._lay(ActionKind.PICK_UP, player, parked if self._customs.parks_dice else [])

    def _lay(self, kind: ActionKind, player: Side, dice: list[LyingDie]) -> None:
        self.act(kind, player, replace(self.state, dice=(*self.state.dice, *dice)))

    def _play(self, player: Side, position: Position, dice: Dice) -> bool:
        """Move the checkers, and say whether the play that is left standing is legal."""
        customs, rng = self._customs, self._rng
        plays = sorted(position.legal_plays(dice), key=lambda play: play_score(play) + rng.gauss(0, 1), reverse=True)
        if not plays[0].moves:
            return True
        if self._happens(customs.hovering, "hovering"):
            self.act(ActionKind.HOVER, player)
        has_choice = len(plays) > 1 and not plays[1].result.points_lost
        mistake = None
        if rng.random() < customs.illegal_corrected + customs.illegal_unnoticed:
            mistake = break_rule(position, dice, rng.choice(COMMON_FAULTS), rng)
        if mistake and not (mistake.shared_points or mistake.points_lost):
            self._move_to(player, mistake)
            if rng.uniform(0, customs.illegal_corrected + customs.illegal_unnoticed) < customs.illegal_unnoticed:
                return False
            self._habits.append("illegal play corrected")
            self.wait()
            self._move_to(player, plays[0].result)
            return True
        if has_choice and self._happens(customs.second_thoughts, "second thoughts"):
            self._make(player, position, plays[1])
            self.wait(THINK_SECONDS)
            if rng.random() < 0.5:
                self._move_to(player, plays[0].result)
                return True
            self._move_to(player, position.turned)
            self.wait()
        self._make(player, position, plays[0])
        return True

    def _make(self, player: Side, position: Position, play: Play) -> None:
        mover, opponent = position.mover, position.opponent
        for index, move in enumerate(play.moves):
            if index and self._happens(self._customs.pause_between_moves, "pause in mid-play"):
                self.wait()
            mover, opponent = make(mover, opponent, move)
            self._move_to(player, Position(opponent, mover))

    def _move_to(self, player: Side, result: Position) -> None:
        """Carry one checker at a time, the opponent's first, until the board shows a result of the player's."""
        wanted = {player.other: result.mover, player: result.opponent}
        for side, counts in wanted.items():
            for start, end in transfers(seen_by_light(self.state.board, side).mover, counts):
                own = seen_by_light(self.state.board, side)
                board = seen_by_light(Position(shifted(own.mover, start, end), own.opponent), side)
                held = self._happens(self._customs.holding / 2, "checker held")
                self.act(ActionKind.HOLD if held else ActionKind.MOVE, player, replace(self.state, board=board))

    def _add(self, kind: ActionKind, player: Side, span: tuple[float, float]) -> None:
        seconds = self._rng.uniform(*span) / self._customs.pace
        self.actions.append(Action(kind, player, self.now, seconds, self.state))
        self.now += seconds

    def _roll(self) -> Dice:
        return self._rng.randint(1, 6), self._rng.randint(1, 6)

    def _happens(self, chance: float, habit: str) -> bool:
        happens = self._rng.random() < chance
        if happens and habit not in self._habits:
            self._habits.append(habit)
        return happens

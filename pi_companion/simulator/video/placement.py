"""Gives every checker, die and cube of a scripted match its spot on the table."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from pi_companion.arrays import Array, Rng
from pi_companion.board.layout import BAR_PLACE
from pi_companion.rules import OFF
from pi_companion.simulator import looks
from pi_companion.simulator.actions import Action, ActionKind, Landing, LyingCube, LyingDie, TableState
from pi_companion.simulator.arrangement import OFF_PLACE, Arrangement
from pi_companion.simulator.drawing.checkers import Piece
from pi_companion.simulator.drawing.objects import Die
from pi_companion.simulator.drawing.renderer import TableLook
from pi_companion.simulator.video.conditions import CubeForm

TRIES = 60
CHECKER_RADIUS_CELLS = 0.55
CUBE_ON_BAR_CHANCE = 0.25
CUBE_LIKE_THE_DICE_CHANCE = 0.15
TWO_COLOURS_CHANCE = 0.5


@dataclass(frozen=True, slots=True)
class Things:
    """All that lies on the table at one moment, as it is drawn."""

    pieces: tuple[Piece, ...]
    dice: tuple[Die, ...] = ()
    cube: Die | None = None

    @property
    def blocks(self) -> tuple[Die, ...]:
        return (*self.dice, self.cube) if self.cube else self.dice

    def shared_with(self, other: "Things") -> "Things":
        """What lies untouched between this moment and the other."""
        others = set(other.pieces)
        return Things(
            tuple(piece for piece in self.pieces if piece in others),
            tuple(die for die in self.dice if die in other.dice),
            self.cube if self.cube == other.cube else None,
        )

    def beyond(self, other: "Things") -> list[Piece | Die]:
        """What lies here now and does not at the other moment."""
        others = {*other.pieces, *other.blocks}
        things: list[Piece | Die] = [*self.pieces, *self.blocks]
        return [thing for thing in things if thing not in others]


class Placement:
    """The things on the table after each action. A die or a cube is put where no checker comes while it lies there."""

    def __init__(self, actions: list[Action], look: TableLook, form: CubeForm, one_pair: bool, rng: Rng) -> None:
        self._actions, self._look, self._board, self._rng = actions, look, look.board, rng
        self._choose_dice_and_cube(form, one_pair)
        self._pieces = self._place_checkers()
        self.things: list[Things] = []
        dice: dict[LyingDie, Die] = {}
        cube, cube_state = None, None
        for index, action in enumerate(actions):
            state = action.state
            dice = {lying: die for lying, die in dice.items() if lying in state.dice}
            if state.cube != cube_state:
                cube_state = state.cube
                cube = self._place_cube(index, state.cube, [*dice.values()]) if state.cube else None
            for lying in state.dice:
                if lying not in dice:
                    dice[lying] = self._place_die(index, lying, [*dice.values(), *filter(None, [cube])])
            self.things.append(Things(self._pieces[index], tuple(dice.values()), cube))

    def _choose_dice_and_cube(self, form: CubeForm, one_pair: bool) -> None:
        rng, board = self._rng, self._board
        first, second, third = looks.random_dice(rng, 3)
        mixed = one_pair and rng.random() < TWO_COLOURS_CHANCE
        self._dice = [first, second if mixed else first, second, second]
        if form is CubeForm.PIPPED:
            self._cube = first if rng.random() < CUBE_LIKE_THE_DICE_CHANCE else third
        else:
            self._cube = looks.random_cube(rng, logo=form is CubeForm.LOGO)
        # Borne-off checkers and the clock lie beyond the right edge, so a cube on that side needs a tray.
        side = -1 if not board.tray_widths[1] or rng.random() < 0.5 else 1
        beside = board.tray_widths[0] / 2 or rng.uniform(0.7, 1.5)
        self._cube_x, self._cube_floor = side * (board.width / 2 + board.frame_width + beside), 0.0
        if board.wall and board.bar_width > self._cube.size and rng.random() < CUBE_ON_BAR_CHANCE:
            self._cube_x, self._cube_floor = 0.0, board.wall

    def _place_checkers(self) -> list[tuple[Piece, ...]]:
        rng = self._rng
        arrangement = Arrangement(self._look, looks.random_stacking(rng), rng, keep_clear=[(self._cube_x, 0.0)])
        heap: tuple[list[Piece], list[Piece]] = ([], [])
        placed: list[tuple[Piece, ...]] = []
        shown = None
        for action in self._actions:
            state = action.state
            if action.kind is ActionKind.TIDY:
                occupied = np.flatnonzero(state.orientation.counts(state.board)[:BAR_PLACE].sum(axis=1))
                arrangement.tidy(int(rng.choice(occupied)))
            elif shown == (state.board, state.swept):
                placed.append(placed[-1])
                continue
            shown = state.board, state.swept
            off = state.board.mover[OFF], state.board.opponent[OFF]
            wanted = {spot: int(count) for spot, count in np.ndenumerate(state.orientation.counts(state.board))}
            arrangement.set_counts(wanted | {(OFF_PLACE, side): 0 if state.swept else off[side] for side in (0, 1)})
            for side, loose in enumerate(heap):
                del loose[off[side] if state.swept else 0 :]
                while state.swept and len(loose) < off[side]:
                    loose.append(self._loose_checker(side, [*heap[0], *heap[1]]))
            placed.append((*arrangement.pieces, *heap[0], *heap[1]))
        return placed

    def _loose_checker(self, side: int, heap: list[Piece]) -> Piece:
        spots = self._surface_spots(0, 2.6)
        clearance = _clearance(spots, [(piece.x, piece.y, CHECKER_RADIUS_CELLS) for piece in heap])
        x, y = spots[np.argmax(clearance > 0.35)].tolist()
        return Piece(side, x, y, angle=self._rng.uniform(0, 2 * np.pi))

    def _place_die(self, index: int, lying: LyingDie, others: list[Die]) -> Die:
        rng, board, state = self._rng, self._board, self._actions[index].state
        die = replace(self._dice[lying.number], value=lying.value, angle=rng.uniform(0, 2 * np.pi))
        end = state.end_of(lying.player)
        if lying.landing is Landing.ON_CHECKER:
            below = min(self._pieces[index], key=lambda piece: np.hypot(piece.x - 3 * end, piece.y) - piece.floor * 9)
            return replace(die, x=below.x + 0.1, y=below.y, floor=below.floor + self._look.checkers[0].thickness)
        if lying.landing is Landing.PARKED:
            low = np.array([board.outline[0, 0] - 1.8, 2.8 * end - 0.7])
            spots = rng.uniform(low, low + 1.4, (TRIES, 2))
        else:
            spots = self._surface_spots(end, 2.8)
        lifetime = len(list(takewhile(lambda action: lying in action.state.dice, self._actions[index:])))
        tip = rng.uniform(0.5, 0.75) if lying.landing is Landing.COCKED else 0.0
        return self._at_clear_spot(replace(die, tip=tip), spots, range(index, index + lifetime), others)

    def _place_cube(self, index: int, lying: LyingCube, others: list[Die]) -> Die:
        rng, state = self._rng, self._actions[index].state
        # The face of 64, or of the logo, is up while the cube is centred.
        face = lying.value.bit_length() - 1 or 6
        cube = replace(self._cube, value=face, angle=np.pi / 4 + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.12))
        if lying.offered:
            cube, spots = replace(cube, angle=rng.uniform(0, 2 * np.pi)), self._surface_spots(0, 1.6)
        else:
            cube, spots = replace(cube, floor=self._cube_floor), self._resting_spots(lying, state)
        lifetime = len(list(takewhile(lambda action: action.state.cube == lying, self._actions[index:])))
        return self._at_clear_spot(cube, spots, range(index, index + lifetime), others)

    def _resting_spots(self, lying: LyingCube, state: TableState) -> Array:
        rng, reach = self._rng, self._board.height / 2 - 0.6
        if lying.owner:
            y = state.end_of(lying.owner) * rng.uniform(0.55, 1, TRIES) * reach
        else:
            y = rng.normal(0, 0.15, TRIES)
        return np.column_stack([rng.normal(self._cube_x, 0.04, TRIES), y])

    def _surface_spots(self, half: int, reach: float) -> Array:
        """Spots within `reach` of the middle line, in the left half (-1), the right half (1) or either (0)."""
        rng, inner = self._rng, self._board.bar_width / 2
        x = rng.uniform(inner + 0.8, inner + 5.2, TRIES) * (half or rng.choice((-1, 1), TRIES))
        return np.column_stack([x, rng.uniform(-reach, reach, TRIES)])

    def _at_clear_spot(self, die: Die, spots: Array, lifetime: range, others: list[Die]) -> Die:
        """The die at the first spot that stays clear, or else at the clearest."""
        moments = {id(self._pieces[index]): self._pieces[index] for index in lifetime}
        swept = {id(self._pieces[index]) for index in lifetime if self._actions[index].state.swept}
        pieces = {piece for key, moment in moments.items() if key not in swept for piece in moment}
        discs = [(piece.x, piece.y, CHECKER_RADIUS_CELLS) for piece in pieces]
        clearance = _clearance(spots, discs + [(other.x, other.y, 0.7 * other.size) for other in others])
        x, y = spots[np.argmax(np.minimum(clearance, 0.7 * die.size))].tolist()
        return replace(die, x=x, y=y)


def _clearance(spots: Array, discs: list[tuple[float, float, float]]) -> Array:
    """How far each spot is from the nearest of some discs, which are given as x, y and radius."""
    rows = np.array(discs).reshape(-1, 3)
    return np.asarray((np.linalg.norm(spots[:, None] - rows[:, :2], axis=2) - rows[:, 2]).min(axis=1, initial=np.inf))

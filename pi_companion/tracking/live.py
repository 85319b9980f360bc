"""Keeps the tracker in step with a record that is being written, and that the players may change at any time."""

from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from pi_companion.board.observation import Difference, Observation
from pi_companion.board.orientation import Orientation
from pi_companion.match.match import Match
from pi_companion.rules import Position
from pi_companion.rules.moves import Dice
from pi_companion.rules.position import OPENINGS
from pi_companion.rules.sides import Side
from pi_companion.tracking import beginnings
from pi_companion.tracking.hypothesis import Hypothesis, MatchContext, State
from pi_companion.tracking.likelihood import Memory, plain_costs
from pi_companion.tracking.look import Look
from pi_companion.tracking.signs import Throw
from pi_companion.tracking.steps import PlayStep, SetUp, Step, substance
from pi_companion.tracking.tracker import Tracker
from pi_companion.tracking.verdicts import Kind, Verdict, judge


class LiveTracker:
    """The tracker of a table, and the one hypothesis that the record stands for.

    Whatever the players state or press wins: the tracker then starts again from the record.
    """

    def __init__(self) -> None:
        self.tracker = Tracker(MatchContext())
        self.record = self.tracker.best
        self.orientation: Orientation | None = None
        """None while the camera does not know the board."""
        self.earlier_orientation: Orientation | None = None
        """The orientation before the last set-up."""
        self.written: list[tuple[Step, int]] = []
        """The steps that the record holds since the tracker last started, each with the game's length before it."""
        self.throw: Throw | None = None
        """The throw that the record's present roll came from."""
        self._turn_key: object = None
        self._has_view = False

    def set_up(self, orientation: Orientation, board: Position, observation: Observation | None) -> None:
        """The camera has found this board, which has light on roll."""
        self.turn_to(orientation)
        self.glance(observation)
        state = State(board, Side.LIGHT, orientation, self.tracker.signs.count, is_opening=board in OPENINGS)
        memory = Memory.blank().showing(state.board, observation.checkers) if observation else Memory.blank()
        self.throw = self._turn_key = None
        self._start(Hypothesis(state, self.record.context, memory))

    def expect(self, step: SetUp) -> None:
        """The tracker has seen a game begin."""
        signs, best = self.tracker.signs, self.tracker.best
        numbers = [each.throw for each in best.steps(len(self.written)) if isinstance(each, PlayStep)]
        first = min([best.state.next_sign, signs.count, *(number for number in numbers if number is not None)])
        state = State(
            step.position or best.context.opening, step.player, step.orientation, first, step.position is None
        )
        self.record, self.throw = Hypothesis(state, best.context, best.memory.restated(state.board)), None

    def turn_to(self, orientation: Orientation | None) -> None:
        self.earlier_orientation, self.orientation = self.orientation, orientation

    def glance(self, observation: Observation | None) -> None:
        """Take in a look that ends no turn by itself. None says that the table could not be seen."""
        self._has_view = observation is not None
        if observation:
            self.tracker.remember(observation)
            memory = self.record.memory.after_press(observation.checkers, self.tracker.weights)
            self.record = replace_fields(self.record, memory=memory)

    def watch(self, observation: Observation) -> None:
        """Take in a look at a table where nobody says when a turn is over."""
        self._has_view = True
        self.tracker.observe(observation)
        memory = self.record.memory.after_look(observation.checkers, self.tracker.weights)
        self.record = replace_fields(self.record, memory=memory)

    def judge(self, player: Side, rolls: tuple[Dice, ...]) -> Verdict:
        """The verdict of the latest look on the record's present turn."""
        if (look := self._view) is None:
            return Verdict(Kind.OBSTRUCTED)
        return judge(replace_fields(self.record, state=replace(self.record.state, player=player)), rolls, look)

    def keep_up(self, match: Match) -> None:
        """Start again from the record, if anything but the tracker's own steps has changed it."""
        if self._turn_key != _turn_key(match):
            state = self._state(match, self.record.state.next_sign)
            memory = self.record.memory
            if not np.array_equal(state.board, self.record.state.board):
                state, memory = replace(state, next_sign=self.tracker.signs.count), memory.restated(state.board)
                self.throw = None
            self._restart(match, state, memory)
        dice = match.games[-1].dice if match.in_play else None
        if dice and self.throw is None:
            self.state_roll(match, dice)

    def state_roll(self, match: Match, dice: Dice) -> None:
        """The players, or the electronic dice, have given the roll."""
        signs, look = self.tracker.signs, self.tracker.look
        if look:
            self.throw = self.throw_in_force() or signs.add_stated(look.observation)
            can_move = bool(match.games[-1].position.legal_plays(dice)[0].moves)
            self.throw.stated, self.throw.awaits_dice = dice, can_move and self.throw.seen_roll is None
            self._restart(match, self._state(match, signs.number_of(self.throw)), self.record.memory)

    def accept(self, match: Match, *, stated: bool) -> tuple[Difference, ...]:
        """The record has a new position, which the latest look should show.

        Where the look contradicts a position that the players `stated`, it is not believed, and the differences are
        returned. If they hold to it through the next turn, they are told once more, and then it is believed.
        """
        signs, memory, look = self.tracker.signs, self.record.memory, self._view
        state = self._state(match, signs.number_of(self.throw) + 1 if self.throw else signs.count)
        differences = self.differences(match.games[-1].board) if stated or memory.disputed.any() else ()
        if look is None:
            memory = memory.restated(state.board)
        else:
            disputed = memory.contradicted(state.board, look.checkers, look.weights) & ~memory.disputed & stated
            memory = memory.showing(state.board, look.checkers).disputing(disputed)
        self.throw = None
        self._restart(match, state, memory)
        return differences

    def differences(self, board: Position) -> tuple[Difference, ...]:
        """Where the latest look plainly does not show this position, which has light on roll."""
        if (look := self._view) is None or self.orientation is None:
            return ()
        counts, seen = self.orientation.counts(board), look.checkers.counts
        differs = self.record.memory.contradicted(counts, look.checkers, look.weights)
        return tuple(
            Difference(side, point, int(seen[place, column]), int(counts[place, column]))
            for column, (side, places) in enumerate(zip(Side, self.orientation.places(), strict=True))
            for point, place in reversed(list(enumerate(places, start=1)))
            if differs[place] and seen[place, column] != counts[place, column]
        )

    def unused_throws(self) -> list[Throw]:
        """The throws that no recorded turn has used, oldest first."""
        return [sign for _, sign in self.tracker.signs.since(self.record.state.next_sign) if isinstance(sign, Throw)]

    def throw_in_force(self) -> Throw | None:
        """The roll of the player on roll, going by the dice alone: the last that landed before any checker moved."""
        throws, state = self.unused_throws(), self.record.state

        def misfit(throw: Throw) -> float:
            return float(plain_costs(throw.checkers, state.board))

        firm = [throw for throw in throws if throw.is_firm]
        clear = [throw for throw in firm[1:] if not throw.checkers.hidden.any()]
        in_time = firm[:1] + [
            each for each in clear if misfit(each) <= misfit(firm[0]) + self.tracker.weights.order_slack
        ]
        if stated := [throw for throw in throws if throw.stated]:
            return stated[0]
        return (in_time or throws)[-1] if throws else None

    def note_written(self, step: Step, game_length: int) -> None:
        self.written.append((step, game_length))

    def caught_up(self, match: Match) -> None:
        """The record now holds the steps that were noted, and nothing else has changed it."""
        self._turn_key = _turn_key(match)
        if not match.in_play:
            return
        throws = [step.throw for step, _ in self.written if isinstance(step, PlayStep) and step.throw is not None]
        level = [each for each in self.tracker.hypotheses if self.agrees(each) and each.length == len(self.written)]
        state = self._state(
            match, level[0].state.next_sign if level else max([self.record.state.next_sign - 1, *throws]) + 1
        )
        if state != self.record.state:
            memory = level[0].memory if level else self.record.memory.restated(state.board)
            self.record = Hypothesis(state, _context(match), memory)
        if self.throw not in self.unused_throws():
            self.throw = None

    def begin_game(self, match: Match) -> None:
        """Earlier games can no longer be revised, and the record's score is the one that counts."""
        kept = [each for each in self.tracker.hypotheses if self.agrees(each)]
        for each in kept:
            each.context = _context(match)
        self.tracker.hypotheses = kept or self.tracker.hypotheses
        self.tracker.forget_steps(len(self.written))
        self.written, self._turn_key = [], _turn_key(match)

    def agrees(self, hypothesis: Hypothesis) -> bool:
        """Whether a hypothesis tells all that has been written."""
        return self.agreed_length(hypothesis.steps()) == len(self.written)

    def agreed_length(self, steps: list[Step]) -> int:
        """How many of these steps, from the first on, are as written."""
        for number, (step, (written, _)) in enumerate(zip(steps, self.written, strict=False)):
            if step is not written and substance(step) != substance(written):
                return number
        return min(len(steps), len(self.written))

    @property
    def _view(self) -> Look | None:
        return self.tracker.look if self._has_view and self.orientation else None

    def _state(self, match: Match, next_sign: int) -> State:
        if not match.games or match.closed:
            return replace(beginnings.no_game(_context(match)).state, next_sign=next_sign)
        game = match.games[-1]
        owner = next((side for side in Side if game.seat(side).number == game.cube.owner), None)
        return State(
            game.position,
            game.player,
            self.orientation or Orientation(),
            next_sign,
            is_opening=game.is_opening,
            cube=game.cube.value,
            cube_owner=owner,
            doubled=game.doubled,
        )

    def _restart(self, match: Match, state: State, memory: Memory) -> None:
        self._turn_key = _turn_key(match)
        self._start(Hypothesis(state, _context(match), memory))
        if not match.in_play:
            waiting = beginnings.no_game(self.record.context)
            self.tracker.hypotheses = [waiting.then(replace(waiting.state, next_sign=state.next_sign), 0.0)]

    def _start(self, record: Hypothesis) -> None:
        record.unseen_rolls = self.tracker.best.unseen_rolls
        self.record, self.written = record, []
        state = record.state
        players = list(Side) if state.is_opening and self.throw is None else [state.player]
        self.tracker.hypotheses = [record.then(replace(state, player=player), 0.0) for player in players]


def _turn_key(match: Match) -> object:
    """A value that stays the same for as long as one turn is being played."""
    if match.closed or not match.games:
        return match.terms.start, match.terms.variant
    game = match.games[-1]
    return len(match.games), len(game.history), game.board, game.is_opening or game.player, game.result, _context(match)


def _context(match: Match) -> MatchContext:
    terms = match.terms
    context = MatchContext(terms.length or 0, terms.has_cube, terms.beavers, terms.jacoby, variant=terms.variant)
    if match.closed or not match.games:
        return replace(context, start=None if match.closed else match.start)
    game = match.games[-1]
    return replace(
        context,
        score=(game.score[game.light.number], game.score[game.light.other.number]),
        crawford=game.crawford,
        has_begun=match.in_play,
    )

"""Checks one game of a match file, by playing it through the `Game` that referees at the table."""

import re
from dataclasses import dataclass
from math import ceil

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.cube import NoDouble, why_not_double
from pi_companion.match.game import CubeAction, CubeWord, Game
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.rules import Fault, Position, Variant, Violation, find_violation, notation
from pi_companion.rules.faults import corrections
from pi_companion.rules.moves import Dice, Move, transfers
from pi_companion.rules.scoring import MAX_LENGTH, Cube, is_crawford
from pi_companion.rules.sides import Side
from pi_companion.rules.situation import XG_BOARD, from_xg_board
from pi_companion.storage.match_files import snowie
from pi_companion.storage.match_files.contents import MatError, MatFile, MatGame, Note, WrittenEntry

SIDES = (Side.LIGHT, Side.DARK)
"""A file names no colours, so its left column plays light."""
FORBIDDEN_DOUBLES = {NoDouble.CRAWFORD: "in the Crawford game", NoDouble.NOT_OWNER: "by a player without the cube"}
RESULTS = ("win", "resign")
NO_MOVE = re.compile(r"(?i)can(?:no|'?)t move|no moves?|\?*")
OPENING_TURNS = 6
"""Two plays from empty points this early mean that the game began from some other position."""


@dataclass(frozen=True, slots=True)
class IllegalTurn:
    """An illegal play in a match file. `player` is its column."""

    line: int
    turn: int
    """Counts both players' rolls in the game, from 1."""
    player: int
    dice: Dice
    play: str
    violation: Violation


@dataclass(frozen=True, slots=True)
class GameReport:
    """One checked game. `names` and `winner` are by column, and seat A of `game` is the first game's left player."""

    names: tuple[str, str]
    terms: Terms
    game: Game
    points: int
    illegal_plays: list[IllegalTurn]
    warnings: list[str]

    @property
    def winner(self) -> int | None:
        return SIDES.index(self.game.result.winner) if self.game.result else None


def _terms(mat: MatFile, written: MatGame) -> Terms:
    """A game at a score that no match has is taken as money play."""
    length = mat.length if mat.length and max(written.score) < mat.length <= MAX_LENGTH else 0
    variant = Variant.NACKGAMMON if snowie.has_nackgammon_marker(written) else mat.variant
    jacoby = mat.jacoby and mat.has_cube and not mat.length
    return Terms(length=length, cube=mat.has_cube, jacoby=jacoby, variant=variant)


def _new_game(mat: MatFile, index: int, terms: Terms) -> Game:
    written, first_names = mat.games[index], mat.games[0].names or ()
    # Some programs change the players' columns from game to game.
    left = Seat.B if written.names != first_names and written.names == first_names[::-1] else Seat.A
    follows_on = index > 0 and index + 1 not in mat.corrected_games
    crawford = mat.crawford and follows_on and is_crawford(terms.length or 0, written.score, mat.games[index - 1].score)
    if written.crawford is not None:
        crawford = written.crawford
    return Game(
        terms.opening, left, score=(written.score[left.number], written.score[left.other.number]), crawford=crawford
    )


class GameCheck:
    """Turns one written game into facts for a `Game`, and notes where the file and the rules differ."""

    def __init__(self, mat: MatFile, index: int) -> None:
        self.mat = mat
        self.index = index
        self.written = mat.games[index]
        self.terms = _terms(mat, self.written)
        self.game = _new_game(mat, index, self.terms)
        self.illegal_plays: list[IllegalTurn] = []
        self.warnings = list(self.written.warnings)
        self.written_points: int | None = None
        """The points that the file gives for the game, where they count instead of what the game was worth."""
        self.last_kind = ""
        self.last_player: int | None = None
        self.redouble_is_open = False
        """A beaver or a raccoon has just been written, and may still get a written answer."""
        self.turn = 0
        self.early_plays_from_empty_points = 0

    def run(self) -> GameReport:
        actions = self.written.actions[1:] if snowie.has_nackgammon_marker(self.written) else self.written.actions
        for action, after in zip(actions, [*actions[1:], None], strict=False):
            if action.kind == "position":
                self._set_position(action)
            elif action.kind == "board":
                self._set_board(action)
            elif action.kind in ("cube value", "cube owner"):
                self._set_cube(action)
            elif action.kind == "resign" and after and after.kind == "win":
                continue  # The `Wins` has the last word on the points.
            elif action.kind in RESULTS:
                self._result(action)
            elif self.game.result is None:
                self._act(action, after if after and after.kind not in RESULTS else None)
            elif action.kind != "roll" or not NO_MOVE.fullmatch(action.text.partition(":")[2].strip()):
                raise MatError(action.line, "play goes on after the game is over. Is a 'Game' line missing?")
        assert self.written.names
        return GameReport(self.written.names, self.terms, self.game, self._points(), self.illegal_plays, self.warnings)

    def _points(self) -> int:
        return self.game.points(jacoby=self.terms.jacoby) if self.written_points is None else self.written_points

    def _record(self, *decided: facts.GameFact) -> None:
        for fact in decided:
            self.game = self.game.after(fact)

    def _give_turn_to(self, side: Side) -> None:
        """Only the column tells who is on roll at the start of a game, or after a position was set by hand."""
        if self.game.player is not side:
            self.game = replace(self.game, player=side, position=self.game.position.turned)

    def _warn(self, action: WrittenEntry, text: str) -> None:
        self.warnings.append(f"line {action.line}: {text}")

    def _act(self, action: WrittenEntry, after: WrittenEntry | None) -> None:
        player = action.player
        if self.last_player is None and after and after.line > action.line and after.player == 0:
            player = 1  # An opening play alone on its line is the right column's, however it is spaced.
        elif player is None:
            player = 0 if self.last_player is None else 1 - self.last_player
        side = SIDES[player]
        is_answer = self.redouble_is_open or self.game.doubled
        is_redouble = action.kind == "beaver" or (action.kind == "double" and is_answer and player != self.last_player)
        if action.kind == "roll":
            self._roll(action, player, is_last=after is None)
        elif is_redouble:
            self._redouble(action, side)
        elif action.kind == "double":
            self._double(action, side)
        else:
            self._answer(action, side)
        self.last_player = player
        self.last_kind = action.kind
        self.redouble_is_open = is_redouble

    def _double(self, action: WrittenEntry, side: Side) -> None:
        self._give_turn_to(side)
        reason = why_not_double(Match(self.terms, (self.game,)), side)
        if reason in FORBIDDEN_DOUBLES:
            self._warn(action, f"a double {FORBIDDEN_DOUBLES[reason]}")
        self._record(facts.Doubled())
        self._compare_cube(action, self.game.cube.value * 2)

    def _redouble(self, action: WrittenEntry, side: Side) -> None:
        """Programs call each redouble a beaver, a raccoon or a double, so its column tells which it is."""
        last = self.game.entries[-1] if self.game.entries else None
        if not isinstance(last, CubeAction):
            raise _no_double(action)
        if last.word is CubeWord.DOUBLE:
            self._give_turn_to(side.other)
            self._record(facts.Taken())
        self._record(facts.Raccooned() if side is self.game.player else facts.Beavered())
        self._compare_cube(action, self.game.cube.value)

    def _compare_cube(self, action: WrittenEntry, value: int) -> None:
        written = re.search(r">\s*(\d{1,6})", action.text)
        if written and int(written[1]) != value:
            self._warn(action, f"the file turns the cube to {written[1]}, but it goes to {value}")

    def _answer(self, action: WrittenEntry, side: Side) -> None:
        if self.game.doubled:
            self._give_turn_to(side.other)
            self._record(facts.Taken() if action.kind == "take" else facts.Passed())
        elif not self.redouble_is_open:
            raise _no_double(action)
        elif action.kind == "drop":
            # A redouble cannot be passed at the table. In a file, that gives up the game at the value before it.
            self._record(facts.Undone())
            self._resign(side, 1)

    def _roll(self, action: WrittenEntry, player: int, *, is_last: bool) -> None:
        if self.game.doubled:
            self._record(facts.Taken())
        elif player == self.last_player and self.last_kind == "roll" and "illegal" not in action.text.lower():
            raise MatError(action.line, "the same player rolls twice running. Is a line missing, or out of its column?")
        dice, text = (int(action.text[0]), int(action.text[1])), action.text.partition(":")[2].strip()
        if not set(dice) <= set(range(1, 7)):
            raise MatError(action.line, f"{action.text[:2]} is not a roll of two dice. Check it for a typing error.")
        if is_last and NO_MOVE.fullmatch(text):
            return  # The roll was left unplayed, and the game resigned or broken off.
        if text.startswith("?"):
            raise MatError(action.line, "this play is unknown, so the game cannot be followed. Fill it in.")
        self._play(action, player, dice, text)

    def _play(self, action: WrittenEntry, player: int, dice: Dice, text: str) -> None:
        self.turn += 1
        side = SIDES[player]
        self._give_turn_to(side)
        position = self.game.position
        result, possible = self._result_of(action, position, dice, "" if NO_MOVE.fullmatch(text) else text)
        violation = find_violation(position, dice, result)
        if not possible:
            violation = Violation(Fault.WRONG_DISTANCE, (), corrections(result.turned, position))
        note = self.mat.notes.get((self.index + 1, self.turn), Note())
        if self.last_player is not None and (self.index + 1, self.turn) in self.mat.edited_before:
            # The file holds only what the edit and the play left between them.
            self._warn(action, "the position was set by hand before this play, so it cannot be checked")
            note = Note(note.inferred_rolls, doubtful=True)
        elif violation:
            if text.lower().startswith("illegal"):
                text = notation.write(Move(*step) for step in transfers(position.mover, result.opponent))
            self.illegal_plays.append(IllegalTurn(action.line, self.turn, player, dice, text, violation))
        if not note.inferred_rolls:
            self._record(facts.Rolled(side, dice))
        rolls = (dice, *note.inferred_rolls[1:])
        fault = violation.fault if violation else note.fault
        self.game = self.game.after_play(side, result, rolls, fault, doubtful=note.doubtful)

    def _result_of(self, action: WrittenEntry, position: Position, dice: Dice, text: str) -> tuple[Position, bool]:
        """What a play leaves, and whether there were checkers for all of its moves."""
        if action.board:
            return action.board, True
        if text.lower().startswith("illegal"):
            return snowie.read_position(action, text, position.checkers), True
        try:
            steps = notation.read(text)
        except ValueError as error:
            raise MatError(action.line, f"{error} Is the file cut off or damaged?") from None
        try:
            written = position.play(text).result
        except ValueError:
            return self._without_missing_checkers(action, position, steps), False
        try:
            return position.play(text, dice).result, True
        except ValueError:
            # Either route hits a blot, and the file does not say which. Both are legal.
            return next(
                play.result for play in position.legal_plays(dice) if play.result.opponent == written.opponent
            ), True

    def _without_missing_checkers(self, action: WrittenEntry, position: Position, steps: list[Move]) -> Position:
        if self.turn <= OPENING_TURNS:
            self.early_plays_from_empty_points += 1
        if self.early_plays_from_empty_points > 1:
            raise MatError(
                action.line, 'checkers move from empty points. Is a line like ; [Variation "NackGammon"] missing?'
            )
        for step in steps:
            if position.mover[step.start]:
                position = position.play(f"{step.start}/{step.end}").result.turned
        return position.turned

    def _set_position(self, action: WrittenEntry) -> None:
        found = re.fullmatch(rf"({XG_BOARD})/(-?\d\d?)", action.text)
        try:
            if not found:
                raise ValueError("'Set Pos' needs an XG board of 26 characters, a slash and the cube.")
            edit = facts.Edited(Side.LIGHT, from_xg_board(found[1], self.terms.variant.checkers).id)
            # The cube is written as how often it was turned, with a minus sign if the left player owns it.
            turns = int(found[2])
            owner = self.game.seat(Side.DARK if turns > 0 else Side.LIGHT).number if turns else None
            self.game = replace(self.game, cube=Cube(2 ** abs(turns), owner)).after(edit)
        except ValueError as error:
            raise MatError(action.line, str(error)) from None
        self.last_player = None

    def _set_board(self, action: WrittenEntry) -> None:
        assert action.board
        if self.game.result or action.board.points_lost or action.board.turned.points_lost:
            raise MatError(action.line, "a position is set in a game that is over. Save the match again.")
        self._record(facts.Edited(Side.LIGHT, action.board.id))
        self.last_player = None

    def _set_cube(self, action: WrittenEntry) -> None:
        cube = self.game.cube
        if action.kind == "cube value":
            cube = Cube(int(action.text), cube.owner)
        else:
            cube = Cube(cube.value, None if action.player is None else self.game.seat(SIDES[action.player]).number)
        self.game = replace(self.game, cube=cube)

    def _result(self, action: WrittenEntry) -> None:
        written = re.search(r"\d{1,6}", action.text)
        if action.kind == "win" and not written:
            raise MatError(action.line, "'Wins' has no points after it. Is the file cut off?")
        points = int(written[0]) if written else self.game.cube.value
        if self.game.result is None:
            self._resignation(action, points)
        elif action.kind == "win" and points != self._points():
            needed = self._needed(SIDES.index(self.game.result.winner))
            if not self.mat.length and self.game.cube.value == points == 1:
                self.written_points = 1  # The Jacoby rule, which few programs mention.
            elif not (0 < needed <= min(points, self._points()) or self._gives_the_match(points)):
                self._warn(action, f"the file gives {points} points, but the game was worth {self._points()}")

    def _resignation(self, action: WrittenEntry, points: int) -> None:
        winner, cube = self._scorer(), self.game.cube.value
        if winner is None:
            column = self._column(action)
            winner = 1 - column if action.kind == "resign" else column
        self._resign(SIDES[winner].other, min(max(ceil(points / cube), 1), 3))
        self.written_points = points
        is_possible = points in (self.game.points(jacoby=False), self._needed(winner)) or self._gives_the_match(points)
        if action.kind == "win" and not is_possible:
            self._warn(action, f"no resignation is worth {points} with the cube at {cube}")

    def _resign(self, loser: Side, level: int) -> None:
        self._record(facts.ResignationOffered(loser, level), facts.ResignationAnswered(accepted=True))

    def _needed(self, column: int) -> int:
        return (self.mat.length or 0) - self.written.score[column]

    def _gives_the_match(self, points: int) -> bool:
        """Whether this is how a whole match is resigned: its last line gives the match length as the points."""
        return self.written is self.mat.games[-1] and points == self.mat.length

    def _scorer(self) -> int | None:
        """The column whose score is higher in the next game."""
        following = self.mat.games[self.index + 1] if self.index + 1 < len(self.mat.games) else None
        if following is None or following.names != self.written.names:
            return None
        gains = [after > before for before, after in zip(self.written.score, following.score, strict=True)]
        return gains.index(True) if sum(gains) == 1 else None

    def _column(self, action: WrittenEntry) -> int:
        if action.player is None:
            raise MatError(action.line, "tabs hide which column this result is in. Indent it with spaces.")
        return action.player


def _no_double(action: WrittenEntry) -> MatError:
    return MatError(action.line, f"{action.text!r:.30} answers no double. Is a line missing?")

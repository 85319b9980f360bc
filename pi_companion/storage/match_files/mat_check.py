"""Checks the games of a .mat or .sgf file, by playing each through the `Game` that referees at the table."""

import re
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from msgspec.structs import replace

from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.cube import NoDouble, why_not_double
from pi_companion.match.game import CubeAction, CubeWord, Game
from pi_companion.match.match import Match
from pi_companion.match.terms import Seat, Terms
from pi_companion.rules import BAR, Fault, Position, Variant, Violation, find_violation, notation
from pi_companion.rules.faults import corrections
from pi_companion.rules.moves import CHECKERS, Dice, Move, transfers
from pi_companion.rules.scoring import MAX_LENGTH, Cube, is_crawford
from pi_companion.rules.sides import Side
from pi_companion.rules.situation import XG_BOARD, from_xg_board
from pi_companion.storage.files import read_start
from pi_companion.storage.match_files.mat_reader import (
    MAX_MEGABYTES,
    MAX_SGF_MEGABYTES,
    Action,
    MatError,
    MatFile,
    MatGame,
    Note,
    decode_text,
    parse_mat,
)
from pi_companion.storage.match_files.sgf_reader import parse_sgf
from pi_companion.storage.match_files.sgf_syntax import is_sgf

SIDES = (Side.LIGHT, Side.DARK)
"""A file names no colours, so its left column plays light."""
FORBIDDEN_DOUBLES = {NoDouble.CRAWFORD: "in the Crawford game", NoDouble.NOT_OWNER: "by a player without the cube"}
RESULTS = ("win", "resign")
NO_MOVE = re.compile(r"(?i)can(?:no|'?)t move|no moves?|\?*")
SNOWIE_BOARD = slice(12, 38)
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


def check_file(file: Path, upload: bytes | None = None) -> tuple[MatFile, list[GameReport]]:
    """For an upload, `file` is only its name."""
    megabytes = MAX_SGF_MEGABYTES if file.suffix.lower() == ".sgf" else MAX_MEGABYTES
    try:
        text = decode_text(read_start(file, megabytes * 2**20) if upload is None else upload, megabytes)
        if not text.strip():
            raise InputError("is empty. Export or copy the match again.")
        mat = parse_sgf(text) if is_sgf(text) else parse_mat(text)
        return mat, check_match(mat)
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}. Check the path.") from None
    except InputError as error:
        raise InputError(f"{file} {error}") from None


def check_match(mat: MatFile) -> list[GameReport]:
    reports = [_GameCheck(mat, index).run() for index in range(len(mat.games))]
    pairs = zip(mat.games, reports, mat.games[1:], reports[1:], strict=False)
    for number, (before, report, game, later) in enumerate(pairs, 2):
        expected = tuple(score + report.points * (column == report.winner) for column, score in enumerate(before.score))
        goes_on = game.names == before.names and any(game.score) and number not in mat.corrected_games
        if goes_on and game.score != expected:
            later.warnings.insert(0, f"line {game.line}: the score does not follow from the game before")
    last = reports[-1]
    if last.winner is None and last.illegal_plays and last.illegal_plays[-1].line == mat.open_line:
        raise MatError(
            last.illegal_plays[-1].line, "the file is cut off in the middle of a play. Export or copy it again."
        )
    return reports


def _terms(mat: MatFile, written: MatGame) -> Terms:
    """A game at a score that no match has is taken as money play."""
    length = mat.length if mat.length and max(written.score) < mat.length <= MAX_LENGTH else 0
    variant = Variant.NACKGAMMON if _has_nackgammon_marker(written) else mat.variant
    jacoby = mat.jacoby and mat.has_cube and not mat.length
    return Terms(length=length, cube=mat.has_cube, jacoby=jacoby, variant=variant)


def _has_nackgammon_marker(written: MatGame) -> bool:
    """DailyGammon sets Nackgammon up by a first entry that reads as an illegal play."""
    if not written.actions or "illegal" not in (first := written.actions[0]).text.lower():
        return False
    try:
        return _snowie_position(first, first.text, CHECKERS) == Position.opening(Variant.NACKGAMMON)
    except MatError:
        return False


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


class _GameCheck:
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
        """The file's own figure, where it counts and the game's does not."""
        self.last_kind = ""
        self.last_player: int | None = None
        self.redouble_is_open = False
        """A beaver or a raccoon has just been written, and may still get a written answer."""
        self.turn = self.from_empty = 0

    def run(self) -> GameReport:
        actions = self.written.actions[1:] if _has_nackgammon_marker(self.written) else self.written.actions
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

    def _warn(self, action: Action, text: str) -> None:
        self.warnings.append(f"line {action.line}: {text}")

    def _act(self, action: Action, after: Action | None) -> None:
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

    def _double(self, action: Action, side: Side) -> None:
        self._give_turn_to(side)
        reason = why_not_double(Match(self.terms, (self.game,)), side)
        if reason in FORBIDDEN_DOUBLES:
            self._warn(action, f"a double {FORBIDDEN_DOUBLES[reason]}")
        self._record(facts.Doubled())
        self._compare_cube(action, self.game.cube.value * 2)

    def _redouble(self, action: Action, side: Side) -> None:
        """Programs call each redouble a beaver, a raccoon or a double, so its column tells which it is."""
        last = self.game.entries[-1] if self.game.entries else None
        if not isinstance(last, CubeAction):
            raise _no_double(action)
        if last.word is CubeWord.DOUBLE:
            self._give_turn_to(side.other)
            self._record(facts.Taken())
        self._record(facts.Raccooned() if side is self.game.player else facts.Beavered())
        self._compare_cube(action, self.game.cube.value)

    def _compare_cube(self, action: Action, value: int) -> None:
        written = re.search(r">\s*(\d{1,6})", action.text)
        if written and int(written[1]) != value:
            self._warn(action, f"the file turns the cube to {written[1]}, but it goes to {value}")

    def _answer(self, action: Action, side: Side) -> None:
        if self.game.doubled:
            self._give_turn_to(side.other)
            self._record(facts.Taken() if action.kind == "take" else facts.Passed())
        elif not self.redouble_is_open:
            raise _no_double(action)
        elif action.kind == "drop":
            # A redouble cannot be passed at the table. In a file, that gives up the game at the value before it.
            self._record(facts.Undone())
            self._resign(side, 1)

    def _roll(self, action: Action, player: int, *, is_last: bool) -> None:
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

    def _play(self, action: Action, player: int, dice: Dice, text: str) -> None:
        self.turn += 1
        side = SIDES[player]
        self._give_turn_to(side)
        position = self.game.position
        result, possible = self._result_of(action, position, dice, "" if NO_MOVE.fullmatch(text) else text)
        violation = find_violation(position, dice, result)
        if not possible:
            violation = Violation(Fault.WRONG_DISTANCE, (), corrections(result.turned, position))
        if violation:
            if text.lower().startswith("illegal"):
                text = notation.write(Move(*step) for step in transfers(position.mover, result.opponent))
            self.illegal_plays.append(IllegalTurn(action.line, self.turn, player, dice, text, violation))
        note = self.mat.notes.get((self.index + 1, self.turn), Note())
        if not note.inferred_rolls:
            self._record(facts.Rolled(side, dice))
        rolls = (dice, *note.inferred_rolls[1:])
        fault = violation.fault if violation else note.fault
        self.game = self.game.after_play(side, result, rolls, fault, doubtful=note.doubtful)

    def _result_of(self, action: Action, position: Position, dice: Dice, text: str) -> tuple[Position, bool]:
        """What a play leaves, and whether there were checkers for all of its moves."""
        if action.board:
            return action.board, True
        if text.lower().startswith("illegal"):
            return _snowie_position(action, text, position.checkers), True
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

    def _without_missing_checkers(self, action: Action, position: Position, steps: list[Move]) -> Position:
        self.from_empty += self.turn <= OPENING_TURNS
        if self.from_empty > 1:
            raise MatError(
                action.line, 'checkers move from empty points. Is a line like ; [Variation "NackGammon"] missing?'
            )
        for step in steps:
            if position.mover[step.start]:
                position = position.play(f"{step.start}/{step.end}").result.turned
        return position.turned

    def _set_position(self, action: Action) -> None:
        found = re.fullmatch(rf"({XG_BOARD})/(-?\d\d?)", action.text)
        try:
            if not found:
                raise ValueError("'Set Pos' needs an XG board of 26 characters, a slash and the cube.")
            edit, pips = (
                facts.Edited(Side.LIGHT, from_xg_board(found[1], self.terms.variant.checkers).id),
                int(found[2]),
            )
            owner = self.game.seat(SIDES[pips > 0]).number if pips else None
            self.game = replace(self.game, cube=Cube(2 ** abs(pips), owner)).after(edit)
        except ValueError as error:
            raise MatError(action.line, str(error)) from None
        self.last_player = None

    def _set_board(self, action: Action) -> None:
        assert action.board
        if self.game.result or action.board.points_lost or action.board.turned.points_lost:
            raise MatError(action.line, "a position is set in a game that is over. Save the match again.")
        self._record(facts.Edited(Side.LIGHT, action.board.id))
        self.last_player = None

    def _set_cube(self, action: Action) -> None:
        cube = self.game.cube
        if action.kind == "cube value":
            cube = Cube(int(action.text), cube.owner)
        else:
            cube = Cube(cube.value, None if action.player is None else self.game.seat(SIDES[action.player]).number)
        self.game = replace(self.game, cube=cube)

    def _result(self, action: Action) -> None:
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

    def _resignation(self, action: Action, points: int) -> None:
        winner, cube = self._scorer(), self.game.cube.value
        if winner is None:
            winner = self._column(action) ^ (action.kind == "resign")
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

    def _column(self, action: Action) -> int:
        if action.player is None:
            raise MatError(action.line, "tabs hide which column this result is in. Indent it with spaces.")
        return action.player


def _no_double(action: Action) -> MatError:
    return MatError(action.line, f"{action.text!r:.30} answers no double. Is a line missing?")


def _snowie_position(action: Action, text: str, checkers: int) -> Position:
    """Snowie writes the position that an illegal play left, as the opponent sees it."""
    try:
        counts = [int(field) for field in text.partition("(")[2].split(";")[SNOWIE_BOARD]]
        opponent = [max(0, count) for count in counts[1:BAR]] + [abs(counts[BAR])]
        mover = [max(0, -count) for count in counts[BAR - 1 : 0 : -1]] + [abs(counts[0])]
        return Position((checkers - sum(opponent), *opponent), (checkers - sum(mover), *mover))
    except (ValueError, IndexError):
        raise MatError(
            action.line, "the position after 'Illegal play' is cut off or damaged. Export the match again."
        ) from None

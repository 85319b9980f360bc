"""Referees the games of a .mat file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pi_companion.errors import InputError
from pi_companion.files import read_start
from pi_companion.records.mat_reader import MAX_MEGABYTES, Action, MatError, MatFile, MatGame, decode_mat
from pi_companion.rules import BAR, Fault, Position, Violation, find_violation, notation
from pi_companion.rules.faults import corrections
from pi_companion.rules.moves import CHECKERS, Dice, Move, transfers
from pi_companion.rules.scoring import Cube, is_crawford
from pi_companion.rules.situation import XG_BOARD, from_xg_board

NO_MOVE = re.compile(r"(?i)can(?:no|'?)t move|no moves?|\?*")
SNOWIE_BOARD = slice(12, 38)
OPENING_TURNS = 6
"""Two plays from empty points this early mean that the game began from some other position."""


@dataclass(frozen=True, slots=True)
class IllegalTurn:
    line: int
    turn: int
    """Counts both players' rolls in the game, from 1."""
    player: int
    dice: Dice
    play: str
    violation: Violation


@dataclass(frozen=True, slots=True)
class Step:
    """A roll or a cube action, and how things stood before it. `board` is seen by the left column."""

    player: int
    kind: str
    board: Position
    cube: Cube
    crawford: bool
    dice: Dice | None = None
    result: Position | None = None


@dataclass(slots=True)
class GameReport:
    names: tuple[str, str]
    winner: int | None = None
    points: int = 0
    illegal_plays: list[IllegalTurn] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


def check_file(file: Path, upload: bytes | None = None) -> tuple[MatFile, list[GameReport]]:
    """For an upload, `file` is only its name."""
    try:
        mat = decode_mat(read_start(file, MAX_MEGABYTES * 2**20) if upload is None else upload)
        return mat, check_match(mat)
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}. Check the path.") from None
    except InputError as error:
        raise InputError(f"{file} {error}") from None


def check_match(mat: MatFile) -> list[GameReport]:
    reports = []
    for index, game in enumerate(mat.games):
        earlier = mat.games[index - 1].score if index else None
        following = mat.games[index + 1] if index + 1 < len(mat.games) else None
        crawford = mat.crawford and earlier is not None and is_crawford(mat.length or 0, game.score, earlier)
        reports.append(_GameCheck(mat, game, crawford).run(following))
    for before, report, game, later in zip(mat.games, reports, mat.games[1:], reports[1:], strict=False):
        expected = tuple(score + report.points * (column == report.winner) for column, score in enumerate(before.score))
        if game.names == before.names and game.score != expected and any(game.score):
            later.warnings.insert(0, f"line {game.line}: the score does not follow from the game before")
    last = reports[-1]
    if last.winner is None and last.illegal_plays and last.illegal_plays[-1].line == mat.open_line:
        raise MatError(
            last.illegal_plays[-1].line, "the file is cut off in the middle of a play. Export or copy it again."
        )
    return reports


class _GameCheck:
    def __init__(self, mat: MatFile, game: MatGame, crawford: bool) -> None:
        assert game.names
        self.mat, self.game, self.crawford = mat, game, crawford
        self.report = GameReport(game.names, warnings=list(game.warnings))
        self.board = Position.opening()
        """Seen by the left column."""
        self.cube = Cube()
        self.doubler: int | None = None
        self.last_kind = ""
        self.last_player: int | None = None
        self.decided = False
        """A `Resign` names the winner, but the `Wins` after it has the last word on the points."""
        self.turn = self.from_empty = 0

    def run(self, following: MatGame | None) -> GameReport:
        actions = self.game.actions
        for index, action in enumerate(actions):
            if action.kind == "position":
                self._set_position(action)
            elif action.kind in ("win", "resign"):
                self._result(action, following)
            elif self.report.winner is not None:
                if action.kind != "roll" or not NO_MOVE.fullmatch(action.text.partition(":")[2].strip()):
                    raise MatError(action.line, "play goes on after the game is over. Is a 'Game' line missing?")
            else:
                later = (each for each in actions[index + 1 : index + 2] if each.kind not in ("win", "resign"))
                self._act(action, next(later, None))
        return self.report

    def _act(self, action: Action, after: Action | None) -> None:
        player = action.player
        if self.last_player is None and after and after.line > action.line and after.player == 0:
            player = 1  # An opening play alone on its line is the right column's, however it is spaced.
        elif player is None:
            player = 0 if self.last_player is None else 1 - self.last_player
        if action.kind == "roll":
            self._roll(action, player, is_last=after is None)
        else:
            self._cube_action(action, player)
        self.last_player, self.last_kind = player, action.kind

    def _warn(self, action: Action, text: str) -> None:
        self.report.warnings.append(f"line {action.line}: {text}")

    def _cube_action(self, action: Action, player: int) -> None:
        self.report.steps.append(Step(player, action.kind, self.board, self.cube, self.crawford))
        if action.kind == "double":
            if self.crawford or not self.cube.open_to(player):
                self._warn(
                    action, "a double " + ("in the Crawford game" if self.crawford else "by a player without the cube")
                )
            self.doubler = player
        elif self.doubler is None:
            raise MatError(action.line, f"{action.text!r:.30} answers no double. Is a line missing?")
        elif action.kind == "drop":
            self.report.winner, self.report.points, self.decided = 1 - player, self.cube.value, True
        elif action.kind == "beaver":
            self.cube, self.doubler = Cube(self.cube.value * 2), player
        else:
            self._take(player)

    def _take(self, player: int) -> None:
        was_beaver = self.cube.owner is None and self.cube.value > 1
        self.cube, self.doubler = self.cube.taken_by(1 - player if was_beaver else player), None

    def _roll(self, action: Action, player: int, *, is_last: bool) -> None:
        if self.doubler is not None:
            self._take(1 - self.doubler)
        elif player == self.last_player and self.last_kind == "roll" and "illegal" not in action.text.lower():
            raise MatError(action.line, "the same player rolls twice running. Is a line missing, or out of its column?")
        dice, text = (int(action.text[0]), int(action.text[1])), action.text.partition(":")[2].strip()
        if not set(dice) <= set(range(1, 7)):
            raise MatError(action.line, f"{action.text[:2]} is not a roll of two dice. Check it for a typing error.")
        if is_last and NO_MOVE.fullmatch(text):
            return  # The roll was left unplayed, and the game resigned or broken off.
        if text.startswith("?"):
            raise MatError(action.line, "this play is unknown, so the game cannot be followed. Fill it in.")
        self.turn += 1
        position = self.board.turned if player else self.board
        result, possible = self._result_of(action, position, dice, "" if NO_MOVE.fullmatch(text) else text)
        violation = find_violation(position, dice, result)
        if not possible:
            violation = Violation(Fault.WRONG_DISTANCE, (), corrections(result.turned, position))
        if violation:
            if text.lower().startswith("illegal"):
                text = notation.write(Move(*step) for step in transfers(position.mover, result.opponent))
            self.report.illegal_plays.append(IllegalTurn(action.line, self.turn, player, dice, text, violation))
        self.report.steps.append(Step(player, action.kind, self.board, self.cube, self.crawford, dice, result))
        self.board = result if player else result.turned
        if result.points_lost:
            self.report.winner, self.decided = player, True
            self.report.points = self.cube.worth(result.points_lost, jacoby=self.mat.jacoby and not self.mat.length)

    def _result_of(self, action: Action, position: Position, dice: Dice, text: str) -> tuple[Position, bool]:
        """What a play leaves, and whether there were checkers for all of its moves."""
        if text.lower().startswith("illegal"):
            return _snowie_position(action, text), True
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
            raise MatError(action.line, "checkers move from empty points. Only standard backgammon can be checked.")
        for step in steps:
            if position.mover[step.start]:
                position = position.play(f"{step.start}/{step.end}").result.turned
        return position.turned

    def _set_position(self, action: Action) -> None:
        found = re.fullmatch(rf"({XG_BOARD})/(-?\d\d?)", action.text)
        try:
            if not found:
                raise ValueError("'Set Pos' needs an XG board of 26 characters, a slash and the cube.")
            self.board, cube = from_xg_board(found[1]), int(found[2])
        except ValueError as error:
            raise MatError(action.line, str(error)) from None
        self.cube, self.last_player = Cube(2 ** abs(cube), int(cube > 0) if cube else None), None

    def _result(self, action: Action, following: MatGame | None) -> None:
        written = re.search(r"\d{1,6}", action.text)
        if action.kind == "win" and not written:
            raise MatError(action.line, "'Wins' has no points after it. Is the file cut off?")
        points, report = int(written[0]) if written else self.cube.value, self.report
        needed = [(self.mat.length or 0) - score for score in self.game.score]
        if not self.decided:
            column = self._scorer(following)
            if column is None:
                column = self._column(action) ^ (action.kind == "resign")
            report.winner, report.points, self.decided = column, points, action.kind == "win"
            if self.decided and points not in (needed[column], *(self.cube.value * level for level in (1, 2, 3))):
                self._warn(action, f"no resignation is worth {points} with the cube at {self.cube.value}")
        elif action.kind == "win" and report.winner is not None and points != report.points:
            if not self.mat.length and self.cube.value == points == 1:
                report.points = 1  # The Jacoby rule, which few programs mention.
            elif not 0 < needed[report.winner] <= min(points, report.points):
                self._warn(action, f"the file gives {points} points, but the game was worth {report.points}")

    def _scorer(self, following: MatGame | None) -> int | None:
        """Whose score is higher in the next game."""
        if following is None or following.names != self.game.names:
            return None
        gains = [after > before for before, after in zip(self.game.score, following.score, strict=True)]
        return gains.index(True) if sum(gains) == 1 else None

    def _column(self, action: Action) -> int:
        if action.player is None:
            raise MatError(action.line, "tabs hide which column this result is in. Indent it with spaces.")
        return action.player


def _snowie_position(action: Action, text: str) -> Position:
    """Snowie writes the position that an illegal play left, as the opponent sees it."""
    try:
        counts = [int(field) for field in text.partition("(")[2].split(";")[SNOWIE_BOARD]]
        opponent = [max(0, count) for count in counts[1:BAR]] + [abs(counts[BAR])]
        mover = [max(0, -count) for count in counts[BAR - 1 : 0 : -1]] + [abs(counts[0])]
        return Position((CHECKERS - sum(opponent), *opponent), (CHECKERS - sum(mover), *mover))
    except (ValueError, IndexError):
        raise MatError(
            action.line, "the position after 'Illegal play' is cut off or damaged. Export the match again."
        ) from None

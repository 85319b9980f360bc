"""Opens a .mat or .sgf file, has each game checked, and checks that the games' scores follow from each other."""

from pathlib import Path

from charset_normalizer import from_bytes

from pi_companion.errors import InputError
from pi_companion.storage.files import read_start
from pi_companion.storage.match_files.contents import MatError, MatFile
from pi_companion.storage.match_files.game_check import GameCheck, GameReport
from pi_companion.storage.match_files.mat_reader import parse_mat
from pi_companion.storage.match_files.sgf_reader import parse_sgf
from pi_companion.storage.match_files.sgf_syntax import is_sgf

MAX_MEGABYTES = 2
MAX_SGF_MEGABYTES = 8
"""An .sgf file may hold an analysis of every play."""


def check_file(file: Path, upload: bytes | None = None) -> tuple[MatFile, list[GameReport]]:
    """What the file says, and a report on each of its games. For an upload, `file` is only its name."""
    megabytes = MAX_SGF_MEGABYTES if file.suffix.lower() == ".sgf" else MAX_MEGABYTES
    try:
        text = _decode_text(read_start(file, megabytes * 2**20) if upload is None else upload, megabytes)
        if not text.strip():
            raise InputError("is empty. Export or copy the match again.")
        mat = parse_sgf(text) if is_sgf(text) else parse_mat(text)
        return mat, check_match(mat)
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}. Check the path.") from None
    except InputError as error:
        raise InputError(f"{file} {error}") from None


def check_match(mat: MatFile) -> list[GameReport]:
    reports = [GameCheck(mat, index).run() for index in range(len(mat.games))]
    pairs = zip(mat.games, reports, mat.games[1:], reports[1:], strict=False)
    for number, (before, report, game, later) in enumerate(pairs, 2):
        expected = list(before.score)
        if report.winner is not None:
            expected[report.winner] += report.points
        goes_on = game.names == before.names and any(game.score) and number not in mat.corrected_games
        if goes_on and list(game.score) != expected:
            later.warnings.insert(0, f"line {game.line}: the score does not follow from the game before")
    last = reports[-1]
    if last.winner is None and last.illegal_plays and last.illegal_plays[-1].line == mat.open_line:
        raise MatError(
            last.illegal_plays[-1].line, "the file is cut off in the middle of a play. Export or copy it again."
        )
    return reports


def _decode_text(content: bytes, max_megabytes: int) -> str:
    if len(content) > max_megabytes * 2**20:
        raise InputError(f"is over {max_megabytes} MB, which no match is. Check that it is the right file.")
    text = str(from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"], threshold=99).best() or "")
    if "\0" in text:
        raise MatError(
            text.count("\n", 0, text.index("\0")) + 1, "this is not text. Export the match as a .mat text file."
        )
    if text.startswith("{\\rtf"):
        raise MatError(1, "this is rich text. Save it as plain text.")
    return text

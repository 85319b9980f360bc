"""Reads the write-ahead log that a journal of format 1 may have beside it.

SQLite needs free space and write access to read a log, and drops all that follows a damaged byte without a word.
The format is described at https://www.sqlite.org/fileformat2.html#walformat
"""

import struct
from pathlib import Path

from pi_companion.value import Value

HEADER_BYTES = 32
FRAME_HEADER_BYTES = 24
MODE_BYTES = slice(18, 20)
ROLLBACK_MODE = b"\x01\x01"


class Merged(Value):
    """A database with every sound commit of its log written into it."""

    content: bytes
    is_whole: bool


def log_file(database: Path) -> Path:
    return Path(f"{database}-wal")


def merged(database: Path) -> Merged:
    """Merges the log into the database in memory. Neither file is changed."""
    log, content = log_file(database).read_bytes(), bytearray(database.read_bytes())
    is_whole = len(log) <= HEADER_BYTES or _apply(log, content)
    if content:
        content[MODE_BYTES] = ROLLBACK_MODE
    return Merged(bytes(content), is_whole)


def _apply(log: bytes, content: bytearray) -> bool:
    """Writes the log's commits into the database, and says whether they were all sound."""
    magic, _, page_bytes, _, *salts, first_sum, second_sum = struct.unpack_from(">8I", log)
    order = ">" if magic & 1 else "<"
    sums = _checksum(log[:24], order, (0, 0))
    if sums != (first_sum, second_sum):
        return False
    frame_bytes, uncommitted = FRAME_HEADER_BYTES + page_bytes, {}
    for start in range(HEADER_BYTES, len(log) - frame_bytes + 1, frame_bytes):
        number, pages_after_commit, *frame_salts, first_sum, second_sum = struct.unpack_from(">6I", log, start)
        if frame_salts[0] != salts[0] and frame_salts[1] != salts[1]:
            # The log is used again from its start, and this frame is left from an earlier round.
            return not _has_frame_of(salts, log, range(start, len(log) - frame_bytes + 1, frame_bytes))
        page = log[start + FRAME_HEADER_BYTES : start + frame_bytes]
        sums = _checksum(log[start : start + 8] + page, order, sums)
        if frame_salts != salts or sums != (first_sum, second_sum):
            return False
        uncommitted[number] = page
        if size := pages_after_commit * page_bytes:
            content.extend(bytes(max(0, size - len(content))))
            for number, page in uncommitted.items():
                content[(number - 1) * page_bytes : number * page_bytes] = page
            del content[size:]
            uncommitted.clear()
    return True


def _has_frame_of(salts: list[int], log: bytes, starts: range) -> bool:
    return any(list(struct.unpack_from(">2I", log, start + 8)) == salts for start in starts)


def _checksum(data: bytes, order: str, sums: tuple[int, int]) -> tuple[int, int]:
    first, second = sums
    for even, odd in struct.iter_unpack(f"{order}2I", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second

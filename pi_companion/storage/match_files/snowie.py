"""Snowie's entry for an illegal play, which gives the position that it left. Other programs have taken it up."""

from pi_companion.rules import BAR, Position, Variant
from pi_companion.rules.moves import CHECKERS, facing
from pi_companion.storage.match_files.contents import MatError, MatGame, WrittenEntry

BOARD_FIELDS = slice(12, 38)


def read_position(action: WrittenEntry, text: str, checkers: int) -> Position:
    """The position that an illegal play left, as the opponent sees it."""
    try:
        counts = [int(field) for field in text.partition("(")[2].split(";")[BOARD_FIELDS]]
        opponent = [max(0, count) for count in counts[1:BAR]] + [abs(counts[BAR])]
        mover = [max(0, -count) for count in counts[BAR - 1 : 0 : -1]] + [abs(counts[0])]
        return Position((checkers - sum(opponent), *opponent), (checkers - sum(mover), *mover))
    except (ValueError, IndexError):
        raise MatError(
            action.line, "the position after 'Illegal play' is cut off or damaged. Export the match again."
        ) from None


def write_position(result: Position, column: int) -> str:
    """The entry for a play by the player in this column that left `result`."""
    points = [result.mover[point] - result.opponent[facing(point)] for point in range(1, BAR)]
    fields = [0, 0, 0, 0, column, "A", "B", 0, 0, 0, 1, 0, -result.opponent[BAR], *points, result.mover[BAR], 0, 0]
    return f"Illegal play ({';'.join(map(str, fields))};)"


def has_nackgammon_marker(written: MatGame) -> bool:
    """DailyGammon sets Nackgammon up by a first entry that reads as an illegal play."""
    if not written.actions or "illegal" not in (first := written.actions[0]).text.lower():
        return False
    try:
        return read_position(first, first.text, CHECKERS) == Position.opening(Variant.NACKGAMMON)
    except MatError:
        return False

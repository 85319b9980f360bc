"""What a match file says, before it is checked. The .mat reader and the .sgf reader both give this."""

import re
from dataclasses import dataclass, field

from pi_companion.errors import InputError
from pi_companion.rules import Fault, Position, Variant
from pi_companion.rules.moves import Dice

VARIATIONS = {
    **dict.fromkeys(("backgammon", "standard", "normal", ""), Variant.BACKGAMMON),
    "nackgammon": Variant.NACKGAMMON,
    **dict.fromkeys(("hypergammon", "hypergammon3"), Variant.HYPERGAMMON),
}
"""Each variant, by the letters and digits of the header that names it."""


class MatError(InputError):
    """A match file cannot be followed past this line."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass(frozen=True, slots=True)
class WrittenEntry:
    """One entry of a game as it is written: a roll and its play, a cube action, a result or a set position."""

    line: int
    kind: str
    """The name of a group in `mat_reader.ENTRY`, or for a set-up `position`, `board`, `cube value` or `cube owner`."""
    player: int | None
    """The column, or None where the spacing does not tell."""
    text: str
    board: Position | None = None
    """For `board`, the position with the left player on roll. For an illegal play, the position that it left."""


@dataclass(frozen=True, slots=True)
class Note:
    """What a file that this program wrote says of one turn in a comment."""

    inferred_rolls: tuple[Dice, ...] = ()
    doubtful: bool = False
    fault: Fault | None = None
    """The fault of an illegal board, for which the written play only stands in."""


@dataclass(slots=True)
class MatGame:
    """One game of a match file. Names and scores are by column."""

    line: int
    names: tuple[str, str] | None = None
    score: tuple[int, int] = (0, 0)
    actions: list[WrittenEntry] = field(default_factory=list)
    last_move: int = 0
    warnings: list[str] = field(default_factory=list)
    crawford: bool | None = None
    """Whether it is the Crawford game, where the file says so."""


@dataclass(slots=True)
class MatFile:
    """The rules and games of a match file."""

    length: int | None = None
    jacoby: bool = False
    crawford: bool = True
    has_cube: bool = True
    variant: Variant = Variant.BACKGAMMON
    corrected_games: set[int] = field(default_factory=set)
    """The numbers of the games whose score a director set."""
    games: list[MatGame] = field(default_factory=list)
    notes: dict[tuple[int, int], Note] = field(default_factory=dict)
    """By game and turn, both counted from 1."""
    edited_before: set[tuple[int, int]] = field(default_factory=set)
    """The games and turns before which the position was set by hand."""
    open_line: int | None = None
    """The last line, if no line break ends it."""


def read_note(text: str) -> Note:
    """What this program's own comment on a turn says."""
    rolls = tuple((int(first), int(second)) for first, second in re.findall(r"([1-6])-([1-6])", text))
    fault = next((fault for fault in Fault if f"illegal board ({fault})" in text), None)
    return Note(rolls, "doubtful" in text, fault)


def variant_named(name: str, line: int) -> Variant:
    if variant := VARIATIONS.get(re.sub(r"\W", "", name.lower())):
        return variant
    known = "Only backgammon, Nackgammon and Hypergammon with three checkers can be checked."
    raise MatError(line, f"this is a game of {name!r:.40}. {known}")

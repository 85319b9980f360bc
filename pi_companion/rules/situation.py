"""A position with its cube, score and dice, read from a Position ID, GNU ID or XGID."""

import base64
import re
from dataclasses import dataclass, field

from pi_companion.rules.moves import BAR, CHECKERS, Dice, facing
from pi_companion.rules.position import Position
from pi_companion.rules.scoring import MAX_CUBE, MAX_LENGTH, Cube

XG_BOARD = r"[-a-o][-A-Oa-o]{24}[-A-O]"
XGID = re.compile(
    rf"({XG_BOARD}):(\d\d?):(-1|0|1):(-1|1):(00|[1-6]{{2}}|[DBR]):(\d{{1,5}}):(\d{{1,5}}):([0-3]):(\d{{1,5}})"
    r"(?::(?P<limit>\d+))?"
)
XGID_LABEL = re.compile(r"(?:xgid\s*[=:]?\s*)+(\S*)", re.IGNORECASE)
POSITION_LABEL = re.compile(r"(?:position|gnu\s*(?:bg|backgammon)?)[\s-]*id\s*[:=]?\s*", re.IGNORECASE)
MATCH_LABEL = re.compile(r"match[\s-]*id\s*[:=]?\s*(\S*)", re.IGNORECASE)
PUNCTUATION = re.compile(r"[.,;!?()\[\]<>*`'\"\u2018\u2019\u201c\u201d\u200b\ufeff]")
"""What a sentence or a chat puts around an ID. No ID holds any of it."""
MATCH_ID_WIDTHS = (4, 2, 1, 1, 3, 1, 1, 2, 3, 3, 15, 15, 15, 1)


@dataclass(frozen=True, slots=True)
class Situation:
    """A position with its cube, score and dice.

    Player 0 is the one on roll. `length` is None where the ID says nothing of the match.
    """

    position: Position
    dice: Dice | None = None
    cube: Cube = field(default_factory=Cube)
    doubled: bool = False
    score: tuple[int, int] = (0, 0)
    length: int | None = None
    crawford: bool = False
    jacoby: bool = False
    beavers: bool = False

    def __post_init__(self) -> None:
        if self.position.points_lost or self.position.turned.points_lost:
            raise ValueError("That game is over. Give a position with checkers of both sides in play.")
        if self.cube.value > MAX_CUBE or (self.length and not max(self.score) < self.length <= MAX_LENGTH):
            raise ValueError("That ID has an impossible cube or score. Check it for a typing error.")

    @property
    def xgid(self) -> str:
        """The same situation as an XGID, with player 0 at the bottom."""
        owner = 0 if self.cube.owner is None else 1 - 2 * self.cube.owner
        dice = "D" if self.doubled else "".join(map(str, self.dice or (0, 0)))
        rule = int(self.crawford) if self.length else self.jacoby + 2 * self.beavers
        fields = (xg_board(self.position), self.cube.pips, owner, 1, dice, *self.score, rule, self.length or 0)
        return "XGID=" + ":".join(map(str, fields))

    @classmethod
    def from_id(cls, text: str, checkers: int = CHECKERS) -> "Situation":
        """Read an ID, bare or pasted with the labels and the diagram that a program prints around it."""
        text = PUNCTUATION.sub(" ", text).strip()
        if xgid := XGID_LABEL.search(text):
            return _from_xgid(xgid[1], checkers)
        if label := POSITION_LABEL.search(text):
            ids = text[label.end() :].partition("\n")[0]
        elif text.count(":") > 4:
            return _from_xgid(text, checkers)
        else:
            ids = text
        position, *rest = re.split(r"[:\s]+", MATCH_LABEL.sub("", ids).strip())
        match_id = found[1] if (found := MATCH_LABEL.search(text)) else "".join(rest)
        if match_id or found:
            return _from_match_id(Position.from_id(position, checkers), match_id)
        return cls(Position.from_id(position, checkers))


def _from_match_id(position: Position, text: str) -> Situation:
    wrong = ValueError(f"{text!r:.40} is not a Match ID. Give its 12 characters, such as QYnqAEAAEAAE.")
    if not re.fullmatch(r"[A-Za-z0-9+/]{12}", text):
        raise wrong
    bits = int.from_bytes(base64.b64decode(text), "little")
    fields = []
    for width in MATCH_ID_WIDTHS:
        bits, value = divmod(bits, 1 << width)
        fields.append(value)
    cube, owner, mover, crawford, _, _, doubled, _, first, second, length, *score, no_jacoby = fields
    if owner == 2 or max(first, second) > 6 or bool(first) != bool(second):
        raise wrong
    return Situation(
        position,
        (first, second) if first else None,
        Cube(2**cube, None if owner == 3 else owner ^ mover),
        bool(doubled),
        (score[mover], score[1 - mover]),
        length,
        bool(crawford),
        jacoby=not length and not no_jacoby,
    )


def _from_xgid(text: str, checkers: int) -> Situation:
    match = XGID.fullmatch(text)
    if not match:
        raise ValueError(
            f"{text!r:.70} is not an XGID. It has a board of 26 characters, then nine numbers with colons."
        )
    board, cube, owner, turn, dice, bottom, top, rule, length, _ = match.groups()
    if dice in "BR":
        raise ValueError("A game cannot start in the middle of a beaver. Give the position before or after it.")
    position = from_xg_board(board, checkers)
    score = int(bottom), int(top)
    is_money = int(length) == 0
    return Situation(
        position if turn == "1" else position.turned,
        (int(dice[0]), int(dice[1])) if dice not in ("00", "D") else None,
        Cube(2 ** int(cube), None if owner == "0" else int(owner != turn)),
        dice == "D",
        score if turn == "1" else (score[1], score[0]),
        int(length),
        crawford=not is_money and rule == "1",
        jacoby=is_money and rule in "13",
        beavers=is_money and rule in "23",
    )


def from_xg_board(board: str, checkers: int = CHECKERS) -> Position:
    """Reads the 26 characters of an XGID's board, with the side in capitals on roll."""
    capitals = [ord(mark) - ord("A") + 1 if mark.isupper() else 0 for mark in board[1:]]
    small = [ord(mark) - ord("a") + 1 if mark.islower() else 0 for mark in board[-2::-1]]
    if max(sum(capitals), sum(small)) > checkers:
        raise ValueError(f"The board {board} gives a side more than {checkers} checkers. Check it for a typing error.")
    return Position((checkers - sum(capitals), *capitals), (checkers - sum(small), *small))


def xg_board(position: Position) -> str:
    def mark(own: int, other: int) -> str:
        if own:
            return chr(ord("A") + own - 1)
        return chr(ord("a") + other - 1) if other else "-"

    points = (mark(position.mover[point], position.opponent[facing(point)]) for point in range(1, BAR))
    return mark(0, position.opponent[BAR]) + "".join(points) + mark(position.mover[BAR], 0)

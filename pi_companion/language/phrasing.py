"""How players, points, rolls and plays are named: in writing, aloud, or by sight."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from pi_companion.board.layout import COLUMNS
from pi_companion.board.orientation import Orientation
from pi_companion.language import N_, _, ngettext, phrases
from pi_companion.language.phrases import checkers, colour, listed
from pi_companion.match.game import Game
from pi_companion.match.terms import Level, Seat, Terms
from pi_companion.rules import BAR, OFF, Correction, Move, Play
from pi_companion.rules.moves import Dice
from pi_companion.rules.notation import paths
from pi_companion.rules.sides import Side
from pi_companion.value import Value

ORDINALS = (N_("first"), N_("second"), N_("third"), N_("fourth"), N_("fifth"), N_("sixth"))
DOUBLES = (
    N_("double ones"),
    N_("double twos"),
    N_("double threes"),
    N_("double fours"),
    N_("double fives"),
    N_("double sixes"),
)


class Phrasing(Value):
    """The choices that one output makes in wording a message: written or spoken, and by which names."""

    spoken: bool = False
    """Never notation, hashes or paths."""
    by_sight: Orientation | None = None
    """Given how the board lies, points are named by where the player sees them."""
    buttons: bool = True
    """Whether to say what to press."""
    names: tuple[str, str] | None = None
    """Of light and of dark."""
    against_pi: bool = False
    notation: bool = True
    """Whether a written play is 13/7, or else in words, as a beginner needs."""

    def in_game(self, game: Game, terms: Terms) -> "Phrasing":
        """With the players' names, if they gave any, and without notation if either is coached as a beginner."""
        light, dark = (terms.names[game.seat(side).number] for side in Side)
        names = None if terms.names == Terms().names else (light, dark)
        notation = all(terms.level(seat) is not Level.BEGINNER for seat in Seat)
        return replace(self, names=names, against_pi=bool(terms.pi), notation=notation)

    def who(self, side: Side) -> str:
        """The player's name, to stand within a sentence. `phrases.capital` makes it begin one."""
        return self.names[side is Side.DARK] if self.names else colour(side)

    def person(self, name: str) -> str:
        # Without a pause after it, a voice takes seat A for the word "a".
        return _("Seat {seat},", seat=name) if self.spoken and name in Terms().names else name

    def roll(self, dice: Dice) -> str:
        if not self.spoken:
            return phrases.roll(dice)
        return _(DOUBLES[dice[0] - 1]) if dice[0] == dice[1] else listed(map(str, sorted(dice, reverse=True)))

    def point(self, number: int, player: Side) -> str:
        if number == BAR:
            return _("the bar")
        return self._sight(number, player) or _("the {number}-point", number=number)

    def way(self, start: int, end: int, player: Side) -> str:
        return f"{self.source(start, player)} {self.target(end, player)}"

    def play(self, play: Play, player: Side) -> str:
        if self.notation and not self.spoken:
            return str(play)
        return self._in_turn(self._path(path, count, player) for path, count in Counter(paths(play.moves)).items())

    def steps(self, corrections: Iterable[Correction], player: Side) -> str:
        return self._in_turn(
            f"{checkers(count, player if step.own else player.other)} {self.way(step.start, step.end, player)}"
            for step, count in Counter(corrections).items()
        )

    def _in_turn(self, moves: Iterable[str]) -> str:
        """Places by sight are long, and have commas of their own."""
        return f"; {_('then')} ".join(moves) if self.by_sight else listed(moves)

    def _path(self, path: tuple[Move, ...], count: int, player: Side) -> str:
        legs = [_("{to} with a hit", to=self.target(move.end, player)) for move in path if move.hits]
        if not path[-1].hits:
            legs.append(self.target(path[-1].end, player))
        way = f"{self.source(path[0].start, player)} {listed(legs)}"
        return ngettext("{way}", "{count} checkers {way}", count, way=way)

    def source(self, number: int, player: Side) -> str:
        if number in (BAR, OFF):
            return _("from the bar") if number == BAR else _("from off the board")
        if place := self._sight(number, player):
            return _("from {place},", place=place)
        return _("from {number}", number=number) if self.spoken else _("from the {number}-point", number=number)

    def target(self, number: int, player: Side) -> str:
        if number in (BAR, OFF):
            return _("to the bar") if number == BAR else _("off the board")
        if place := self._sight(number, player):
            return _("to {place}", place=place)
        return _("to {number}", number=number) if self.spoken else _("to the {number}-point", number=number)

    def _sight(self, number: int, player: Side) -> str:
        """Names a point by where the player sees it, sitting along the row that holds their home board."""
        if self.by_sight is None:
            return ""
        home_on_right = (self.by_sight.homes_on_right == self.by_sight.light_home_at_bottom) == (player is Side.LIGHT)
        from_home_end = min(number, BAR - number)
        home_half = from_home_end <= COLUMNS // 2
        nth = _(ORDINALS[(from_home_end if home_half else COLUMNS + 1 - from_home_end) - 1])
        row = _("your side") if number <= COLUMNS else _("the far side")
        if home_half == home_on_right:
            return _("{row}, {nth} from the right", row=row, nth=nth)
        return _("{row}, {nth} from the left", row=row, nth=nth)


WRITTEN = Phrasing()
IN_WORDS = Phrasing(notation=False)

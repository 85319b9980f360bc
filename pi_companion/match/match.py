"""A match, as its facts have left it. The same facts always give the same match."""

from collections.abc import Iterable
from functools import reduce

from msgspec import field
from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.facts import Fact
from pi_companion.match.game import Edit, Ending, Game
from pi_companion.match.terms import Seat, Terms
from pi_companion.rules.moves import Dice
from pi_companion.rules.scoring import Cube, is_crawford
from pi_companion.rules.sides import Side
from pi_companion.rules.situation import Situation
from pi_companion.value import Value


class SealedDice(Value):
    """The throws that one seed gave. A game has a second seed only if it was taken up again after its end."""

    hash: str
    phrases: tuple[str, str] = ("", "")
    throws: tuple[Dice, ...] = ()
    game: int = 0
    """The game's number, from 1. It is 0 until the first throw, and for a game that was abandoned."""
    revealed: bool = False
    seed: str | None = None


class Match(Value):
    """A match or money session: its terms, games, sealed dice and clocks."""

    terms: Terms = field(default_factory=Terms)
    games: tuple[Game, ...] = ()
    seals: tuple[SealedDice, ...] = ()
    clocks: facts.ClocksRead = field(default_factory=lambda: facts.ClocksRead((0, 0), 0))
    paused: bool = False
    closed: bool = False

    @classmethod
    def of(cls, history: Iterable[Fact]) -> "Match":
        try:
            return reduce(cls.after, history, cls(closed=True))
        except (IndexError, AssertionError):
            raise ValueError("Its facts are in an impossible order.") from None

    @property
    def start(self) -> Situation | None:
        return Situation.from_id(self.terms.start) if self.terms.start else None

    @property
    def open_seal(self) -> SealedDice | None:
        return self.seals[-1] if self.seals and not self.seals[-1].revealed else None

    @property
    def in_play(self) -> bool:
        return bool(self.games) and self.games[-1].result is None and not self.closed

    def scores(self) -> list[tuple[int, int]]:
        """The score by seat before each game, and last the score now."""
        return [*(game.score for game in self.games), self._score_now()]

    def _score_now(self) -> tuple[int, int]:
        if not self.games:
            return start.score if (start := self.start) else (0, 0)
        game = self.games[-1]
        score = list(game.score)
        if game.result:
            winner = game.seat(game.result.winner).number
            score[winner] += game.points(jacoby=self.terms.jacoby)
            if game.result.ending is Ending.TIME and self.terms.length:
                score[winner] = self.terms.length  # Whoever runs out of time loses the whole match.
        return score[0], score[1]

    def points(self, game: int) -> int:
        """What the game at this index added to the score. The last game may be given as -1."""
        scores, index = self.scores(), game % len(self.games)
        return sum(scores[index + 1]) - sum(scores[index])

    @property
    def winner(self) -> Seat | None:
        """The seat that has won the match. A money session has no winner, unless it ends on time."""
        result = self.games[-1].result if self.games else None
        if result is None:
            return None
        length = self.terms.length
        decided = length is None or result.ending is Ending.TIME or 0 < length <= max(self.scores()[-1])
        return self.games[-1].seat(result.winner) if decided else None

    @property
    def is_over(self) -> bool:
        return self.closed or self.winner is not None

    @property
    def crawford_is_next(self) -> bool:
        if not self.games and (start := self.start) and start.length is not None:
            return start.crawford
        *earlier, now = self.scores()
        return self.terms.has_cube and is_crawford(self.terms.length or 0, now, earlier[-1] if earlier else None)

    def after(self, fact: Fact) -> "Match":
        match fact:
            case facts.MatchBegan(terms):
                return Match(terms, clocks=facts.ClocksRead((terms.reserve_ms,) * 2, round(terms.delay_seconds * 1000)))
            case facts.MatchClosed():
                return replace(self, closed=True, paused=False)
            case facts.MatchReopened():
                return replace(self, closed=False)
            case facts.GameBegan(light):
                return replace(self, games=(*self.games, self._new_game(light)), paused=False)
            case facts.GameAbandoned():
                seals = tuple(replace(seal, game=0) if seal.game == len(self.games) else seal for seal in self.seals)
                return replace(self, games=self.games[:-1], seals=seals, paused=False)
            case facts.ClocksRead():
                return replace(self, clocks=fact)
            case facts.Paused(on):
                return replace(self, paused=on)
            case facts.Renamed(names):
                return replace(self, terms=replace(self.terms, names=names))
            case facts.Coached(levels):
                return replace(self, terms=replace(self.terms, coaching=levels))
            case facts.DiceSealed(digest):
                return replace(self, seals=(*self.seals, SealedDice(digest)))
            case facts.PhraseGiven() | facts.DiceThrown() | facts.SeedRevealed():
                return replace(self, seals=(*self.seals[:-1], self._sealed(fact)))
            case _:
                return replace(self, games=(*self.games[:-1], self.games[-1].after(fact)))

    def _sealed(self, fact: facts.PhraseGiven | facts.DiceThrown | facts.SeedRevealed) -> SealedDice:
        seal = self.seals[-1]
        match fact:
            case facts.PhraseGiven(seat, text):
                return replace(seal, phrases=(text, seal.phrases[1]) if seat is Seat.A else (seal.phrases[0], text))
            case facts.DiceThrown(dice):
                return replace(seal, throws=(*seal.throws, dice), game=len(self.games))
            case facts.SeedRevealed(seed):
                return replace(seal, revealed=True, seed=seed)

    def _new_game(self, light: Seat) -> Game:
        game = Game(light=light, score=self._score_now(), crawford=self.crawford_is_next)
        if self.games or (start := self.start) is None:
            return game
        # In the starting ID, player 0 is the one on roll, who plays light.
        seats = light.number, light.other.number
        cube = Cube(start.cube.value, None if start.cube.owner is None else seats[start.cube.owner])
        entries = (Edit(Side.LIGHT, start.position, cube),)
        score = start.score[light.number], start.score[light.other.number]
        game = replace(game, score=score, position=start.position, dice=start.dice, cube=cube, entries=entries)
        return game.after(facts.Doubled()) if start.doubled else game

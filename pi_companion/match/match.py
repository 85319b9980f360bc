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


class DirectorCorrection(Value):
    """A director's change of the score or, with a `seat`, of that seat's clock."""

    game: int
    turn: int | None
    """The turn of that game before which it was made, or None after the game. Both count from 1."""
    values: tuple[tuple[int, int], tuple[int, int]]
    """The score, or the two reserves in seconds: before, and after."""
    seat: Seat | None = None
    post_crawford: bool = False


class Match(Value):
    """A match or money session: its terms, games, sealed dice and clocks."""

    terms: Terms = field(default_factory=Terms)
    games: tuple[Game, ...] = ()
    seals: tuple[SealedDice, ...] = ()
    clocks: facts.ClocksRead = field(default_factory=lambda: facts.ClocksRead((0, 0), 0))
    paused: bool = False
    closed: bool = False
    corrections: tuple[DirectorCorrection, ...] = ()

    @classmethod
    def of(cls, history: Iterable[Fact]) -> "Match":
        try:
            return reduce(cls.after, history, cls(closed=True))
        except (IndexError, AssertionError):
            raise ValueError("Its facts are in an impossible order.") from None

    @property
    def start(self) -> Situation | None:
        return self.terms.situation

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
        if correction := self._corrected_score():
            return correction.values[1]
        if self.games:
            return self._score_after(self.games[-1])
        return start.score if (start := self.start) and start.length is not None else self.terms.score

    def _corrected_score(self) -> DirectorCorrection | None:
        """The last correction of the score, unless a game has ended since."""
        last = next((each for each in reversed(self.corrections) if each.seat is None), None)
        if last is None:
            return None
        ended_then = last.game if last.turn is None else last.game - 1
        is_in_a_game = self.games and not self.games[-1].result
        ended_now = len(self.games) - 1 if is_in_a_game else len(self.games)
        return last if ended_then == ended_now else None

    def _score_after(self, game: Game) -> tuple[int, int]:
        score = list(game.score)
        if game.result:
            winner = game.seat(game.result.winner).number
            score[winner] += game.points(jacoby=self.terms.jacoby)
            if game.result.ending is Ending.TIME and self.terms.length:
                score[winner] = self.terms.length  # Whoever runs out of time loses the whole match.
        return score[0], score[1]

    def points(self, game: int) -> int:
        """What the game at this index added to the score. The last game may be given as -1."""
        return sum(self._score_after(self.games[game])) - sum(self.games[game].score)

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
        if correction := self._corrected_score():
            return self._is_crawford_at(now, post_crawford=correction.post_crawford)
        if not earlier:
            return self._is_crawford_at(now, post_crawford=self.terms.post_crawford)
        return self.terms.has_cube and is_crawford(self.terms.length or 0, now, earlier[-1])

    def _is_crawford_at(self, score: tuple[int, int], *, post_crawford: bool) -> bool:
        """Whether a game at this score is the Crawford game. The score was given, so no earlier game can tell."""
        return self.terms.has_cube and not post_crawford and is_crawford(self.terms.length or 0, score, None)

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
            case facts.ScoreCorrected():
                return self._with_score(fact)
            case facts.ClockCorrected():
                return self._with_clock(fact)
            case facts.DiceSealed(digest):
                return replace(self, seals=(*self.seals, SealedDice(digest)))
            case facts.PhraseGiven() | facts.DiceThrown() | facts.SeedRevealed():
                return replace(self, seals=(*self.seals[:-1], self._sealed(fact)))
            case _:
                return replace(self, games=(*self.games[:-1], self.games[-1].after(fact)))

    def _with_score(self, fact: facts.ScoreCorrected) -> "Match":
        """An undo never takes the correction back. So a game that has ended can no longer be reopened."""
        game = self.games[-1]
        if game.result:
            game = replace(game, history=())
        else:
            crawford = self._is_crawford_at(fact.score, post_crawford=fact.post_crawford)
            history = tuple(replace(each, score=fact.score, crawford=crawford) for each in game.history)
            game = replace(game, score=fact.score, crawford=crawford, history=history)
        note = DirectorCorrection(*self._moment(), (self._score_now(), fact.score), post_crawford=fact.post_crawford)
        return replace(self, games=(*self.games[:-1], game), corrections=(*self.corrections, note))

    def _with_clock(self, fact: facts.ClockCorrected) -> "Match":
        first, second = self.clocks.reserves_ms
        reserves_ms = (fact.reserve_ms, second) if fact.seat is Seat.A else (first, fact.reserve_ms)
        seconds = (first // 1000, second // 1000), (reserves_ms[0] // 1000, reserves_ms[1] // 1000)
        note = DirectorCorrection(*self._moment(), seconds, fact.seat)
        return replace(
            self, clocks=replace(self.clocks, reserves_ms=reserves_ms), corrections=(*self.corrections, note)
        )

    def _moment(self) -> tuple[int, int | None]:
        """The last game's number, and that of its next turn if it has one."""
        game = self.games[-1]
        return len(self.games), None if game.result else len(game.turns) + 1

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
        game = Game(self.terms.opening, light, score=self._score_now(), crawford=self.crawford_is_next)
        if self.games or (start := self.start) is None:
            return game
        # In the starting ID, player 0 is the one on roll, who plays light.
        seats = light.number, light.other.number
        cube = Cube(start.cube.value, None if start.cube.owner is None else seats[start.cube.owner])
        entries = (Edit(Side.LIGHT, start.position, cube),)
        score = game.score if start.length is None else (start.score[light.number], start.score[light.other.number])
        game = replace(game, score=score, position=start.position, dice=start.dice, cube=cube, entries=entries)
        return game.after(facts.Doubled()) if start.doubled else game

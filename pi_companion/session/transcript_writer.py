"""Writes the steps of the tracker's conclusion as the games of a transcript."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pi_companion.match import facts
from pi_companion.match.game import CubeWord
from pi_companion.match.terms import Seat, Terms
from pi_companion.rules.scoring import Cube
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.rules.situation import Situation
from pi_companion.storage.transcripts import (
    Scene,
    TranscribedCube,
    TranscribedEntry,
    TranscribedGame,
    TranscribedImproperDouble,
    TranscribedPosition,
    TranscribedTurn,
)
from pi_companion.tracking import steps
from pi_companion.tracking.hypothesis import Hypothesis
from pi_companion.tracking.weights import Weights

LEAD_IN_SECONDS = 10.0
"""The time that is given for a turn is that of its throw, but no earlier than this before the play."""


class TranscriptWriter:
    """Collects the games, the terms that they turned out to have, and the stretches that could not be read."""

    def __init__(
        self, terms: Terms, weights: Weights, keep_pictures: Callable[[float, float], tuple[str, ...]]
    ) -> None:
        """`keep_pictures` stores the pictures of a stretch of time, and gives their names."""
        self.terms, self._weights, self._keep_pictures = terms, weights, keep_pictures
        self.games: list[TranscribedGame] = []
        self.unread: list[Scene] = []

    def write(self, conclusion: Hypothesis, out_of_sight: Sequence[tuple[float, float]]) -> None:
        """`out_of_sight` are the stretches of time in which the board was not to be seen."""
        games: list[list[tuple[steps.Step, bool]]] = []
        spans = list(out_of_sight)
        for number, step in enumerate(conclusion.steps()):
            if isinstance(step, steps.Unread):
                spans.append((step.since, step.until))
                continue
            if isinstance(step, steps.SetUp):
                games.append([])
            games[-1].append((step, conclusion.is_sure_of(number, self._weights)))
        self.unread = [self._scene(since, until, in_doubt=True) for since, until in sorted(spans)]
        for game in games:
            if any(isinstance(step, steps.PlayStep) for step, _ in game):
                self._add_game(game)
        if self.games and self._ends_short_of_the_match(conclusion):
            self._doubt_last_result()

    def _ends_short_of_the_match(self, conclusion: Hypothesis) -> bool:
        """Whether play ends with a result that leaves the match unfinished. A cube may have gone unseen."""
        last = self.games[-1]
        has_result = last.stop is None or last.resignation is not None
        return has_result and max(conclusion.context.score) < (self.terms.length or 0)

    def _add_game(self, told: list[tuple[steps.Step, bool]]) -> None:
        (set_up, _), (last, is_last_sure) = told[0], told[-1]
        assert isinstance(set_up, steps.SetUp)
        if not self.games:
            self._take_start(set_up)
        elif 0 < (self.terms.length or 0) <= max(set_up.score):
            self._doubt_last_result()
        # The players keep their ends of the table, whichever colour they play.
        first = self.games[0].orientation if self.games else None
        has_changed = first is not None and first.light_home_at_bottom != set_up.orientation.light_home_at_bottom
        entries = [entry for step, is_sure in told if (entry := self._entry(step, is_sure=is_sure))]
        game = TranscribedGame(tuple(entries), Seat.B if has_changed else Seat.A, set_up.orientation)
        if isinstance(last, steps.Concession):
            stop = self._scene(last.since, last.until, in_doubt=not (last.sure and is_last_sure))
            resignation = facts.ResignationOffered(last.winner.other, last.level)
            game = replace(game, stop=replace(stop, settled=last.sure and is_last_sure), resignation=resignation)
        elif isinstance(last, steps.Unfinished):
            game = replace(game, stop=self._scene(last.since, last.until, in_doubt=True))
        self.games.append(game)

    def _entry(self, step: steps.Step, *, is_sure: bool) -> TranscribedEntry | None:
        match step:
            case steps.PlayStep():
                played = steps.played(step, doubtful=not is_sure)
                scene = self._scene(step.since, step.until, in_doubt=played.doubtful or played.fault is not None)
                scene = replace(scene, seconds=round(max(step.since, step.until - LEAD_IN_SECONDS), 2))
                return TranscribedTurn(played, not step.roll_read, replace(scene, cut_short=step.cut_short))
            case steps.CubeStep(word=word):
                if word is CubeWord.BEAVER:
                    self.terms = replace(self.terms, beavers=True)
                return TranscribedCube(word, self._scene(step.since, step.until, in_doubt=not is_sure), not is_sure)
            case steps.ImproperDouble(player, fault):
                return TranscribedImproperDouble(player, fault, self._scene(step.since, step.until, in_doubt=True))
            case steps.Gap(player, position):
                return TranscribedPosition(player, position.id, self._scene(step.since, step.until, in_doubt=True))
            case steps.SetUp(player=player, position=start) if start:
                scene = self._scene(step.since, step.until, in_doubt=step.is_read)
                return TranscribedPosition(player, start.id, replace(scene, settled=not step.is_read))
        return None

    def _take_start(self, set_up: steps.SetUp) -> None:
        """The terms hold the score and the cube that the first game starts with, as light sees them."""
        given = self.terms.situation
        self.terms = replace(self.terms, start=None)
        if set_up.position and (set_up.cube > 1 or any(set_up.score)):
            owner = None if set_up.cube_owner is None else int(set_up.cube_owner is Side.DARK)
            start = Situation(
                seen_by_light(set_up.position, set_up.player),
                cube=Cube(set_up.cube, owner),
                score=set_up.score,
                length=self.terms.length,
                crawford=bool(given and given.crawford),
            )
            self.terms = replace(self.terms, start=start.xgid)

    def _doubt_last_result(self) -> None:
        """The score and the players disagree on whether the match was over."""
        game = self.games[-1]
        scene = game.stop or game.entries[-1].scene
        since, until = scene.span or (scene.seconds, scene.seconds)
        if game.stop:
            self.games[-1] = replace(game, stop=self._scene(since, until, in_doubt=True))
        else:
            self.unread.append(replace(self._scene(since, until, in_doubt=True), odd_score=True))

    def _scene(self, since: float, until: float, *, in_doubt: bool) -> Scene:
        pictures = self._keep_pictures(since, until) if in_doubt else ()
        return Scene(round(since, 2), pictures, span=(round(since, 2), round(until, 2)))

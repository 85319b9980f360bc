"""Makes reviews, using what is stored, and adds them to the pupils' progress."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from pi_companion.coach.analysis import records
from pi_companion.coach.analysis.games import GameAnalysis, Step, analyse_game, game_key, plies_of
from pi_companion.coach.analysis.records import MatchHeader, MatchRecord
from pi_companion.coach.analysis.review import Performance, Review, best_choice
from pi_companion.coach.analysis.review_store import ReviewStore
from pi_companion.coach.engines import Engines
from pi_companion.coach.evaluator import Evaluator
from pi_companion.coach.gnubg import FULL_PLIES
from pi_companion.coach.pupils.drills import skill_of
from pi_companion.coach.pupils.exercises import Exercise
from pi_companion.coach.pupils.progress_store import MatchRating, ProgressStore
from pi_companion.coach.pupils.schema import GUEST
from pi_companion.match.terms import Level
from pi_companion.messages.advice import Engine, Option
from pi_companion.storage.journal import Journal, JournalError, StoredMatch

EXERCISES_A_MATCH = 5
MIN_DECISIONS = 10
"""A rating from fewer decisions says nothing about a player."""
RECENT_MATCHES = 20
NOBODY_IN_A_FILE = (GUEST, "Pi")
"""Names in a match file that stand for no particular person."""


@dataclass(frozen=True, slots=True)
class Reviewer:
    """Reviews matches with these engines, and keeps the outcome in these stores."""

    engines: Engines
    reviews: ReviewStore
    progress: ProgressStore
    journal: Path

    def review(
        self, record: MatchRecord, report: Callable[[int, int], None], game: int | None = None, plies: int = FULL_PLIES
    ) -> Review:
        """Reviews one game, or all. `report` hears how many decisions are done, of how many, and may raise."""
        number = self.reviews.enter(record)
        games = {}
        for index, analysis in analysed_games(self.engines, record, report, game, plies, self.reviews.deepest):
            self.reviews.save_game(number, index, analysis)
            games[index] = analysis
        return Review(number, self.reviews.review(number).header, games)

    def count_for_players(self, review: Review) -> None:
        """Adds a whole review to the progress of those who played at this table, or who are pupils already."""
        if not can_count(review) or self.reviews.is_counted(review.number):
            return
        for seat in review.header.people:
            name = review.header.names[seat]
            if review.header.played_here:
                self.count_for(review, seat, self.progress.add_player(name))
            elif (pupil := self.progress.find(name)) and pupil not in NOBODY_IN_A_FILE:
                self.count_for(review, seat, pupil)
        self.reviews.mark_counted(review.number)

    def count_for(self, review: Review, seat: int, pupil: str, *, restore: bool = False) -> None:
        """Gives a pupil one seat's rating and worst mistakes. `restore` brings back a match that they had removed."""
        header, performance = review.header, Performance.of(review.steps_of(seat))
        self._fingerprint_earlier_results()
        if restore:
            self.progress.restore_result(pupil, header.key, header.fingerprint)
        result = MatchRating(
            header.key,
            header.began,
            performance.decisions,
            performance.lost,
            header.fingerprint,
            opponent=header.names[1 - seat],
            is_over=header.is_over,
            choices=performance.choices,
        )
        worst = review.costliest(seat, level=Level.IMPROVER)[:EXERCISES_A_MATCH]
        exercises = [_exercise(each.step) for each in worst]
        self.progress.add_match(pupil, result, exercises, is_rated=performance.decisions >= MIN_DECISIONS)

    def new_matches(self) -> Iterator[MatchRecord]:
        """The recent matches that are over and have not been reviewed to their end, oldest first."""
        summaries = self.reviews.summaries()
        reviewed = {each.header.key for each in summaries if _is_final(each.header, each.games_done)}
        reviewed |= self.progress.finished_matches()
        for stored in reversed(self._stored_matches(RECENT_MATCHES)):
            match = stored.match
            if match.is_over and match.games and match.terms.can_be_judged and stored.key not in reviewed:
                yield records.from_journal(stored)

    def _fingerprint_earlier_results(self) -> None:
        """Format 2 of the progress store kept no fingerprints, so those are looked up in the journal, once."""
        if keys := self.progress.matches_without_fingerprint():
            known = (each for each in self._stored_matches() if each.key in keys)
            found = {each.key: records.fingerprint(each.match.games) for each in known}
            self.progress.set_fingerprints({key: found.get(key, key) for key in keys})

    def _stored_matches(self, limit: int = -1) -> list[StoredMatch]:
        found: list[StoredMatch] = []
        if self.journal.exists():
            with closing(Journal(self.journal)) as journal:
                for number in journal.numbers(limit):
                    with suppress(JournalError):
                        found.append(journal.match(number))
        return found


def analysed_games(
    engines: Engines,
    record: MatchRecord,
    report: Callable[[int, int], None],
    game: int | None = None,
    plies: int = FULL_PLIES,
    stored: Callable[[str], GameAnalysis | None] = lambda key: None,
) -> Iterator[tuple[int, GameAnalysis]]:
    """Each wanted game's number and analysis. One that is `stored` at this depth or deeper is not analysed again."""
    wanted = {number: each for number, each in enumerate(record.games, 1) if game in (None, number)}
    total, done = sum(map(len, wanted.values())), 0

    def analyse(evaluator: Evaluator) -> GameAnalysis:
        if earlier and earlier.is_as_deep_as(plies_of(evaluator)):
            return earlier
        progress = iter(range(done, total))
        return analyse_game(evaluator, decisions, lambda: report(next(progress), total))

    for number, decisions in wanted.items():
        earlier = stored(game_key(decisions))
        yield number, engines.using(analyse, plies)
        done += len(decisions)
    report(total, total)


def can_count(review: Review) -> bool:
    return review.is_whole and review.engine is Engine.GNUBG


def _is_final(header: MatchHeader, games_done: int) -> bool:
    return header.is_over and games_done == len(header.winners)


def _exercise(step: Step) -> Exercise:
    best = best_choice(step)
    assert best
    answer = str(best.play if isinstance(best, Option) else best.choice)
    return Exercise(step.state.with_dice_in_order().xgid, answer, step.play or step.cube, step.loss, skill_of(best))

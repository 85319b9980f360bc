"""A board's results that the broker does not have yet. They are kept in a file, so they outlast a power cut."""

import logging
import uuid
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from pi_companion.club.protocol import MatchResult
from pi_companion.errors import InputError
from pi_companion.match.match import Match
from pi_companion.storage.files import write_whole
from pi_companion.storage.match_files.mat_writer import write_mat
from pi_companion.value import Value

OUTBOX_FILE = "outbox.json"
MAX_WAITING = 200
"""A board whose broker is gone for good forgets its oldest results. The journal still has those matches."""

log = logging.getLogger(__name__)


class _Stored(Value):
    version: Literal[1] = 1
    owes_result: bool = False
    """A match was seen in play. If the power fails just as it ends, its result is made at the next start."""
    count: int = 0
    waiting: tuple[MatchResult, ...] = ()
    last_for_club: MatchResult | None = None


class Outbox:
    """Makes one result for each match that ends, and keeps it until it is delivered."""

    def __init__(self, file: Path) -> None:
        self._file, self._stored = file, _Stored()
        try:
            if file.exists():
                self._stored = msgspec.json.decode(file.read_bytes(), type=_Stored)
        except (OSError, ValueError) as error:
            log.warning("%s cannot be read, so results that waited in it are not published: %s", file, error)

    @property
    def waiting(self) -> tuple[MatchResult, ...]:
        return self._stored.waiting

    def result_of(self, club_match: str) -> MatchResult | None:
        """The result of the club's match with this ID, if it is the last that this board played for the club."""
        last = self._stored.last_for_club
        return last if last and last.club_match == club_match else None

    def follow(self, match: Match) -> MatchResult | None:
        """Call it whenever the match changes. It returns a result once, when the match has been won."""
        stored = self._stored
        if match.games and not match.is_over and not stored.owes_result:
            self._keep(replace(stored, owes_result=True))
        if match.winner is None or not stored.owes_result:
            return None
        result = MatchResult(
            id=uuid.uuid4().hex,
            number=stored.count + 1,
            names=match.terms.names,
            winner=match.winner.number,
            score=match.scores()[-1],
            length=match.terms.length,
            club_match=match.terms.occasion.club_match,
            mat=write_mat(match, date.today().isoformat()),
        )
        waiting = (*stored.waiting, result)[-MAX_WAITING:]
        last_for_club = result if result.club_match else stored.last_for_club
        self._keep(_Stored(count=result.number, waiting=waiting, last_for_club=last_for_club))
        return result

    def delivered(self, result: MatchResult) -> None:
        if result in self.waiting:
            self._keep(replace(self._stored, waiting=tuple(each for each in self.waiting if each != result)))

    def _keep(self, stored: _Stored) -> None:
        self._stored = stored
        try:
            write_whole(self._file, msgspec.json.encode(stored))
        except InputError as error:
            log.warning("Results that wait for the broker would not outlast a restart: %s", error)

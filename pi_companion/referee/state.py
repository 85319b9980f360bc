"""The referee's working state, which the handlers of each kind of event share."""

from dataclasses import dataclass, field
from typing import TypeAlias

from pi_companion.match.candidates import Candidate
from pi_companion.match.facts import Edited, Fact, GameBegan, Played
from pi_companion.match.game import Game
from pi_companion.match.match import Match
from pi_companion.match.terms import Terms
from pi_companion.messages import announcements as say
from pi_companion.messages import requests
from pi_companion.messages.announcements import Announcement, Reason
from pi_companion.messages.coaching import Coaching
from pi_companion.messages.events import Press
from pi_companion.messages.requests import Request
from pi_companion.messages.status import Phase
from pi_companion.referee.phases import (
    JUDGING,
    Phases,
    Trigger,
)
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.tracking.tracker_state import TrackerState

Effect: TypeAlias = Fact | Announcement | Request


class RefusalError(Exception):
    """Raised by a handler before it has changed anything."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        self.announcement = say.Refused(reason, detail)


@dataclass(slots=True)
class RefereeState:
    next_terms: Terms
    match: Match = field(default_factory=lambda: Match(closed=True))
    phases: Phases = field(default_factory=Phases)
    """Only `advance` changes them."""
    mover: Side | None = None
    """Who made the opening play, while it is judged."""
    question: say.Question | None = None
    findings: tuple[Candidate, ...] = ()
    """The illegal board that was flagged, then the likeliest legal ones."""
    is_blind: bool = False
    """The last look showed no board at all."""
    consent_request: say.ConsentRequest | None = None
    """The latest one. It is open in the phase `CONSENT`."""
    menu_item: say.MenuItem | None = None
    """The latest one shown. The menu is open in the phase `MENU`."""
    offered: tuple[say.MenuItem, ...] = ()
    coaching: Coaching = field(default_factory=Coaching)
    held: Press | None = None
    """A press that waits for the coach."""
    board_before_undo: Position | None = None
    """What stood on the table, with light on roll, before the first of the undos since the last play."""
    tracker: TrackerState = field(default_factory=TrackerState)
    effects: list[Effect] = field(default_factory=list)

    @property
    def upcoming(self) -> Terms:
        """Those of the match or lesson that would begin now."""
        study = self.coaching.study
        return study.terms() if study else self.next_terms.as_played()

    @property
    def game(self) -> Game:
        return self.match.games[-1] if self.match.games and not self.match.closed else Game()

    @property
    def player(self) -> Side:
        return self.mover if self.mover and self.phases.play in JUDGING else self.game.player

    @property
    def phase(self) -> Phase:
        return self.phases.dialog or self.phases.play

    @property
    def active(self) -> Side:
        """The player on roll, or the one who is asked."""
        match self.phase:
            case Phase.QUESTION if self.question:
                return self.question.asked
            case Phase.CONSENT if self.consent_request:
                return self.consent_request.asked
            case Phase.RESIGNING if self.game.resignation:
                return self.game.resignation.player.other
            case Phase.DOUBLED:
                return self.game.player.other
        return self.player

    def advance(self, trigger: Trigger) -> None:
        """Say what has happened, so that the tables in `phases` can change the phase."""
        self.phases = self.phases.after(trigger, self.match)

    def record(self, fact: Fact) -> None:
        self.match = self.match.after(fact)
        self.effects.append(fact)
        if isinstance(fact, Played | Edited | GameBegan):
            self.board_before_undo = None

    def emit(self, *effects: Announcement | Request) -> None:
        self.effects += effects

    def require(self, *phases: Phase) -> None:
        if self.phase in phases:
            return
        reasons = {Phase.SETTING_UP: Reason.NO_GAME, Phase.SEATING: Reason.NO_GAME, Phase.GAME_OVER: Reason.GAME_OVER}
        raise RefusalError(reasons.get(self.phase, Reason.BUSY), self.phase.name)

    def score(self) -> say.Score:
        match = Match(self.upcoming) if self.match.closed else self.match
        return say.Score(match.terms.names, match.scores()[-1], match.terms.length)

    def reveal_seed(self) -> None:
        if seal := self.match.open_seal:
            self.emit(requests.Reveal(seal))

    def announce_result(self) -> None:
        """Announce how the game and the match ended, if they have."""
        if result := self.game.result:
            self.emit(say.GameWon(result.winner, self.match.points(-1), result.level, result.ending))
            if self.match.terms.length is not None:
                self.emit(self.score())
                if winner := self.match.winner:
                    self.emit(say.MatchWon(winner, self.match.terms.names[winner.number]))
            self.reveal_seed()

"""The state that the referee's handlers share."""

from dataclasses import dataclass, field
from typing import TypeAlias

from pi_companion.match import cube
from pi_companion.match.candidates import Candidate
from pi_companion.match.facts import Edited, Fact, GameBegan, MatchBegan, Played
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
    Cause,
    Phases,
)
from pi_companion.rules import Position
from pi_companion.rules.sides import Side
from pi_companion.tracking.live import LiveTracker
from pi_companion.tracking.signs import Throw

Effect: TypeAlias = Fact | Announcement | Request
NOT_SAID_IN_A_LESSON = (say.GameReady, say.Seated, say.MatchLeft, say.Score, say.MatchWon, say.PlayOn)


class RefusalError(Exception):
    """An event makes no sense now. A handler raises this before it has changed anything."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        self.announcement = say.Refused(reason, detail)


@dataclass(slots=True)
class RefereeState:
    """All that the referee knows, and the effects that the event in hand has had so far."""

    next_terms: Terms
    allow_dead_cube: bool = False
    match: Match = field(default_factory=lambda: Match(closed=True))
    earlier_match: Match = field(default_factory=lambda: Match(closed=True))
    phases: Phases = field(default_factory=Phases)
    """Only `advance` changes them."""
    mover: Side | None = None
    """Whose play is being judged. For an opening play with real dice, the record cannot tell."""
    question: say.Question | None = None
    candidates: tuple[Candidate, ...] = ()
    """The illegal board that was flagged last, then the likeliest legal ones."""
    is_blind: bool = False
    """Whether the last look showed no board at all."""
    consent_request: say.ConsentRequest | None = None
    """The latest request, which is open in the phase `CONSENT`."""
    menu_item: say.MenuItem = say.MenuItem.PAUSE
    """The item that the menu shows, in the phase `MENU`."""
    extra_menu_items: tuple[say.MenuItem, ...] = ()
    coaching: Coaching = field(default_factory=Coaching)
    held_press: Press | None = None
    """A press that waits for the coach's answer."""
    board_before_undo: Position | None = None
    """The board, with light on roll, before the first of the undos since the last play."""
    tracking: LiveTracker = field(default_factory=LiveTracker)
    unclear_throw: Throw | None = None
    """The last throw that the players were told could not be read."""
    obstructed_looks: int = 0
    """How often the view has been blocked since a hands-free turn was over."""
    asked_result: object = None
    """The entries of the last game whose result was put to the players."""
    effects: list[Effect] = field(default_factory=list)
    new_facts: list[Fact] = field(default_factory=list)
    """The facts of the event in hand. They are among its effects too, except in a lesson."""

    @property
    def upcoming_terms(self) -> Terms:
        """The terms of the match or lesson that would begin now."""
        study = self.coaching.study
        return study.terms() if study else self.next_terms.as_played()

    @property
    def game(self) -> Game:
        if self.match.closed:
            return Game(self.next_terms.opening)
        return self.match.games[-1] if self.match.games else Game(self.match.terms.opening)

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

    def advance(self, cause: Cause) -> None:
        """Say what has happened, so that the tables in `phases` can change the phase."""
        self.phases = self.phases.after(cause, self.match)

    def record(self, fact: Fact) -> None:
        """Add a fact to the match. A lesson leaves nothing in the journal, so its facts are no effects."""
        if isinstance(fact, MatchBegan):
            self.earlier_match = self.match
        self.match = self.match.after(fact)
        self.new_facts.append(fact)
        if not self.coaching.study:
            self.effects.append(fact)
        if isinstance(fact, Played | Edited | GameBegan):
            self.board_before_undo, self.obstructed_looks = None, 0

    def just_recorded(self, *kinds: type[Fact]) -> bool:
        return any(isinstance(fact, kinds) for fact in self.new_facts)

    def emit(self, *effects: Announcement | Request) -> None:
        for effect in effects:
            if not (self.coaching.study and isinstance(effect, NOT_SAID_IN_A_LESSON)):
                self.effects.append(effect)

    def require(self, *phases: Phase) -> None:
        if self.phase in phases:
            return
        reasons = {Phase.SETTING_UP: Reason.NO_GAME, Phase.SEATING: Reason.NO_GAME, Phase.GAME_OVER: Reason.GAME_OVER}
        raise RefusalError(reasons.get(self.phase, Reason.BUSY), self.phase.name)

    def require_asked(self, phase: Phase, player: Side) -> None:
        if self.phase is not phase or self.active is not player:
            raise RefusalError(Reason.NOTHING_TO_ANSWER)

    def why_not_double(self, player: Side) -> cube.NoDouble | None:
        return cube.why_not_double(self.match, player, allow_dead_cube=self.allow_dead_cube)

    def score(self) -> say.Score:
        match = Match(self.upcoming_terms) if self.match.closed else self.match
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

"""Runs the table. One thread owns a `Referee`, and feeds it events."""

from dataclasses import dataclass, replace
from typing import TypeAlias, assert_never

from pi_companion.reading import Reading, Side
from pi_companion.referee import announcements as say
from pi_companion.referee import events, requests
from pi_companion.referee.announcements import Announcement, Reason
from pi_companion.referee.buttons import Action, Phase, Who, meaning
from pi_companion.referee.events import Event, Seat
from pi_companion.referee.game import Game
from pi_companion.referee.judge import Candidate, Kind, Verdict, judge
from pi_companion.referee.requests import Request
from pi_companion.rules import Move, Play, Position, find_violation
from pi_companion.rules.moves import Dice, transfers

Outputs: TypeAlias = list[Announcement | Request]


@dataclass(frozen=True, slots=True)
class Status:
    """How things stand, for the outlets that show a state."""

    phase: Phase
    game: Game
    light_seat: Seat | None
    active: Side
    """The player on roll, or the one who is asked."""

    def seat(self, side: Side) -> Seat | None:
        if self.light_seat is None:
            return None
        return Seat.A if (self.light_seat is Seat.A) == (side is Side.LIGHT) else Seat.B


class Referee:
    def __init__(self) -> None:
        self._phase = Phase.SETTING_UP
        self._game = Game(Position.opening())
        self._light_seat: Seat | None = None
        self._earlier_points = dict.fromkeys(Seat, 0)
        self._electronic = False
        self._verdict = Verdict(Kind.UNCHANGED)
        self._question: say.Question | None = None

    @property
    def status(self) -> Status:
        asked = self._question.asked if self._question and self._phase is Phase.QUESTION else None
        return Status(self._phase, self._game, self._light_seat, asked or self._game.player)

    def handle(self, event: Event) -> Outputs:
        match event:
            case events.Press():
                return self._pressed(event)
            case events.BoardSetUp():
                return self._begin()
            case events.Thrown(dice):
                return self._thrown(dice) if self._phase is Phase.THROWING else []
            case events.Roll(player, dice):
                return self._refuse_roll(player, dice) or self._rolled(player, dice)
            case events.Done():
                return self._refuse_play() or self._look()
            case events.Seen(reading):
                return self._seen(reading) if self._phase in (Phase.LOOKING, Phase.OBSTRUCTED) else []
            case events.Enter():
                return self._refuse_play() or self._enter(event)
            case events.Undo():
                return self._undo()
            case _:
                assert_never(event)

    def _pressed(self, press: events.Press) -> Outputs:
        status = self.status
        who = Who.ACTIVE if status.seat(status.active) is press.seat else Who.WAITING
        match meaning(self._phase, who, press.gesture):
            case Action.TAKE_LIGHT:
                self._light_seat, self._electronic = press.seat, True
                return [say.Seated(press.seat), *self._throw()]
            case Action.ROLL:
                return self._throw()
            case Action.DONE:
                return self._look()
            case Action.YES:
                return self._agree()
            case Action.NEXT:
                return self._disagree()
            case Action.OVERRULE:
                boards = tuple(each for each in self._verdict.candidates if not each.result.shared_points)
                return self._ask(say.Question(self._game.player, self._game.player.other, boards, 0))
            case Action.UNDO:
                return self._undo()
            case Action.REPEAT:
                return [self._accusation() if self._phase is Phase.ILLEGAL else self._roll_announcement()]
            case Action.SAY_SCORE:
                points = self._points()
                return [say.Score(*(points[status.seat(side) or seat] for side, seat in zip(Side, Seat, strict=True)))]
            case Action.NEW_GAME:
                self._earlier_points, self._game = self._points(), Game(Position.opening())
                self._phase = Phase.SETTING_UP
                return [requests.WatchForSetUp()]
        return []

    def _points(self) -> dict[Seat, int]:
        points = dict(self._earlier_points)
        if seat := self.status.seat(self._game.player.other):
            points[seat] += self._game.position.points_lost
        return points

    def _begin(self) -> Outputs:
        self._earlier_points, self._game = self._points(), Game(Position.opening())
        self._phase, self._electronic = Phase.SEATING, False
        return [say.GameReady()]

    def _throw(self) -> Outputs:
        if self._game.shown:
            return self._rolled(self._game.player, self._game.shown[0])
        self._phase = Phase.THROWING
        return [requests.Throw()]

    def _thrown(self, dice: Dice) -> Outputs:
        if self._game.turns:
            return self._rolled(self._game.player, dice)
        light, dark = dice
        if light == dark:
            return [say.OpeningThrow(light, dark), requests.Throw()]
        return [say.OpeningThrow(light, dark), *self._rolled(Side.LIGHT if light > dark else Side.DARK, dice)]

    def _refuse_outside_game(self) -> Outputs:
        reason = {Phase.SETTING_UP: Reason.NO_GAME, Phase.GAME_OVER: Reason.GAME_OVER}.get(self._phase)
        return [say.Refused(reason)] if reason else []

    def _refuse_roll(self, player: Side, dice: Dice) -> Outputs:
        if refusal := self._refuse_outside_game():
            return refusal
        if self._electronic:
            return [say.Refused(Reason.ELECTRONIC_DICE)]
        if not self._game.turns:
            return [say.Refused(Reason.OPENING_DOUBLE)] if dice[0] == dice[1] else []
        return [say.Refused(Reason.OUT_OF_TURN, self._game.player)] if player is not self._game.player else []

    def _refuse_play(self) -> Outputs:
        return self._refuse_outside_game() or ([] if self._game.dice else [say.Refused(Reason.NOT_ROLLED)])

    def _rolled(self, player: Side, dice: Dice) -> Outputs:
        self._game, self._phase = self._game.rolled(player, dice), Phase.MOVING
        return [self._roll_announcement()]

    @property
    def _dice(self) -> Dice:
        assert self._game.dice
        return self._game.dice

    def _roll_announcement(self) -> say.Rolled:
        can_move = bool(self._game.position.legal_plays(self._dice)[0].moves)
        return say.Rolled(self._game.player, self._dice, can_move)

    def _look(self) -> Outputs:
        self._phase = Phase.LOOKING
        return [requests.Look()]

    def _seen(self, reading: Reading | None) -> Outputs:
        game = self._game
        self._verdict = judge(game.position, self._dice, game.player, reading) if reading else Verdict(Kind.OBSTRUCTED)
        match self._verdict.kind:
            case Kind.OBSTRUCTED:
                news: Outputs = [] if self._phase is Phase.OBSTRUCTED else [say.Obstructed()]
                self._phase = Phase.OBSTRUCTED
                return [*news, requests.Look(again=True)]
            case Kind.UNSURE:
                return self._ask(say.Question(game.player, game.player, self._verdict.candidates, 0))
            case Kind.UNCHANGED:
                return self._settle(Candidate(game.position.turned))
            case _:
                return self._settle(self._verdict.candidates[0])

    def _ask(self, question: say.Question) -> Outputs:
        self._phase, self._question = Phase.QUESTION, question
        return [question]

    def _agree(self) -> Outputs:
        assert self._question
        chosen = self._question.candidates[self._question.index]
        return self._settle(chosen, force=self._question.asked is not self._game.player)

    def _disagree(self) -> Outputs:
        question = self._question
        assert question
        if question.index + 1 < len(question.candidates):
            return self._ask(replace(question, index=question.index + 1))
        if question.asked is not self._game.player:
            self._phase = Phase.ILLEGAL
            return [self._accusation()]
        self._phase = Phase.MOVING
        return [say.NoneFitted(self._game.player)]

    def _enter(self, entry: events.Enter) -> Outputs:
        position, result = self._game.position, entry.result
        if isinstance(result, str):
            try:
                result = position.play(result, self._dice).result
            except ValueError as error:
                return [say.Refused(Reason.BAD_PLAY, str(error))]
        if entry.force and result.shared_points:
            return [say.Refused(Reason.SHARED_POINT)]
        play = next((play for play in position.allowed_plays(self._dice) if play.result == result), None)
        return self._settle(Candidate(result, play, find_violation(position, self._dice, result)), force=entry.force)

    def _settle(self, board: Candidate, *, force: bool = False) -> Outputs:
        """Act on a board that the camera or the players are sure of."""
        game = self._game
        if board.play or force:
            moves = tuple(Move(*step) for step in transfers(game.position.mover, board.result.opponent))
            return self._accept(say.LegalPlay(game.player, board.play or Play(moves, board.result), board.violation))
        if board.result == game.position.turned:
            self._phase = Phase.MOVING
            return [say.Unchanged(game.player, self._dice)]
        legal = self._verdict.candidates if self._phase in (Phase.LOOKING, Phase.OBSTRUCTED, Phase.QUESTION) else ()
        fallback = [Candidate(play.result, play) for play in game.position.allowed_plays(self._dice)[:1]]
        self._verdict = Verdict(Kind.ILLEGAL, (board, *([each for each in legal if each.play] or fallback)))
        self._phase = Phase.ILLEGAL
        return [self._accusation()]

    def _accusation(self) -> say.IllegalPlay:
        violation = self._verdict.candidates[0].violation
        assert violation
        return say.IllegalPlay(self._game.player, violation)

    def _accept(self, announcement: say.LegalPlay) -> Outputs:
        self._game = game = self._game.played(announcement.play)
        self._phase = Phase.GAME_OVER if game.is_over else Phase.BEFORE_ROLL
        won = [say.GameWon(announcement.player, game.position.points_lost)] if game.is_over else []
        return [requests.Accepted(game.board), announcement, *won]

    def _undo(self) -> Outputs:
        if not self._game.turns:
            return [say.Refused(Reason.NOTHING_TO_UNDO)]
        turn = self._game.turns[-1]
        self._game, self._phase = self._game.undone(), Phase.MOVING
        return [requests.Reverted(), say.Undone(turn.player, turn.play, turn.dice)]

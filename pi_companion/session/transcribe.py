"""Plays a video to the same `Session` that watches a live table, and notes when each turn happened."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from pi_companion.arrays import Picture
from pi_companion.board.hint import BoardHint
from pi_companion.errors import InputError
from pi_companion.match import facts
from pi_companion.match.game import Game
from pi_companion.match.terms import Manner, Terms
from pi_companion.messages import announcements as say
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.pictures import to_jpeg
from pi_companion.session.session import Session
from pi_companion.session.video_playback import VideoPlayback
from pi_companion.storage.files import write_whole
from pi_companion.storage.transcripts import FilmedGame, FilmedTurn, Scene

TERMS = Terms(length=0, manner=Manner.SILENT, hands_free=True)
MAX_PICTURES = 6


class Transcription:
    """Turns a video into games, as its session's only output. The pictures of doubtful turns go into `folder`."""

    def __init__(self, playback: VideoPlayback, hint: BoardHint, folder: Path) -> None:
        self._playback, self._folder = playback, folder
        self._session = Session(playback, clock=lambda: playback.seconds, outputs=[self], board_hint=hint)
        self._views: deque[tuple[float, Picture]] = deque(maxlen=MAX_PICTURES)
        self._turn_began = 0.0
        self._scenes: dict[tuple[int, int | None], Scene] = {}
        self._is_over = False

    def run(self, on_step: Callable[[], None]) -> tuple[FilmedGame, ...]:
        with self._session as session:
            session.start(TERMS)
            session.finish()
            for _ in self._playback.play():
                session.tick()
                session.finish()
                on_step()
            if session.status.match.in_play and not session.status.boards_wanted:
                self._is_over = True
                session.watch(last=True)
                session.finish()
            games = session.status.match.games
        if games and (len(games), None) not in self._scenes and not games[-1].result:
            self._note(len(games), None, in_doubt=True)
        if not any(game.turns for game in games):
            raise InputError("No game was found. The video must show the whole board at rest in the opening position.")
        return tuple(self._filmed(number, game) for number, game in enumerate(games, 1) if game.turns)

    def show(self, messages: list[Message], status: Status) -> None:
        picture, now = self._session.picture, self._playback.seconds
        if picture is not None and not (self._views and self._views[-1][1] is picture):
            self._views.append((now, picture))
        game, played = len(status.match.games), [each for each in messages if isinstance(each, say.LegalPlay)]
        for turn, news in enumerate(played, len(status.game.turns) - len(played) + 1):
            cut_short = self._is_over and news is played[-1] and news.doubtful and not status.game.result
            self._note(game, turn, in_doubt=bool(news.doubtful or news.fault), cut_short=cut_short)
        for message in messages:
            if isinstance(message, say.GameStopped):
                self._note(game, None, in_doubt=True)
            if isinstance(message, say.LegalPlay | say.GameReady | say.GameStopped):
                self._turn_began = now

    def _note(self, game: int, turn: int | None, *, in_doubt: bool, cut_short: bool = False) -> None:
        names = []
        for seconds, picture in self._views if in_doubt else ():
            if seconds >= self._turn_began:
                names.append(f"at-{seconds:08.2f}.jpg")
                write_whole(self._folder / names[-1], to_jpeg(picture))
        self._scenes[game, turn] = Scene(seconds=self._turn_began, pictures=tuple(names), cut_short=cut_short)

    def _filmed(self, number: int, game: Game) -> FilmedGame:
        turns = tuple(
            FilmedTurn(
                played=facts.Played(turn.player, turn.play.result.id, turn.rolls, turn.fault, turn.doubtful),
                inferred=turn.inferred,
                scene=self._scenes[number, nth],
            )
            for nth, turn in enumerate(game.turns, 1)
        )
        return FilmedGame(turns=turns, stop=self._scenes.get((number, None)))

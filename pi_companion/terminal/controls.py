"""The game in a terminal, with keys that stand in for the buttons."""

import time
from contextlib import suppress
from typing import Protocol

from rich.console import Console
from rich.live import Live
from rich.text import Text

from pi_companion.hardware.panel import Panel
from pi_companion.language import N_, _
from pi_companion.match.terms import Seat
from pi_companion.messages.events import Enter, Gesture, Press, Statement, Undo
from pi_companion.messages.status import Phase, Status
from pi_companion.rules.notation import MAX_LENGTH
from pi_companion.simulator.players import Players
from pi_companion.terminal.keyboard import typed, unbuffered_keys
from pi_companion.terminal.prompts import PROMPTS
from pi_companion.terminal.screen import Screen

FRAME_SECONDS = 0.08
LINGER_SECONDS = {Phase.ILLEGAL: 5.0, Phase.QUESTION: 3.0, Phase.OBSTRUCTED: 1.5, Phase.GAME_OVER: 8.0}
"""How long the scripted players leave things as they are, so that a person can take them in."""
USUAL_LINGER_SECONDS = 1.0
BUTTONS = {
    "a": (Seat.A, Gesture.MAIN_TAP),
    "A": (Seat.A, Gesture.MAIN_HOLD),
    "s": (Seat.A, Gesture.SIDE_TAP),
    "S": (Seat.A, Gesture.SIDE_HOLD),
    "l": (Seat.B, Gesture.MAIN_TAP),
    "L": (Seat.B, Gesture.MAIN_HOLD),
    "k": (Seat.B, Gesture.SIDE_TAP),
    "K": (Seat.B, Gesture.SIDE_HOLD),
    "n": (Seat.A, Gesture.BOTH_SIDES),
}
KEYS = N_(
    "Seat A: a main, s side. Seat B: l main, k side. Shift holds. Space: next main. "
    "n menu, u undo, e enter play, r own roll, i edit, f phrase, w the page's QR code"
)


class EventLoop(Protocol):
    """What the terminal needs of the session, whose loop it turns between keys."""

    @property
    def status(self) -> Status: ...

    @property
    def busy(self) -> bool: ...

    def post(self, item: Statement) -> None: ...

    def tick(self) -> None: ...

    def step(self, timeout: float) -> None: ...

    def finish(self) -> None: ...


class Terminal:
    """Draws the game on a terminal's whole screen, and takes its keys for presses and typed events."""

    def __init__(
        self, session: EventLoop, panel: Panel, screen: Screen, invitation: str, players: Players | None
    ) -> None:
        """On a simulated table, `players` move the checkers."""
        self._session = session
        self._panel = panel
        self._screen = screen
        self._invitation = invitation
        self._players = players
        self._autoplay = False
        self._inviting = False
        self._typing: str | None = None
        """The key that opened the prompt, while a line is being typed."""
        self._text = ""
        self._next_action = 0.0
        self._phase = session.status.phase

    def run(self, *, autoplay: bool = False, inviting: bool = False) -> None:
        """With `autoplay` the scripted players press the buttons too, until a person does.

        With `inviting` it begins with the page's QR code, until a key is pressed or a game begins.
        """
        self._inviting = inviting
        self._autoplay = autoplay
        if self._players:
            self._session.finish()
            self._players.set_up(self._session.status)
        console, drawn = Console(), None
        with unbuffered_keys(), Live(console=console, screen=True, auto_refresh=False) as live, suppress(EOFError):
            while True:
                self._session.tick()
                self._session.step(FRAME_SECONDS)
                self._act_for_players()
                if inviting and not self._session.status.boards_wanted:
                    self._inviting = inviting = False
                for key in typed():
                    self._key(key)
                board = self._players.table.board if self._players else None
                footer = self._footer()
                wanted = (self._screen.changes, board, footer, self._inviting, console.size)
                if wanted != drawn:
                    game = self._screen.render(self._session.status, board, footer, console)
                    live.update(Text(self._invitation) if self._inviting else game, refresh=True)
                    drawn = wanted

    def _footer(self) -> str:
        if self._typing:
            return _("{prompt} (Esc cancels): {text}_", prompt=_(PROMPTS[self._typing].label), text=self._text)
        keys = [_(KEYS)]
        if self._players:
            keys.append(_("m move, p stop autoplay") if self._autoplay else _("m move, p autoplay"))
        return ", ".join([*keys, _("q quit.")])

    def _act_for_players(self) -> None:
        if not self._players or self._session.busy:
            return
        table, players = self._players.table, self._players
        board, status, now = table.board, self._session.status, time.monotonic()
        if status.phase is not self._phase:
            self._phase = status.phase
            self._next_action = now + LINGER_SECONDS.get(status.phase, USUAL_LINGER_SECONDS)
        if (now >= self._next_action or status.phase not in LINGER_SECONDS) and players.move_checkers(status):
            self._next_action = now + USUAL_LINGER_SECONDS
        if table.board != board and not self._autoplay and status.phase in (Phase.MOVING, Phase.ILLEGAL):
            self._screen.note(
                _("The simulated player has moved. Tap main to have it checked, or m for another play."), "dim"
            )
        if now < self._next_action:
            return
        self._next_action = now + USUAL_LINGER_SECONDS
        # Autoplay stops at the end of a match, so that there is time to read the result.
        if not (self._autoplay and status.match.winner and not status.match.closed):
            players.set_up(status)
        match players.next_press(status) if self._autoplay else None:
            case Press(seat, gesture):
                self._panel.press(seat, gesture)
            case Enter() as entry:
                self._session.post(entry)

    def _key(self, key: str) -> None:
        if self._typing:
            self._type(key)
            return
        if key in "q\x04":
            raise EOFError
        self._inviting = key == "w" and not self._inviting
        if key == "p":
            self._autoplay = not self._autoplay
        elif key in BUTTONS or key in PROMPTS or key in " u":
            self._autoplay = False
        status = self._session.status
        if key in BUTTONS:
            self._panel.press(*BUTTONS[key])
        elif key == " ":
            self._panel.press(status.active_seat, Gesture.MAIN_TAP)
        elif key == "u":
            self._session.post(Undo(status.game.seat(status.game.player.other)))
        elif key in PROMPTS and (key != "m" or self._players):
            self._typing, self._text = key, ""

    def _type(self, key: str) -> None:
        if key in "\x7f\b":
            self._text = self._text[:-1]
        elif key.isprintable():
            self._text = (self._text + key)[:MAX_LENGTH]
        elif key in "\r\n\x1b":
            prompt, self._typing = self._typing, None
            try:
                if prompt and key != "\x1b":
                    self._submit(prompt)
            except ValueError as error:
                self._screen.note(str(error))

    def _submit(self, prompt: str) -> None:
        status = self._session.status
        event = PROMPTS[prompt].parse(self._text, status)
        if self._players and isinstance(event, Enter):
            if not (status.game.dice or (status.match.in_play and status.match.terms.own_dice)):
                raise ValueError(_("Roll first."))
            self._players.give_way(status.game.position.play(self._text, status.game.dice).result, status)
        if prompt == "m":
            self._screen.note(_("The checkers are moved. Press the main button to have the play checked."))
        else:
            self._session.post(event)

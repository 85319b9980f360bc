"""The table in a terminal, with keys that stand in for the buttons."""

import sys
import time
from contextlib import suppress

from rich.console import Console
from rich.live import Live

from pi_companion.app import App
from pi_companion.cli.keyboard import typed, unbuffered_keys
from pi_companion.cli.screen import Screen
from pi_companion.hardware.panel import Panel
from pi_companion.referee.buttons import Phase
from pi_companion.referee.events import Enter, Gesture, Press, Seat, Undo
from pi_companion.rules.notation import MAX_LENGTH
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable

FRAME_SECONDS = 0.05
AUTOPLAY_SECONDS = {Phase.ILLEGAL: 4.0, Phase.QUESTION: 3.0}
USUAL_AUTOPLAY_SECONDS = 1.0
BUTTONS = {
    "a": (Seat.A, Gesture.MAIN_TAP),
    "A": (Seat.A, Gesture.MAIN_HOLD),
    "s": (Seat.A, Gesture.SIDE_TAP),
    "S": (Seat.A, Gesture.SIDE_HOLD),
    "l": (Seat.B, Gesture.MAIN_TAP),
    "L": (Seat.B, Gesture.MAIN_HOLD),
    "k": (Seat.B, Gesture.SIDE_TAP),
    "K": (Seat.B, Gesture.SIDE_HOLD),
}
KEYS = "Seat A: a main, s side. Seat B: l main, k side. Shift holds. Space: next main. u undo, e enter a play"


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class Terminal:
    def __init__(self, app: App, panel: Panel, screen: Screen) -> None:
        self._app, self._panel, self._screen = app, panel, screen
        self._typing: str | None = None
        """The key that opened the prompt, while a play is being typed."""
        self._text = ""
        self._simulation: tuple[SimulatedTable, Players] | None = None
        self._autoplay = False
        self._next_action = 0.0
        self._seen = app.status

    def simulate(self, table: SimulatedTable, players: Players, *, autoplay: bool) -> None:
        """Scripted hands move the checkers. With `autoplay` they press the buttons too, until a person does."""
        self._simulation, self._autoplay = (table, players), autoplay

    def run(self) -> None:
        console = Console()
        with unbuffered_keys(), Live(console=console, screen=True, auto_refresh=False) as live, suppress(EOFError):
            while True:
                self._app.tick()
                self._app.step(FRAME_SECONDS)
                self._act_for_players()
                for key in typed():
                    self._key(key)
                board = self._simulation[0].board if self._simulation else None
                live.update(self._screen.render(self._app.status, board, self._footer(), console), refresh=True)

    def _footer(self) -> str:
        if self._typing:
            what = "The play that was made" if self._typing == "e" else "Move the checkers, legally or not"
            return f"{what}, such as 13/7 8/7 (Esc cancels): {self._text}_"
        simulated = (
            f", m move the checkers, p {'pause' if self._autoplay else 'play by itself'}" if self._simulation else ""
        )
        return f"{KEYS}{simulated}, q quit."

    def _act_for_players(self) -> None:
        if not self._simulation or self._app.busy:
            return
        _, players = self._simulation
        status, now = self._app.status, time.monotonic()
        if status != self._seen:
            self._seen, self._next_action = status, now + AUTOPLAY_SECONDS.get(status.phase, USUAL_AUTOPLAY_SECONDS)
        # A flagged play or a resting hand stays a while, to be seen.
        if now >= self._next_action or status.phase not in (Phase.ILLEGAL, Phase.OBSTRUCTED):
            if players.move_checkers():
                self._next_action = now + USUAL_AUTOPLAY_SECONDS
            if status.phase is Phase.SETTING_UP:
                players.set_up_again()
        if self._autoplay and now >= self._next_action:
            self._next_action = now + USUAL_AUTOPLAY_SECONDS
            match players.next_press(status):
                case Press(seat, gesture):
                    self._panel.press(seat, gesture)
                case Enter() as entry:
                    self._app.post(entry)

    def _key(self, key: str) -> None:
        if self._typing:
            self._type(key)
            return
        if key in "q\x04":
            raise EOFError
        self._autoplay = not self._autoplay if key == "p" else self._autoplay and key not in (*BUTTONS, *" uem")
        status = self._app.status
        if key in BUTTONS:
            self._panel.press(*BUTTONS[key])
        elif key == " ":
            self._panel.press(status.seat(status.active) or Seat.A, Gesture.MAIN_TAP)
        elif key == "u":
            self._app.post(Undo())
        elif key == "e" or (key == "m" and self._simulation):
            if status.game.dice:
                self._typing, self._text = key, ""
            else:
                self._screen.note("Roll first.")

    def _type(self, key: str) -> None:
        if key in "\x7f\b":
            self._text = self._text[:-1]
        elif key.isprintable():
            self._text = (self._text + key)[:MAX_LENGTH]
        elif key in "\r\n\x1b":
            purpose, self._typing = self._typing, None
            if key != "\x1b":
                self._submit(by_hand=purpose == "e")

    def _submit(self, *, by_hand: bool) -> None:
        status = self._app.status
        if self._simulation and status.game.dice:
            _, players = self._simulation
            try:
                result = status.game.position.play(self._text, status.game.dice).result
            except ValueError as error:
                self._screen.note(str(error))
                return
            players.move_checkers()
            players.make(result, status)
        if by_hand:
            self._app.post(Enter(self._text))
        else:
            self._screen.note("The checkers are moved. Press the main button to have the play checked.")

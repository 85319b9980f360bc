"""Draws the table in a terminal: board, dice, lights and the latest sentences."""

from collections import deque

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from pi_companion import wording
from pi_companion.cli.diagram import MARKS, diagram
from pi_companion.hardware.panel import LIGHTS, Panel
from pi_companion.layout import BAR_PLACE
from pi_companion.messages import Message
from pi_companion.notices import BoardFound
from pi_companion.orientation import Orientation
from pi_companion.reading import Side
from pi_companion.referee.announcements import IllegalPlay, Question
from pi_companion.referee.buttons import Phase
from pi_companion.referee.referee import Status
from pi_companion.referee.terms import Seat
from pi_companion.rules import OFF, Position
from pi_companion.wording.phrases import counted

LOG_LINES = 5
FACES = {
    1: "     |  o  |     ",
    2: "o    |     |    o",
    3: "o    |  o  |    o",
    4: "o   o|     |o   o",
    5: "o   o|  o  |o   o",
    6: "o   o|o   o|o   o",
}
LIGHT_STYLES = {"green": "bright_green", "amber": "yellow", "red": "bright_red"}
PROMPTS = {
    Phase.SETTING_UP: "Waiting for the board",
    Phase.SEATING: "Light: press main",
    Phase.THROWING: "Rolling",
    Phase.BEFORE_ROLL: "{who} to roll",
    Phase.MOVING: "{who} to move",
    Phase.LOOKING: "Looking at the board",
    Phase.OBSTRUCTED: "Waiting for a clear view",
    Phase.QUESTION: "{who} to answer",
    Phase.ILLEGAL: "{who} to correct the play",
    Phase.GAME_OVER: "{winner} wins {won}",
    Phase.CHECKING: "Checking the board",
    Phase.NEW_GAME_OFFERED: "Hold main for a new game",
    Phase.OPENING: "Throw, play, then press main",
    Phase.DOUBLED: "{who} to take or pass",
    Phase.RESIGNING: "{who} to accept or refuse",
    Phase.CONSENT: "{who} to agree or refuse",
    Phase.MENU: "Menu",
    Phase.PAUSED: "Paused",
}


class PlainLog:
    """An outlet for a pipe or a service's log: one sentence a line."""

    def __init__(self, console: Console) -> None:
        self._console = console

    def show(self, messages: list[Message], status: Status) -> None:
        for message in messages:
            self._console.out(wording.sentence(message), highlight=False)


class Screen:
    """An outlet that only remembers. `render` draws it."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._orientation = Orientation()
        self._log: deque[Text] = deque(maxlen=LOG_LINES)
        self._question: Question | None = None

    def show(self, messages: list[Message], status: Status) -> None:
        for message in messages:
            if isinstance(message, BoardFound):
                self._orientation = message.orientation
            if isinstance(message, Question):
                self._question = message
            self.note(
                wording.sentence(message), {IllegalPlay: "bold red", Question: "bold yellow"}.get(type(message), "")
            )

    def note(self, sentence: str, style: str = "") -> None:
        self._log.append(Text(sentence, style))

    def render(self, status: Status, board: Position | None, footer: str, console: Console) -> RenderableType:
        """`board` is the real one, if known. Otherwise the record is drawn, or the board that is asked about."""
        game, title = status.game, "On the table" if board else "As recorded"
        if self._question and status.phase is Phase.QUESTION and not board:
            result = self._question.candidates[self._question.index].result
            board, title = result.turned if game.player is Side.LIGHT else result, "Is this the board?"
        board = board or (status.boards_wanted[0] if status.phase is Phase.SETTING_UP else game.board)
        own_places = self._orientation.places()[game.player is Side.DARK]
        labels = [own_places.index(place) + 1 for place in range(BAR_PLACE)]
        columns = Table.grid(padding=(0, 1))
        columns.add_row(diagram(self._orientation.counts(board).tolist(), labels), self._side_panel(status, board))
        heading = Text.assemble(("pi-companion", "bold"), (f"  {title}, numbered from {game.player}'s side", "dim"))
        keys = Text(footer, "cyan").wrap(console, console.width)
        lines = [line for sentence in self._log for line in sentence.wrap(console, console.width)]
        room = max(2, console.height - 15 - len(keys))
        return Group(heading, columns, *lines[-room:], *[Text()] * (min(room, LOG_LINES + 1) - len(lines)), *keys)

    def _side_panel(self, status: Status, board: Position) -> Text:
        game, terms = status.game, status.match.terms
        who = f"{status.active.title()} ({status.active_seat.name})"
        winner = game.result and f"{game.result.winner.title()} ({game.seat(game.result.winner).name})"
        won = (
            "the match"
            if status.match.winner and terms.length
            else counted(status.match.points(-1), "point")
            if winner
            else ""
        )
        lines = [Text(PROMPTS[status.phase].format(who=who, winner=winner, won=won), "bold")]
        if (dice := game.dice) and not winner:
            rows = zip(*(FACES[die].split("|") for die in sorted(dice, reverse=True)), strict=True)
            frame = "+-------+ +-------+"
            lines += map(Text, [frame, *(f"| {left} | | {right} |" for left, right in rows), frame])
        else:
            lines += [Text()] * 5
        lamps = Text()
        for name in LIGHTS:
            lit = self._panel.is_lit(name)
            lamps.append(f"{'(*)' if lit else '( )':^6}", f"bold {LIGHT_STYLES.get(name, '')}" if lit else "dim")
        lines += [lamps, Text("".join(f"{name.removeprefix('turn_').upper():^6}" for name in LIGHTS), "dim")]
        if status.match.closed or not status.match.games:
            return Text("\n").join(lines)

        lines.append(
            Text({None: "Single game", 0: "Money session"}.get(terms.length, f"Match to {terms.length}"), "dim")
        )
        for side, (mark, style), counts in zip(Side, MARKS, (board.mover, board.opponent), strict=True):
            seat = game.seat(side)
            name = seat.name if terms.names[seat.number] == seat.name else f"{seat.name} {terms.names[seat.number][:8]}"
            minutes, seconds = divmod(status.clocks.reserves_ms[seat.number] // 1000, 60)
            clock = f" {minutes}:{seconds:02}" * terms.clock
            score = status.match.scores()[-1][seat.number]
            lines.append(Text.assemble((mark, style), f" {side:5} {name}: {score}, {counts[OFF]} off{clock}"))
        if terms.has_cube:
            owner = "centred" if game.cube.owner is None else f"{list(Seat)[game.cube.owner].name}'s"
            lines.append(
                Text(
                    "Crawford game"
                    if game.crawford
                    else f"Cube {game.cube.value} ({counted(game.cube.pips, 'pip')}), {owner}"
                )
            )
        if terms.clock and not winner:
            lines.append(Text(f"Delay {status.clocks.delay_ms // 1000} s"))
        return Text("\n").join(lines)

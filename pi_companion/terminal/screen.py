"""Draws the game in a terminal: board, dice, lights and the latest sentences."""

from collections import deque

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from pi_companion.board.layout import BAR_PLACE
from pi_companion.board.orientation import Orientation
from pi_companion.hardware.panel import LIGHTS, Panel
from pi_companion.hardware.signals import Rhythm
from pi_companion.language import _, wording
from pi_companion.language.phrases import colour
from pi_companion.language.phrasing import WRITTEN, Phrasing
from pi_companion.language.states import headline, kind_of_match
from pi_companion.match.terms import Level, Seat
from pi_companion.messages.announcements import IllegalPlay, Question
from pi_companion.messages.notices import BoardFound
from pi_companion.messages.output import Message
from pi_companion.messages.status import Phase, Status
from pi_companion.rules import OFF, Position
from pi_companion.rules.sides import Side, seen_by_light
from pi_companion.terminal.diagram import MARKS, diagram

LOG_LINES = 5
FACES = {
    1: "     |  o  |     ",
    2: "o    |     |    o",
    3: "o    |  o  |    o",
    4: "o   o|     |o   o",
    5: "o   o|  o  |o   o",
    6: "o   o|o   o|o   o",
}
LAMPS = {None: ("( )", "dim"), Rhythm.STEADY: ("(*)", "bold")}
BLINKING_LAMP = ("(~)", "bold blink")
LIGHT_STYLES = {"green": "bright_green", "amber": "yellow", "red": "bright_red"}


class Screen:
    """An output that keeps what the terminal should show. `render` draws it."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._orientation = Orientation()
        self._log: deque[Text] = deque(maxlen=LOG_LINES)
        self._question: Question | None = None
        self.changes = 0
        """It counts each change, so that the caller knows when to draw again."""

    def show(self, messages: list[Message], status: Status) -> None:
        self.changes += 1
        for message in messages:
            if isinstance(message, BoardFound):
                self._orientation = message.orientation
            if isinstance(message, Question):
                self._question = message
            if sentence := wording.sentence(message, WRITTEN.in_game(status.game, status.match.terms)):
                self.note(sentence, {IllegalPlay: "bold red", Question: "bold yellow"}.get(type(message), ""))

    def note(self, sentence: str, style: str = "") -> None:
        self.changes += 1
        self._log.append(Text(sentence, style))

    def render(self, status: Status, board: Position | None, footer: str, console: Console) -> RenderableType:
        """`board` is the real one, if known. Otherwise the record is drawn, or the board that is asked about."""
        game = status.game
        title = _("On the table") if board else _("As recorded")
        if self._question and status.phase is Phase.QUESTION and not board:
            result = self._question.candidates[self._question.index].result
            board = seen_by_light(result, game.player.other)
            title = _("Is this the board?")
        board = board or (status.boards_wanted[0] if status.phase is Phase.SETTING_UP else game.board)
        light_places, dark_places = self._orientation.places()
        own_places = light_places if game.player is Side.LIGHT else dark_places
        labels = [own_places.index(place) + 1 for place in range(BAR_PLACE)]
        columns = Table.grid(padding=(0, 1))
        columns.add_row(diagram(self._orientation.counts(board).tolist(), labels), self._side_panel(status, board))
        title = _("{title}, numbered from {name}'s side", title=title, name=colour(game.player))
        heading = Text.assemble(("pi-companion", "bold"), (f"  {title}", "dim"))
        keys = Text(footer, "cyan").wrap(console, console.width)
        lines = [line for sentence in self._log for line in sentence.wrap(console, console.width)]
        room = max(2, console.height - 15 - len(keys))
        padding = [Text()] * (min(room, LOG_LINES + 1) - len(lines))
        return Group(heading, columns, *lines[-room:], *padding, *keys)

    def _side_panel(self, status: Status, board: Position) -> Text:
        game, terms = status.game, status.match.terms
        winner = game.result
        seated = status.match.games and not status.match.closed
        light, dark = (f"{colour(side)} ({game.seat(side).name})" for side in Side)
        lines = [Text(headline(status, Phrasing(names=(light, dark))), "bold")]
        if (dice := game.dice) and not winner:
            rows = zip(*(FACES[die].split("|") for die in sorted(dice, reverse=True)), strict=True)
            frame = "+-------+ +-------+"
            lines += map(Text, [frame, *(f"| {left} | | {right} |" for left, right in rows), frame])
        else:
            lines += [Text()] * 5
        lamps = Text()
        for name in LIGHTS:
            rhythm = self._panel.rhythms.get(name)
            lamp, style = LAMPS.get(rhythm, BLINKING_LAMP)
            lamps.append(f"{lamp:^6}", f"{style} {LIGHT_STYLES.get(name, '') if rhythm else ''}")
        lines += [lamps, Text("".join(f"{name.removeprefix('turn_').upper():^6}" for name in LIGHTS), "dim")]
        if not seated:
            return Text("\n").join(lines)

        lines.append(Text(kind_of_match(terms), "dim"))
        for side, (mark, style), counts in zip(Side, MARKS, (board.mover, board.opponent), strict=True):
            seat = game.seat(side)
            name = seat.name if terms.names[seat.number] == seat.name else f"{seat.name} {terms.names[seat.number][:8]}"
            if terms.level(seat) is not Level.OFF:
                name += "*"
            minutes, seconds = divmod(status.clocks.reserves_ms[seat.number] // 1000, 60)
            clock = f" {minutes}:{seconds:02}" if terms.clock else ""
            score = status.match.scores()[-1][seat.number]
            off = _("{count} off", count=counts[OFF])
            lines.append(Text.assemble((mark, style), f" {colour(side):5} {name}: {score}, {off}{clock}"))
        if any(terms.level(seat) is not Level.OFF for seat in Seat):
            lines.append(Text(f"* {_('coached')}", "dim"))
        if terms.has_cube:
            owner = _("centred") if game.cube.owner is None else list(Seat)[game.cube.owner].name
            cube = _("Cube {value} (die at {pips}), {owner}", value=game.cube.value, pips=game.cube.pips, owner=owner)
            lines.append(Text(_("Crawford game") if game.crawford else cube))
        if terms.clock and not winner:
            lines.append(Text(_("Delay {seconds} s", seconds=status.clocks.delay_ms // 1000)))
        return Text("\n").join(lines)

"""One A4 page on the buttons and the lights."""

from collections.abc import Iterator
from itertools import accumulate

from docs.drawings.svg import GREY, INK, LAMPS, document, tag, text
from pi_companion.hardware import signals
from pi_companion.messages.announcements import MenuItem

WIDTH, HEIGHT, LEFT, ROW = 794, 1123, 50, 23
COLUMNS = (LEFT, 270, 385, 510, 635)
RHYTHM_SECONDS, PIXELS_A_SECOND = 3.5, 36
BUTTONS = (
    ("When", "Main, tap", "Main, hold", "Side, tap", "Side, hold"),
    ("The board is set up", "I play light", "", "score", "undo"),
    ("Before my roll", "roll", "", "score", "double"),
    ("Before their roll", "", "", "score", "undo"),
    ("I am moving", "done", "", "the roll again", "undo"),
    ("I am done; the camera is dead", "", "offer each play", "the roll again", "undo"),
    ("I am asked about the board", "yes", "", "no", "undo"),
    ("My play is illegal", "look again", "", "why", "undo"),
    ("Their play is illegal", "", "overrule", "why", ""),
    ("I am doubled, or they resign", "", "take, accept", "repeat", "pass, refuse"),
    ("They wish to undo or to leave", "", "agree", "refuse", ""),
    ("The camera sees no board", "", "go on by hand", "", ""),
    ("The game is over", "", "go on by hand", "score", "undo"),
    ("The menu is open", "leave", "choose", "next item", ""),
    ("Paused", "go on", "", "score", ""),
)
LIGHTS = (
    (signals.NOT_SET_UP, "Set up the opening position, or the one where you left off."),
    (signals.READY, "Ready. Whoever plays light taps main."),
    (signals.LEGAL, "The play is recorded."),
    (signals.ILLEGAL, "Illegal play. Correct it, and tap main."),
    (signals.QUESTION, "A question."),
    (signals.OBSTRUCTED, "Take hands and cups away. It looks again by itself."),
    (signals.STILL_TO_PLAY, "The play is still to be made. Straighten the checkers."),
    (signals.NO_LEGAL_PLAY, "No legal play. Tap main to pass."),
    (signals.TAKEN_BACK, "Taken back. Put the checkers back."),
    (signals.OFFER, "An offer waits for an answer."),
    (signals.GAME_WON, "The game is won. Set up the next."),
    (signals.MENU, "The menu, or a pause."),
    (signals.PAIRING, "A phone may pair now."),
    (signals.TROUBLE, "Trouble with the camera, a button, the settings file or the journal."),
    (signals.SHUTTING_DOWN, "Shutting down. Unplug 20 seconds after the lights go out."),
)


def card() -> str:
    items = [f"{number} {item}" for number, item in enumerate(MenuItem, 1)]
    rows = [
        _heading("Backgammon with pi-companion", size=24),
        _line("Plug it in, set up the board, and follow the lights. An unfinished match goes on where it stopped."),
        _heading("Buttons"),
        *(_cells(row, is_head=row is BUTTONS[0]) for row in BUTTONS),
        _line("A hold is one second. If you are coached, tap side for a hint when you have something to decide."),
        _line("For the menu, hold your side button and your opponent's together. Amber blinks the item's number:"),
        *(_line("  ·  ".join(items[first : first + 4])) for first in range(0, len(items), 4)),
        _heading("Lights"),
        _line("The roll: count the blinks of green, then of amber. It comes twice, and again when you tap side."),
        _line("Your own light is steady while you move, and blinks when it waits for you."),
        _line("The cube light blinks during a double, and is steady once the cube is turned."),
        *("".join(_signal(signal, meaning)) for signal, meaning in LIGHTS),
    ]
    headings = accumulate("font-size" in row for row in rows)
    tops = (50 + ROW * (number + gaps) for number, gaps in enumerate(headings))
    placed = (tag("g", row, transform=f"translate(0 {top})") for row, top in zip(rows, tops, strict=True))
    return document(WIDTH, HEIGHT, placed)


def _heading(words: str, size: int = 18) -> str:
    return text(LEFT, -4, words, font_size=size, font_weight="bold")


def _line(words: str) -> str:
    return text(LEFT, 0, words)


def _cells(row: tuple[str, ...], *, is_head: bool) -> str:
    weight = "bold" if is_head else "normal"
    cells = (text(x, 0, cell, font_weight=weight) for x, cell in zip(COLUMNS, row, strict=True) if cell)
    return "".join(cells) + tag("path", d=f"M{LEFT} 7H{WIDTH - LEFT}", stroke=GREY, stroke_width=0.5)


def _signal(signal: signals.Signal, meaning: str) -> Iterator[str]:
    for number, (name, colour) in enumerate(LAMPS.items()):
        fill = colour if name in signal.lights else "none"
        yield tag("circle", cx=LEFT + 8 + 22 * number, cy=-4, r=8, fill=fill, stroke=GREY)
    dashes = " ".join(f"{seconds * PIXELS_A_SECOND:g}" for seconds in signal.rhythm.value)
    line = f"M{LEFT + 75} -4h{RHYTHM_SECONDS * PIXELS_A_SECOND:g}"
    yield tag("path", d=line, stroke=INK, stroke_width=8, stroke_dasharray=dashes)
    yield text(COLUMNS[1], 0, meaning)

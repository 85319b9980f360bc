"""One A4 page on the buttons and the lights, in the table's language."""

import textwrap
from collections.abc import Iterator, Sequence

from pi_companion.appliance.svg import GREY, INK, LAMPS, document, tag, text
from pi_companion.hardware import signals
from pi_companion.language import _, pgettext
from pi_companion.language.matches import MENU_ITEMS
from pi_companion.messages.announcements import MenuItem

WIDTH, HEIGHT, LEFT, TOP = 794, 1123, 44, 46
LINE, ROW_GAP = 15, 6
PIXELS_A_LETTER = 7.0
"""SVG does not wrap text, so lines are broken by this rather wide guess."""
SECOND_COLUMN = 265
RHYTHM_SECONDS, PIXELS_A_SECOND = 3.5, 36

Row = tuple[str, int]
"""A drawing whose first line of text stands at height 0, and the height that it takes."""


def card(*, one_button: bool = False) -> str:
    items = "  ·  ".join(f"{number}\u00a0{_(MENU_ITEMS[item])}" for number, item in enumerate(MenuItem, 1))
    buttons = _shared_button() if one_button else _four_buttons()
    if one_button:
        advice = _("Hold: one second. Long hold: three. The menu: six. It clicks at each. If coached, hold for a hint.")
    else:
        advice = _(
            "A hold is one second. If you are coached, tap side for a hint. For the menu, hold both side buttons."
        )
    rows = [
        _heading(_("Backgammon with pi-companion"), size=24),
        _line(_("Plug it in, set up the board, and follow the lights. An unfinished match goes on where it stopped.")),
        *(_cells(row, is_head=row is buttons[0]) for row in buttons),
        _line(advice),
        _line(f"{_('In the menu, amber blinks the number:')} {items}"),
        _heading(pgettext("card", "Lights")),
        _line(_("The roll: count the blinks of green, then of amber. It comes twice.")),
        _line(_("Your own light is steady while you move, and blinks when it waits for you.")),
        _line(_("The cube light blinks during a double, and is steady once the cube is turned.")),
        *(("".join(_signal(signal, meaning)), LINE + ROW_GAP) for signal, meaning in lights()),
    ]
    placed, top = [], TOP
    for drawing, height in rows:
        placed.append(tag("g", drawing, transform=f"translate(0 {top})"))
        top += height
    return document(WIDTH, max(HEIGHT, top + LINE), placed)


def lights() -> list[tuple[signals.Signal, str]]:
    return [
        (signals.NOT_SET_UP, _("Set up the opening position, or the one where you left off.")),
        (signals.READY, _("Ready. Say who plays light.")),
        (signals.LEGAL, _("The play is recorded.")),
        (signals.ILLEGAL, _("Illegal play. Correct it, and tap again.")),
        (signals.QUESTION, _("A question.")),
        (signals.OBSTRUCTED, _("Take hands and cups away. It looks again by itself.")),
        (signals.STILL_TO_PLAY, _("The play is still to be made. Straighten the checkers.")),
        (signals.NO_LEGAL_PLAY, _("No legal play. Tap to pass.")),
        (signals.TAKEN_BACK, _("Taken back. Put the checkers back.")),
        (signals.OFFER, _("An offer waits for an answer.")),
        (signals.GAME_WON, _("The game is won. Set up the next.")),
        (signals.MENU, _("The menu, or a pause.")),
        (signals.PAIRING, _("A phone may pair now.")),
        (signals.TROUBLE, _("Trouble with the camera, a button, the settings file or the journal.")),
        (signals.SHUTTING_DOWN, _("Shutting down. Unplug 20 seconds after the lights go out.")),
    ]


def _four_buttons() -> list[tuple[str, ...]]:
    score, undo, by_hand = pgettext("card", "score"), pgettext("card", "undo"), _("go on by hand")
    roll_again, why = _("the roll again"), pgettext("card", "why")
    return [
        (pgettext("card", "When"), _("Main, tap"), _("Main, hold"), _("Side, tap"), _("Side, hold")),
        (_("The board is set up"), _("I play light"), "", score, undo),
        (_("Before my roll"), pgettext("card", "roll"), "", score, pgettext("card", "double")),
        (_("Before their roll"), "", "", score, undo),
        (_("I am moving"), pgettext("card", "done"), "", roll_again, undo),
        (_("I am done, and the camera is dead"), "", _("offer each play"), roll_again, undo),
        (_("I am asked about the board"), pgettext("card", "yes"), "", pgettext("card", "no"), undo),
        (_("My play is illegal"), _("look again"), "", why, undo),
        (_("Their play is illegal"), "", _("the camera is wrong"), why, ""),
        (_("I am doubled, or they resign"), "", _("take, accept"), pgettext("card", "repeat"), _("pass, refuse")),
        (_("They wish to undo or to leave"), "", pgettext("card", "yes"), pgettext("card", "no"), ""),
        (_("The camera sees no board"), "", by_hand, "", ""),
        (_("The game is over"), "", by_hand, score, undo),
        (_("The menu is open"), pgettext("card", "leave"), pgettext("card", "choose"), _("next item"), ""),
        (_("The game is paused"), _("go on"), "", score, ""),
    ]


def _shared_button() -> list[tuple[str, ...]]:
    score, undo, menu = pgettext("card", "score"), pgettext("card", "undo"), pgettext("card", "menu")
    yes, no, by_hand = pgettext("card", "yes"), pgettext("card", "no"), _("go on by hand")
    return [
        (pgettext("card", "When"), pgettext("card", "Tap"), pgettext("card", "Hold"), _("Long hold")),
        (_("The board is set up"), _("the first player is light"), _("the second is light"), menu),
        (_("Before my roll"), pgettext("card", "roll"), pgettext("card", "double"), undo),
        (_("I am moving"), pgettext("card", "done"), menu, undo),
        (_("I am done, and the camera is dead"), pgettext("card", "repeat"), _("offer each play"), undo),
        (_("I am asked about the board"), yes, no, undo),
        (_("My play is illegal"), _("look again"), _("the camera is wrong"), undo),
        (_("I am doubled, or they resign"), _("take, accept"), _("pass, refuse"), ""),
        (_("They wish to undo or to leave"), yes, no, ""),
        (_("The camera sees no board"), score, by_hand, menu),
        (_("The game is over"), score, by_hand, undo),
        (_("The menu is open"), _("next item"), pgettext("card", "choose"), pgettext("card", "leave")),
        (_("The game is paused"), _("go on"), "", menu),
    ]


def _heading(words: str, size: int = 18) -> Row:
    return text(LEFT, 8, words, font_size=size, font_weight="bold"), size + LINE


def _wrapped(words: str, left: float, width: float, weight: str = "normal") -> Row:
    lines = textwrap.wrap(words, int(width / PIXELS_A_LETTER), break_long_words=False)
    drawn = (text(round(left), LINE * number, line, font_weight=weight) for number, line in enumerate(lines))
    return "".join(drawn), LINE * len(lines) + ROW_GAP


def _line(words: str) -> Row:
    return _wrapped(words, LEFT, WIDTH - 2 * LEFT)


def _cells(row: Sequence[str], *, is_head: bool) -> Row:
    width, weight = (WIDTH - LEFT - SECOND_COLUMN) / (len(row) - 1), "bold" if is_head else "normal"
    cells = [_wrapped(row[0], LEFT, SECOND_COLUMN - LEFT, weight)]
    cells += [_wrapped(cell, SECOND_COLUMN + width * number, width, weight) for number, cell in enumerate(row[1:])]
    height = max(height for _drawing, height in cells)
    rule = tag("path", d=f"M{LEFT} {height - LINE}H{WIDTH - LEFT}", stroke=GREY, stroke_width=0.5)
    return "".join(drawing for drawing, _height in cells) + rule, height


def _signal(signal: signals.Signal, meaning: str) -> Iterator[str]:
    for number, (name, colour) in enumerate(LAMPS.items()):
        fill = colour if name in signal.lights else "none"
        yield tag("circle", cx=LEFT + 8 + 22 * number, cy=-4, r=8, fill=fill, stroke=GREY)
    dashes = " ".join(f"{seconds * PIXELS_A_SECOND:g}" for seconds in signal.rhythm.value)
    line = f"M{LEFT + 75} -4h{RHYTHM_SECONDS * PIXELS_A_SECOND:g}"
    yield tag("path", d=line, stroke=INK, stroke_width=8, stroke_dasharray=dashes)
    yield text(SECOND_COLUMN, 0, meaning)

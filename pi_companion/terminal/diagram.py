"""A board in text, lying as the camera sees it."""

from collections.abc import Sequence

from rich.text import Text

from pi_companion.board.layout import BAR_PLACE, COLUMNS, FULL_ROW

MARKS = (("O", "bold bright_yellow"), ("X", "bold bright_blue"))
"""Light's and dark's. They differ in shape, so colour is only a help."""


def diagram(counts: Sequence[Sequence[int]], labels: Sequence[object]) -> Text:
    """`counts` has light's and dark's checkers for each place, and `labels` a name for each point."""

    def cell(place: int, depth: int) -> Text:
        light, dark = counts[place]
        if depth >= light + dark:
            return Text(" . " if depth == 0 else "   ", "dim")
        if light and dark:
            side = int(depth > 0)
            return Text(f"{counts[place][side]}{MARKS[side][0]}".center(3) if depth < 2 else "   ", MARKS[side][1])
        mark, style = MARKS[bool(dark)]
        return Text(f"{light + dark:^3}" if depth == FULL_ROW - 1 and light + dark > FULL_ROW else f" {mark} ", style)

    def row(first: int, depth: int) -> Text:
        cells = [cell(first + column, depth) for column in range(COLUMNS)]
        return Text.assemble("|", *cells[:6], "|   |", *cells[6:], "|")

    def edge(first: int) -> Text:
        names = [f"{label:^3}".replace(" ", "-") for label in labels[first : first + COLUMNS]]
        return Text(f"+{''.join(names[:6])}+---+{''.join(names[6:])}+", "dim")

    on_bar = [
        Text(f"{count}{mark}", style) for count, (mark, style) in zip(counts[BAR_PLACE], MARKS, strict=True) if count
    ]
    bar = Text(" ").join(on_bar) if on_bar else Text("bar", "dim")
    bar.align("center", 41)
    top, bottom = ([row(first, depth) for depth in range(FULL_ROW)] for first in (0, COLUMNS))
    return Text("\n").join([edge(0), *top, Text.assemble("|", bar, "|"), *reversed(bottom), edge(COLUMNS)])

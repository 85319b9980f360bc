"""Pictures for the 128x64 display: the score above, the clocks below, and dice, words or a QR code between."""

import textwrap
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO

import segno
from PIL import Image, ImageDraw, ImageFont

from pi_companion.match.terms import Level, Seat
from pi_companion.messages.status import Phase, Status
from pi_companion.referee.phases import ON_THE_CLOCK
from pi_companion.rules.moves import Dice

WIDTH, HEIGHT = 128, 64
LETTER_WIDTH, LINE_HEIGHT = 6, 10
BODY_TOP, BODY_LINES, FOOT_TOP = 12, 4, 53
SCORE_LETTERS = 8
LARGE_DIE, SMALL_DIE = 37, 10
QR_MODULE = 2
LIT, DARK = 255, 0
COACHED = "*"
PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""Places on a grid of three by three."""
NOBODY_TO_ACT = (Phase.SETTING_UP, Phase.CHECKING, Phase.SEATING, Phase.OPENING, Phase.GAME_OVER)


@cache
def font() -> ImageFont.FreeTypeFont:
    """X11's public-domain 6x10. Pillow's own fonts lack Hungarian letters."""
    file = files(__package__) / "fonts" / "6x10.pcf.gz"
    return ImageFont.truetype(BytesIO(file.read_bytes()), LINE_HEIGHT, layout_engine=ImageFont.Layout.BASIC)


def pages(text: str) -> list[list[str]]:
    lines = textwrap.wrap(text, WIDTH // LETTER_WIDTH, break_on_hyphens=False)
    return [lines[first : first + BODY_LINES] for first in range(0, len(lines), BODY_LINES)]


def blank() -> Image.Image:
    return Image.new("1", (WIDTH, HEIGHT))


def game(status: Status, lines: Sequence[str]) -> Image.Image:
    """Draws the score, cube, clocks and dice around the lines. The dice are large when there are no lines."""
    image = blank()
    draw = ImageDraw.Draw(image)
    for seat in Seat:
        _player(draw, status, seat)
    if status.terms.has_cube:
        _cube(draw, status)
    _write(draw, 1, BODY_TOP, lines)
    if status.game.dice and not status.game.result:
        top, size = (FOOT_TOP + 1, SMALL_DIE) if lines else (BODY_TOP + 2, LARGE_DIE)
        _dice(draw, status.game.dice, top, size)
    return image


def words(text: str) -> Image.Image:
    image = blank()
    _write(ImageDraw.Draw(image), 1, 2, textwrap.wrap(text, WIDTH // LETTER_WIDTH))
    return image


def pairing(address: str, link: str) -> Image.Image:
    """While pairing is open the bare address will do, so it stands in for a link that is too long to scan."""
    image = blank()
    draw = ImageDraw.Draw(image)
    code = segno.make_qr(link, error="L")
    if len(code.matrix) * QR_MODULE > HEIGHT - 2 * QR_MODULE:
        code = segno.make_qr(address, error="L")
    module = max(1, (HEIGHT - 2 * QR_MODULE) // len(code.matrix))
    margin = (HEIGHT - module * len(code.matrix)) // 2
    draw.rectangle((0, 0, HEIGHT - 1, HEIGHT - 1), fill=LIT)
    for row, modules in enumerate(code.matrix):
        for column, is_dark in enumerate(modules):
            x, y = margin + column * module, margin + row * module
            draw.rectangle((x, y, x + module - 1, y + module - 1), fill=DARK if is_dark else LIT)
    name = address.removeprefix("http://").rstrip("/")
    _write(draw, HEIGHT + 3, BODY_TOP, textwrap.wrap(name, (WIDTH - HEIGHT) // LETTER_WIDTH))
    return image


def _write(draw: ImageDraw.ImageDraw, x: int, y: int, lines: Sequence[str], fill: int = LIT) -> None:
    for number, line in enumerate(lines):
        draw.text((x, y + number * LINE_HEIGHT), line, fill=fill, font=font())


def _player(draw: ImageDraw.ImageDraw, status: Status, seat: Seat) -> None:
    def left(text: str) -> int:
        return 1 if seat is Seat.A else WIDTH - len(text) * LETTER_WIDTH

    terms = status.terms
    is_active = seat is status.active_seat and status.phase not in NOBODY_TO_ACT
    won = 0 if status.match.closed else status.match.scores()[-1][seat.number]
    mark = " " if terms.level(seat) is Level.OFF else COACHED
    points = f"{mark}{won}/{terms.length}" if terms.length else f"{mark}{won}"
    score = terms.names[seat.number][: max(1, SCORE_LETTERS - len(points))] + points
    ink, ground = (DARK, LIT) if is_active else (LIT, DARK)
    draw.rectangle((left(score) - 1, 0, left(score) + len(score) * LETTER_WIDTH - 1, LINE_HEIGHT), fill=ground)
    _write(draw, left(score), 1, [score], fill=ink)
    if terms.clock and not status.match.closed:
        minutes, seconds = divmod(status.clocks.reserves_ms[seat.number] // 1000, 60)
        in_delay = is_active and status.phase in ON_THE_CLOCK and status.clocks.delay_ms > 0
        clock = f"{minutes}:{seconds:02}"
        if in_delay:
            clock += f"+{status.clocks.delay_ms // 1000}"
        _write(draw, left(clock), FOOT_TOP + 1, [clock])


def _cube(draw: ImageDraw.ImageDraw, status: Status) -> None:
    """An arrow points to its owner."""
    cube = status.game.cube
    value = str(cube.value)
    half = len(value) * LETTER_WIDTH // 2
    draw.rectangle((WIDTH // 2 - half - 2, 0, WIDTH // 2 + half, LINE_HEIGHT + 1), outline=LIT)
    _write(draw, WIDTH // 2 - half, 1, [value])
    if cube.owner is not None:
        way = 1 if cube.owner else -1
        x = WIDTH // 2 - 1 + way * (half + 3)
        draw.polygon([(x, 2), (x, 8), (x + 3 * way, 5)], fill=LIT)


def _dice(draw: ImageDraw.ImageDraw, dice: Dice, top: int, size: int) -> None:
    step = round(size * 0.27)
    radius = size // 10 if size > SMALL_DIE else 0
    gap = size // 8
    for left, value in zip((WIDTH // 2 - gap - size, WIDTH // 2 + gap), dice, strict=True):
        draw.rounded_rectangle((left, top, left + size - 1, top + size - 1), radius=size // 8, fill=LIT)
        for place in map(int, PIPS[value]):
            x, y = left + (size - 1) // 2 + (place % 3 - 1) * step, top + (size - 1) // 2 + (place // 3 - 1) * step
            draw.ellipse((x - radius, y - radius, x + max(radius, 1), y + max(radius, 1)), fill=DARK)

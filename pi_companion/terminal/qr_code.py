"""Draws a link for a phone's camera."""

from io import StringIO

import segno


def qr_code(link: str) -> str:
    """Lines of block characters for a terminal, each with its line break."""
    segno.make(link, micro=False).terminal(code := StringIO(), compact=True, border=2)
    return code.getvalue()

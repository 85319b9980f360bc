"""Writes the few SVG elements that the card and the wiring diagram need."""

from collections.abc import Iterable
from html import escape

INK, GREY = "#222", "#999"
LAMPS = {"green": "#1a9c45", "amber": "#f5a800", "red": "#d92b2b"}


def tag(name: str, content: str = "", **attributes: object) -> str:
    written = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>"


def text(x: float, y: float, words: str, **attributes: object) -> str:
    return tag("text", escape(words), x=x, y=y, **attributes)


def document(width: int, height: int, parts: Iterable[str]) -> str:
    content = "\n".join(["", tag("rect", width=width, height=height, fill="white"), *parts, ""])
    style = {"font_family": "Helvetica, Arial, sans-serif", "font_size": 13, "fill": INK}
    return tag("svg", content, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}", **style)

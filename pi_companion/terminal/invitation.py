"""The page's addresses, in words and as a QR code for a phone's camera."""

from collections.abc import Sequence
from io import StringIO

import segno

from pi_companion.language import _


def qr_code(link: str) -> str:
    """Lines of block characters for a terminal, each with its line break."""
    segno.make(link, micro=False).terminal(code := StringIO(), compact=True, border=2)
    return code.getvalue()


def address_line(urls: Sequence[str]) -> str:
    return _("The page is at {address}", address=urls[0])


def invitation(urls: Sequence[str], *, on_network: bool) -> str:
    """This may end up in a log, so the addresses must hold no token."""
    if on_network:
        advice = _("To pair a phone, choose that in the table's menu, or run pi-companion pair.")
    else:
        advice = _("For phones, add --host 0.0.0.0")
    return "\n".join([qr_code(urls[-1]) + address_line(urls), *urls[1:], advice])


def pairing_invitation(links: Sequence[str]) -> str:
    """The links that pair a phone, for a person who asks for them."""
    return qr_code(links[-1]) + "\n".join([*links, _("Spectators leave out the part from #.")])


def logged_invitation(urls: Sequence[str]) -> str:
    """This may end up in a log, so it only points to the page, which has the code."""
    return "\n".join([address_line(urls), _("Open it to connect the camera.")])


def camera_invitation(link: str) -> str:
    """The link that makes a phone the camera. It holds the token, so it is only ever drawn on a terminal's screen."""
    steps = _("Scan this with the phone that will be the camera. Its browser warns once: choose to go on.")
    return "\n".join([steps, _("Press w to hide or show this."), qr_code(link) + link])

"""Asks, in a terminal, for the phone or the browser that is to be the camera."""

from collections.abc import Sequence

from pi_companion.language import _
from pi_companion.terminal.invitation import address_line, qr_code


def logged_invitation(urls: Sequence[str]) -> str:
    """This may end up in a log, so it only points to the page, which has the code."""
    return "\n".join([address_line(urls), _("Open it to connect the camera.")])


def camera_invitation(link: str) -> str:
    """The link that makes a phone the camera. It holds the token, so it is only ever drawn on a terminal's screen."""
    steps = _("Scan this with the phone that will be the camera. Its browser warns once: choose to go on.")
    return "\n".join([steps, _("Press w to hide or show this."), qr_code(link) + link])

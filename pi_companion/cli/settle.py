"""`pi-companion settle` serves the page on which videos are transcribed and their doubts are settled."""

import signal
from contextlib import closing
from pathlib import Path

import click

from pi_companion import language
from pi_companion.cli import options
from pi_companion.storage.settings import load_settings


@click.command()
@options.host
@options.port
@options.settings
def settle(host: str | None, port: int | None, settings_file: Path | None) -> None:
    """Serve the page on which videos are transcribed and their doubts are settled. Ctrl-C ends it."""
    from pi_companion.session.transcription_process import TranscriptionProcess
    from pi_companion.terminal.invitation import invitation
    from pi_companion.web.server.addresses import listen
    from pi_companion.web.server.server import Page
    from pi_companion.web.transcribed import Transcribed

    settings = load_settings(settings_file).overridden(page={"host": host, "port": port})
    language.choose(settings.language)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        closing(Transcribed(TranscriptionProcess)) as videos,
        closing(Page([videos], listen(settings.page), settings.page.names)) as page,
    ):
        click.echo(invitation(page.addresses.urls, on_network=page.addresses.on_network))
        signal.pause()

"""`pi-companion pair` shows the link that pairs a phone."""

from pathlib import Path

import click

from pi_companion.cli import options
from pi_companion.errors import InputError
from pi_companion.storage.files import home
from pi_companion.storage.settings import load_settings
from pi_companion.web.server.pairing import PAIRING_FILE, stored_token


@click.command()
@options.port
@options.settings
def pair(port: int | None, settings_file: Path | None) -> None:
    """Show the link and the QR code that pair a phone. Whoever opens it controls the table."""
    from pi_companion.terminal.invitation import qr_code
    from pi_companion.web.server.addresses import EVERY_ADDRESS, USUAL_PORT, Addresses

    page = load_settings(settings_file).page
    if (token := stored_token(home() / PAIRING_FILE)) is None:
        raise InputError("No table has served phones from this home yet. Start pi-companion run --host 0.0.0.0 first.")
    addresses = Addresses(EVERY_ADDRESS, port or page.port or USUAL_PORT, page.names)
    click.echo(qr_code(f"{addresses.code_url}#{token}") + "\n".join(f"{url}#{token}" for url in addresses.urls))

"""`pi-companion club` serves a club night's page, and runs its broker."""

import os
import socket
from ipaddress import ip_address

import click

from pi_companion.cli import options
from pi_companion.club.protocol import MAX_BOARDS
from pi_companion.errors import InputError
from pi_companion.language import choose
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.storage.files import home, owning
from pi_companion.storage.settings import PageSettings, load_settings

THIS_COMPUTER = "127.0.0.1"
USUAL_PORT = 8160
USUAL_BOARDS = 8
NO_BROKER = "No broker is set up, so the director types every result. For live boards, see pi-companion club broker -h."


@click.group(invoke_without_command=True)
@click.option("--demo", is_flag=True, help="Run a knockout on simulated boards, with a broker of its own.")
@click.option(
    "--broker",
    envvar="PI_COMPANION_CLUB_BROKER",
    show_envvar=True,
    metavar="URL",
    help="Another broker than that of `club broker`, as mqtt://USER:PASSWORD@HOST:PORT.",
)
@options.host
@click.option("--port", type=click.IntRange(0, 65535), default=USUAL_PORT, metavar="N", help="By default 8160.")
@options.language
@click.pass_context
def club(
    context: click.Context, demo: bool, broker: str | None, host: str | None, port: int, language: str | None
) -> None:
    """Serve the director's page and the television view of a club night."""
    if context.invoked_subcommand:
        return
    from pi_companion.club import mosquitto
    from pi_companion.session.club_night import demonstrate_club, run_club
    from pi_companion.web.server.addresses import listen

    choose(load_settings().overridden(language=language).language)
    with listen(PageSettings(host or THIS_COMPUTER, port)) as listener:
        if demo:
            demonstrate_club(listener)
            return
        folder = home() / "club"
        users = mosquitto.stored_users(folder / "broker")
        own = users.address(mosquitto.CLUB) if users else None
        address = BrokerAddress.parse(broker) if broker else own
        if address is None:
            click.echo(NO_BROKER, err=True)
        with owning(folder, "club"):
            run_club(folder, address, listener)


@club.command("broker")
@click.option("--boards", type=click.IntRange(1, MAX_BOARDS), metavar="N", help="How many boards. At first 8.")
@click.option("--host", default=THIS_COMPUTER, metavar="ADDRESS", help="Where it listens. 0.0.0.0 lets boards in.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="At first 1884.")
def run_broker(boards: int | None, host: str, port: int | None) -> None:
    """Set up Mosquitto with a password for each board, print them, and run it until Ctrl-C.

    The passwords stay the same from one night to the next.
    """
    from pi_companion.club import mosquitto
    from pi_companion.web.server.addresses import Addresses

    folder = home() / "club" / "broker"
    earlier = mosquitto.stored_users(folder)
    boards = boards or (len(earlier.boards) if earlier else USUAL_BOARDS)
    port = port or (earlier.port if earlier else mosquitto.USUAL_PORT)
    try:
        family = socket.AF_INET6 if ip_address(host).version == 6 else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(f"The broker cannot listen on port {port}: {cause}. Give another --host or --port.") from None
    users, addresses = mosquitto.set_up(folder, boards, host, port), Addresses(host, port)
    place = addresses.code_url.removeprefix("http://").rstrip("/")
    click.echo("Give each board its own line, under Set-up and Club on its page, or as broker in its settings:\n")
    for board in users.boards:
        click.echo(f"  mqtt://{board}:{users.passwords[board]}@{place}")
    click.echo(f"\nTo only read, sign in as {mosquitto.VIEWER} with {users.passwords[mosquitto.VIEWER]}.")
    if not addresses.on_network:
        click.echo("Only this computer can reach the broker. For real boards, add --host 0.0.0.0")
    click.echo("The broker is running. Start pi-companion club in another terminal.")
    command = mosquitto.command(folder)
    os.execv(command[0], command)

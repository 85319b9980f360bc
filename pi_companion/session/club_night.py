"""Runs the club's page until Ctrl-C, with real boards or with simulated ones."""

import random
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pi_companion.club import mosquitto
from pi_companion.club.club import Club
from pi_companion.club.store import Store
from pi_companion.club.tournament import Format, Tournament, drawn_players
from pi_companion.match.terms import Occasion
from pi_companion.session.stopping import stop_on_signals
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.terminal import is_interactive
from pi_companion.terminal.invitation import qr_code
from pi_companion.web.club.club import Director, Television
from pi_companion.web.server.pairing import PAIRING_FILE, Pairing
from pi_companion.web.server.server import Page

CLUB_FILE = "club.sqlite"
DEMO_BOARDS = 4
DEMO_NAMES = "Aino\nBence\nCarla\nDmitri\nEmese\nFarid\nGreta\nHeikki"
DEMO_LENGTH = 3
DEMO_STEP_SECONDS = 0.6


@contextmanager
def open_club(folder: Path, address: BrokerAddress | None, listener: socket.socket) -> Iterator[tuple[Club, Page]]:
    """The club that is stored in this folder, and its page."""
    with closing(Store(folder / CLUB_FILE)) as store, closing(Club(store, address)) as club:
        pairing = partial(Pairing, folder / PAIRING_FILE)
        with closing(Page([Director(club), Television(club)], listener, pairing=pairing)) as page:
            yield club, page


def run_club(folder: Path, address: BrokerAddress | None, listener: socket.socket) -> None:
    stop = threading.Event()
    stop_on_signals(stop.set)
    with open_club(folder, address, listener) as (_club, page):
        _invite(page)
        stop.wait()


def demonstrate_club(listener: socket.socket) -> None:
    """Plays a knockout on simulated boards. The broker listens on this computer alone, and nothing is kept."""
    stop = threading.Event()
    stop_on_signals(stop.set)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        users = mosquitto.set_up(folder, DEMO_BOARDS, "127.0.0.1", free_port())
        broker = stack.enter_context(subprocess.Popen(mosquitto.command(folder), process_group=0))
        stack.callback(broker.terminate)
        club, page = stack.enter_context(open_club(folder, users.address(mosquitto.CLUB), listener))
        players = drawn_players(DEMO_NAMES, Format.KNOCKOUT, random.Random())
        club.begin(Tournament(players, length=DEMO_LENGTH, occasion=Occasion("Club night", date=date.today())))
        for seed, board in enumerate(users.boards):
            thread = threading.Thread(target=_play, args=(users.address(board), folder / board, seed, stop.wait))
            thread.start()
            stack.callback(thread.join)
        stack.callback(stop.set)
        _invite(page)
        click.echo(f"{DEMO_BOARDS} simulated boards play a knockout. Ctrl-C ends it.")
        if is_interactive():
            click.launch(page.pairing.code_link)
        stop.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _play(address: BrokerAddress, folder: Path, seed: int, is_stopped_within: Callable[[float], bool]) -> None:
    from pi_companion.session.simulated_board import SimulatedBoard

    with SimulatedBoard(address, folder, seed) as board:
        while not is_stopped_within(DEMO_STEP_SECONDS):
            board.step()


def _invite(page: Page) -> None:
    if page.addresses.on_network:
        click.echo(f"{qr_code(page.pairing.code_link)}Whoever opens the director's link controls the club.")
    click.echo(f"The director's page: {page.pairing.code_link}")
    click.echo(f"The television view: {page.addresses.code_url}#/tv")

"""A club's board with scripted players at it, for `club --demo`."""

from contextlib import ExitStack, closing
from pathlib import Path

from pi_companion.board.hint import BoardHint
from pi_companion.club.board_link import BoardLink
from pi_companion.club.outbox import OUTBOX_FILE
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.terms import Terms
from pi_companion.session.outputs import add_panel
from pi_companion.session.session import Session
from pi_companion.session.simulated_match import take_step
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.settings import Pins


class SimulatedBoard(ExitStack):
    """A real session on the simulated table, whose players play whatever the club offers. Use it in a `with` block."""

    def __init__(self, address: BrokerAddress, folder: Path, seed: int) -> None:
        """It keeps its journal in `folder`, and resumes any match that it finds there."""
        super().__init__()
        layout, pins = load_layout("classic"), mock_pins()
        table = SimulatedTable(layout, seed)
        self._players, self._fingers = Players(table, seed), Fingers(Pins(), pins)
        self.session = session = self.enter_context(
            Session(
                table.camera,
                clock=self._fingers.clock,
                storage=Storage(JournalWriter(folder / "journal.sqlite", simulated=True)),
                outputs=[self._players],
                board_hint=BoardHint(layout),
            )
        )
        add_panel(session, Pins(), pins)
        session.start(Terms())
        session.finish()
        self._link = self.enter_context(closing(BoardLink(folder / OUTBOX_FILE, session.post, session.status)))
        session.add_output(self._link)
        self._link.connect(address)

    def step(self) -> None:
        """The players do their next thing, if they have one."""
        status = self.session.status
        if status.terms.occasion.club_match and (status.match.closed or not status.match.winner):
            take_step(self.session, self._players, self._fingers)
        elif self._link.offer:
            self._link.start_offered_match()
        self.session.finish()

"""Whole matches on the simulated table, through its pixels and the panel's mock pins."""

import random
from collections.abc import Sequence
from contextlib import ExitStack

from pi_companion.board.hint import BoardHint
from pi_companion.board.layout import Layout
from pi_companion.errors import InputError
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.fair_dice import SEED_BYTES
from pi_companion.match.match import Match
from pi_companion.match.terms import Terms
from pi_companion.messages.events import Enter, Press
from pi_companion.messages.output import Output
from pi_companion.messages.status import Phase
from pi_companion.session.assembly import assemble
from pi_companion.session.dice_source import Dealer
from pi_companion.session.session import App
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.journal_writer import JournalWriter
from pi_companion.storage.recording import Recorder
from pi_companion.storage.settings import Pins

SET_UP_TRIES = 9
MONEY_GAMES = 3


def seeded_dealer(seed: int) -> Dealer:
    """For the demo alone: live play never takes a seed."""
    rng = random.Random(f"dice {seed}")
    return Dealer(draw=lambda: rng.randbytes(SEED_BYTES).hex())


def play_headless(
    layout: Layout,
    seed: int,
    terms: Terms,
    outputs: Sequence[Output] = (),
    journal_writer: JournalWriter | None = None,
    recorder: Recorder | None = None,
    dealer: Dealer | None = None,
) -> tuple[Players, Match]:
    """One match, as fast as it goes. The players come back with their tally."""
    table, factory = SimulatedTable(layout, seed), mock_pins()
    players, fingers = Players(table, seed), Fingers(Pins(), factory)
    with ExitStack() as stack:
        dealer = dealer or seeded_dealer(seed)
        app, _ = assemble(stack, table.camera, Pins(), factory, dealer, journal_writer, recorder, fingers.clock)
        app.board_hint = BoardHint(layout)
        app.outputs += [players, *outputs]
        app.start(terms)
        while take_step(app, players, fingers):
            pass
        return players, app.status.match


def take_step(app: App, players: Players, fingers: Fingers) -> bool:
    """The players do their next thing. False once the match is over."""
    for _ in range(SET_UP_TRIES):
        app.finish()
        status = app.status
        players.move_checkers(status)
        fingers.wait()
        match players.next_press(status):
            case Press() as press:
                fingers.press(press)
            case Enter() as entry:
                app.post(entry)
            case None if status.phase is Phase.GAME_OVER and _is_enough(status.match):
                return False
            case None:
                players.set_up(status)
                app.tick()
                if status.boards_wanted:
                    continue
        return True
    raise InputError("The simulated board was not recognised. Try another seed or layout.")


def _is_enough(match: Match) -> bool:
    return match.is_over or (match.terms.length == 0 and len(match.games) >= MONEY_GAMES)

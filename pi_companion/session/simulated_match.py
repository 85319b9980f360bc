"""Whole matches on the simulated table, through its pixels and the panel's mock pins."""

from collections.abc import Iterator, Sequence

from pi_companion.board.hint import BoardHint
from pi_companion.board.layout import Layout
from pi_companion.errors import InputError
from pi_companion.hardware.panel import mock_pins
from pi_companion.match.match import Match
from pi_companion.match.terms import Terms
from pi_companion.messages.events import Enter, Press
from pi_companion.messages.output import Output
from pi_companion.messages.status import Phase
from pi_companion.session.dice_source import FairDice
from pi_companion.session.outputs import add_panel
from pi_companion.session.session import Session
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.settings import Pins

SET_UP_TRIES = 9
MONEY_GAMES = 3


def play_headless(
    layout: Layout,
    seed: int,
    terms: Terms,
    outputs: Sequence[Output] = (),
    storage: Storage | None = None,
) -> tuple[Players, Match]:
    """One match, as fast as it goes. The players come back with their tally."""
    *_, (players, session) = scripted_steps(layout, seed, terms, outputs, storage)
    return players, session.status.match


def scripted_steps(
    layout: Layout,
    seed: int,
    terms: Terms,
    outputs: Sequence[Output] = (),
    storage: Storage | None = None,
) -> Iterator[tuple[Players, Session]]:
    """One match, which yields after each thing that the players do, and once more at its end."""
    table, factory = SimulatedTable(layout, seed), mock_pins()
    players, fingers = Players(table, seed), Fingers(Pins(), factory)
    session = Session(
        table.camera,
        clock=fingers.clock,
        dice=FairDice.seeded(seed),
        storage=storage,
        outputs=[players, *outputs],
        board_hint=BoardHint(layout),
    )
    with session:
        add_panel(session, Pins(), factory)
        session.start(terms)
        while take_step(session, players, fingers):
            yield players, session
        yield players, session


def take_step(session: Session, players: Players, fingers: Fingers) -> bool:
    """The players do their next thing. False once the match is over."""
    for _ in range(SET_UP_TRIES):
        session.finish()
        status = session.status
        players.move_checkers(status)
        fingers.wait()
        match players.next_press(status):
            case Press() as press:
                fingers.press(press)
            case Enter() as entry:
                session.post(entry)
            case None if status.phase is Phase.GAME_OVER and _is_enough(status.match):
                return False
            case None:
                players.set_up(status)
                session.tick()
                if status.boards_wanted:
                    continue
        return True
    raise InputError("The simulated board was not recognised. Try another seed or layout.")


def _is_enough(match: Match) -> bool:
    return match.is_over or (match.terms.length == 0 and len(match.games) >= MONEY_GAMES)

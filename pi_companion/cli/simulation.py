"""Whole games on the simulated table, through its pixels and the panel's mock pins."""

import random
from collections.abc import Callable, Sequence
from contextlib import closing

from pi_companion.app import App
from pi_companion.errors import InputError
from pi_companion.hardware.panel import Panel, mock_pins
from pi_companion.layout import Layout
from pi_companion.lookout import BoardHint
from pi_companion.messages import Outlet
from pi_companion.referee.buttons import Phase
from pi_companion.referee.events import Enter, Press
from pi_companion.rules.moves import Dice
from pi_companion.settings import Pins
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.players import Players
from pi_companion.simulator.table import SimulatedTable

SET_UP_TRIES = 5


def seeded_dice(seed: int) -> Callable[[], Dice]:
    """For the demo alone: live play never takes a seed."""
    rng = random.Random(f"dice {seed}")
    return lambda: (rng.randint(1, 6), rng.randint(1, 6))


def play_headless(layout: Layout, seed: int, outlets: Sequence[Outlet] = ()) -> Players:
    """One game, as fast as it goes. The players come back with their tally."""
    table, factory = SimulatedTable(layout, seed), mock_pins()
    players, fingers = Players(table, seed), Fingers(Pins(), factory)
    with (
        closing(Panel(Pins(), factory, fingers.clock)) as panel,
        closing(App(table.camera, [panel, players, *outlets], seeded_dice(seed), fingers.clock)) as app,
    ):
        panel.on_press = app.post
        for _ in range(SET_UP_TRIES):
            app.set_up(BoardHint(layout))
            app.settle()
            if app.status.phase is not Phase.SETTING_UP:
                break
            table.tidy()
        else:
            raise InputError("The simulated board was not recognised. Try another seed or layout.")
        while True:
            app.settle()
            players.move_checkers()
            fingers.wait()
            match players.next_press(app.status):
                case Press() as press:
                    fingers.press(press)
                case Enter() as entry:
                    app.post(entry)
                case None if app.status.phase is Phase.GAME_OVER:
                    return players
                case None:
                    app.tick()

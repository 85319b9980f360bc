"""`pi-companion run`"""

import secrets
import signal
from contextlib import ExitStack, closing
from pathlib import Path

import click

from pi_companion.cli import options

TICK_SECONDS = 0.1


@click.command()
@click.option(
    "--camera", metavar="SOURCE", help="pi, usb, usb:N, simulated or a video file. By default pi, or else usb."
)
@options.layout
@click.option("--board", metavar="NAME", help="A board saved by calibrate, to look for first.")
@options.corners
@options.settings
def run(
    camera: str | None,
    layout: str | None,
    board: str | None,
    corners: options.Corners | None,
    settings_file: Path | None,
) -> None:
    """Referee live games. Set up the opening position under the camera, and follow the lights."""
    from rich.console import Console

    from pi_companion.app import App
    from pi_companion.cli.screen import PlainLog, Screen
    from pi_companion.cli.terminal import Terminal, is_interactive
    from pi_companion.errors import InputError
    from pi_companion.hardware.cameras import open_camera
    from pi_companion.hardware.panel import Panel, mock_pins, real_pins
    from pi_companion.layout import load_layout
    from pi_companion.lookout import BoardHint
    from pi_companion.saved_boards import load_board
    from pi_companion.settings import load_settings
    from pi_companion.simulator.players import Players
    from pi_companion.simulator.table import SimulatedTable
    from pi_companion.vision.geometry import checked_corners

    settings = load_settings(settings_file)
    saved = load_board(name) if (name := board or settings.board) else None
    layout, camera = layout or (None if saved else settings.layout), camera or settings.camera
    hint = BoardHint(
        load_layout(layout) if layout else saved.layout if saved else None, saved.corners if saved else None
    )
    seed = secrets.randbelow(10_000)
    table = SimulatedTable(hint.layout or load_layout("classic"), seed) if camera == "simulated" else None
    players = Players(table, seed) if table else None
    # Stopping the service must switch the LEDs and the buzzer off, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with ExitStack() as stack:
        source = stack.enter_context(closing(table.camera if table else open_camera(camera)))
        if corners:
            picture = source.capture()
            hint = BoardHint(hint.layout, (checked_corners(corners, picture) / picture.shape[1::-1]).tolist())
        pins = real_pins()
        if pins is None and not is_interactive():
            raise InputError(
                "There are no GPIO pins and no terminal, so nobody could press a button. Run it in a terminal."
            )
        panel = stack.enter_context(closing(Panel(settings.pins, pins or mock_pins())))
        screen = Screen(panel)
        outlet = screen if is_interactive() else PlainLog(Console())
        app = stack.enter_context(closing(App(source, [panel, outlet, *([players] if players else [])])))
        panel.on_press = app.post
        app.set_up(hint)
        if is_interactive():
            terminal = Terminal(app, panel, screen)
            if table and players:
                terminal.simulate(table, players, autoplay=False)
            terminal.run()
            return
        while True:
            app.tick()
            app.step(TICK_SECONDS)
            if players:
                players.move_checkers()

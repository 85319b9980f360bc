"""`pi-companion run`"""

import secrets
import signal
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from pi_companion.cli import options


@click.command()
@click.option(
    "--camera", metavar="SOURCE", help="pi, usb, usb:N, simulated or a video file. By default pi, or else usb."
)
@options.layout
@click.option("--board", metavar="NAME", help="A board saved by calibrate, to look for first.")
@options.corners
@options.length
@click.option("--names", nargs=2, metavar="A B", help="The players at seats A and B.")
@click.option("--manner", type=click.Choice(["strict", "friendly", "silent"]), help="By default friendly.")
@click.option("--cube/--no-cube", default=None, help="By default there is a cube in all but single games.")
@click.option("--jacoby/--no-jacoby", default=None, help="The Jacoby rule, in a money session.")
@click.option("--beavers/--no-beavers", default=None, help="Beavers, in a money session.")
@click.option("--own-dice/--electronic-dice", default=None, help="Whose dice. By default electronic.")
@click.option("--hands-free/--no-hands-free", default=None, help="Follow real dice and turns with no button.")
@click.option("--clock/--no-clock", default=None, help="A 12 s delay, and 2 minutes a point in reserve.")
@click.option("--start", metavar="ID", help="Start a new match from a Position ID, GNU ID or XGID.")
@click.option("--coaching", nargs=2, metavar="A B", help="For each seat: off, hints, beginner, improver or advanced.")
@click.option("--pi", metavar="STRENGTH", help="The Pi plays seat B: easy, casual, strong or expert.")
@click.option("--lesson", metavar="NAME", help="Start with this lesson. The first is moving.")
@click.option("--new", is_flag=True, help="Start a new match, even if the last is unfinished.")
@click.option("--record", type=options.FILE, metavar="DIR", help="Save the session there, for replay.")
@click.option("--appliance", is_flag=True, help="Run as the Pi's service, as systemd/ does.")
@options.host
@options.port
@options.language
@options.settings
def run(
    camera: str | None,
    layout: str | None,
    board: str | None,
    corners: options.Corners | None,
    lesson: str | None,
    new: bool,
    appliance: bool,
    record: Path | None,
    host: str | None,
    port: int | None,
    language: str | None,
    settings_file: Path | None,
    **agreed: Any,
) -> None:
    """Referee live games. Set up the opening position under the camera, and follow the lights or the page.

    An unfinished match is taken up where it stopped, on its own terms.
    """
    from rich.console import Console

    from pi_companion.app import TICK_SECONDS, App
    from pi_companion.appliance import parts
    from pi_companion.appliance.boot_settings import usable_settings
    from pi_companion.appliance.service import Service
    from pi_companion.cli.screen import PlainLog, Screen
    from pi_companion.cli.serving import address_line, invitation, serve
    from pi_companion.cli.terminal import Terminal, is_interactive
    from pi_companion.coach import course
    from pi_companion.fair_dice import Dealer
    from pi_companion.hardware.cameras import open_camera
    from pi_companion.hardware.panel import Panel, mock_pins, real_pins
    from pi_companion.language import choose
    from pi_companion.layout import load_layout
    from pi_companion.lookout import BoardHint
    from pi_companion.records.journal import journal_file
    from pi_companion.records.recording import Recorder
    from pi_companion.records.scribe import Scribe
    from pi_companion.saved_boards import load_board
    from pi_companion.settings import change_settings, load_settings, usual_settings_file
    from pi_companion.simulator.players import Players
    from pi_companion.simulator.table import SimulatedTable
    from pi_companion.vision.geometry import checked_corners
    from pi_companion.web.transcribed import Transcribed

    stored, mistake = usable_settings() if appliance else (load_settings(settings_file), None)
    settings = stored.overridden(
        camera=camera, board=board, language=language, page={"host": host, "port": port}, match=agreed
    )
    choose(settings.language)
    study = course.study(lesson) if lesson else None
    saved = load_board(settings.board) if settings.board else None
    layout = layout or (None if saved else settings.layout)
    hint = BoardHint(
        load_layout(layout) if layout else saved.layout if saved else None, saved.corners if saved else None
    )
    seed = secrets.randbelow(10_000)
    table = SimulatedTable(hint.layout or load_layout("classic"), seed) if settings.camera == "simulated" else None
    players = Players(table, seed) if table else None
    # Stopping the service must switch the LEDs and the buzzer off, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with ExitStack() as stack:
        source = table.camera if table else open_camera(settings.camera, settings.mains_hz, required=not appliance)
        stack.callback(source.close)
        if corners:
            picture = source.capture()
            hint = BoardHint(hint.layout, (checked_corners(corners, picture) / picture.shape[1::-1]).tolist())
        pins = real_pins()
        panel = stack.enter_context(closing(Panel(settings.pins, pins or mock_pins())))
        screen, scribe = Screen(panel), Scribe(journal_file(), simulated=table is not None)
        outlets = [panel, screen if is_interactive() else PlainLog(Console()), *([players] if players else [])]
        app = App(source, outlets, Dealer(scribe.seeds), scribe=scribe, recorder=Recorder(record) if record else None)
        stack.callback(app.close)
        panel.on_press, app.hint = app.post, hint
        keep = partial(change_settings, settings_file or usual_settings_file())
        page = serve(stack, app, panel, settings, journal_file(), keep, [Transcribed()])
        click.echo(invitation(page))
        app.start(settings.match, resume=not (new or agreed["start"]))
        app.outlets += parts.outlets(source, app.post, stack, has_pins=pins is not None)
        if service := Service(app.post) if appliance else None:
            app.outlets.append(service)
        for item in filter(None, (mistake, study)):
            app.post(item)
        if is_interactive():
            screen.note(address_line(page))
            terminal = Terminal(app, panel, screen, invitation(page))
            if table and players:
                terminal.simulate(table, players, autoplay=False)
            terminal.run()
            return
        while True:
            app.tick()
            app.step(TICK_SECONDS)
            if service:
                service.beat()
            if players and not app.busy:
                players.move_checkers(app.status)
                players.set_up(app.status)

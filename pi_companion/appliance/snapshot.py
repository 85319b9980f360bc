"""One picture from any source, for checking the camera."""

from contextlib import closing

from pi_companion.arrays import Picture
from pi_companion.board.layout import Layout
from pi_companion.hardware.cameras import CameraError, is_browser, open_camera
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout


def snapshot(source: str | None, layout: Layout | None, mains_hz: int) -> Picture:
    if source == "simulated":
        return SimulatedTable(layout or load_layout("classic"), seed=1).photograph()
    if is_browser(source):
        raise CameraError("A browser's camera works only under run, whose page gives the advice. Or give a --photo.")
    with closing(open_camera(source, mains_hz)) as camera:
        return camera.capture()

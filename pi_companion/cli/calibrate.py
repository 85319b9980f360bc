"""`pi-companion calibrate` finds a board and saves it under a name."""

import json
import shlex
from pathlib import Path

import click

from pi_companion.cli import options
from pi_companion.errors import InputError
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.saved_boards import SavedBoard, board_file, save_board
from pi_companion.storage.settings import load_settings

EMPTY = "No checker is seen. To check that yours can be read, set up the opening position and calibrate again."


@click.command()
@click.argument("name", default="default")
@click.option("--camera", metavar="SOURCE", help="pi, usb, usb:N, simulated or a video file.")
@click.option("--photo", type=options.FILE, metavar="FILE", help="Use a photograph instead of a camera.")
@options.layout
@options.corners
@click.option("--force", is_flag=True, help="Replace a saved board even with a view that is not good.")
@options.settings
@options.as_json
def calibrate(
    name: str,
    camera: str | None,
    photo: Path | None,
    layout: str | None,
    corners: options.Corners | None,
    force: bool,
    settings_file: Path | None,
    as_json: bool,
) -> None:
    """Find the board, save it as NAME, and advise on camera and light.

    The board may be empty. A picture of what was seen is saved beside it. Only a good view replaces a saved board.
    """
    import numpy as np

    from pi_companion.appliance.snapshot import snapshot
    from pi_companion.language import wording
    from pi_companion.messages.notices import BoardFound, SetUpProblem
    from pi_companion.pictures import size_of
    from pi_companion.vision import calibration
    from pi_companion.vision.board.geometry import corner_shares
    from pi_companion.vision.camera_advice import advise
    from pi_companion.vision.checkers.detections import Scanner
    from pi_companion.vision.picture_files import load_frame, save_picture
    from pi_companion.vision.sketch import sketch

    if photo and camera:
        raise InputError("--photo and --camera both name a source. Give one of them.")
    file = board_file(name)
    settings = load_settings(settings_file)
    layout, camera = layout or settings.layout, camera or settings.camera
    chosen = load_layout(layout) if layout else None
    picture, size = load_frame(photo) if photo else (snapshot(camera, chosen, settings.mains_hz), None)
    size = size or size_of(picture)
    outline = np.multiply(corner_shares(corners, size), size_of(picture)) if corners else None
    found = calibration.calibrate(Scanner(), picture, chosen, outline)
    if found.detections is None:
        raise InputError(wording.sentence(SetUpProblem(board_found=False)))
    geometry = found.detections.geometry
    shares = (geometry.corners / picture.shape[1::-1]).round(5).tolist()
    advice = [each.value for each in advise(picture, found.detections)]
    is_covered = bool(found.problem and found.problem.covered)
    is_clear = not (advice or is_covered)
    is_empty = not (found.detections.expected.round().any() or is_covered)
    is_good = is_clear and (found.problem is None or is_empty)
    saves = is_good or force or not file.exists()
    if saves:
        save_board(name, SavedBoard(version=1, layout=geometry.layout, corners=shares))
    sketch_file = file.with_suffix(".jpg" if saves else ".refused.jpg")
    wrong = [each.place for each in found.problem.misplaced] if found.problem and not is_empty else []
    save_picture(sketch(picture, found.detections, found.detections.expected.round().astype(int), wrong), sketch_file)
    message = EMPTY if is_empty else wording.sentence(found.problem or BoardFound(found.orientation, ()))
    if as_json:
        answer = {"status": "wrong_setup" if found.problem else "ok", "message": message, "advice": advice}
        paths = {"saved": saves, "board": str(file), "picture": str(sketch_file)}
        click.echo(json.dumps(answer | {"corners": np.multiply(shares, size).round(1).tolist()} | paths))
        return
    lines = [f"Found: {geometry.layout.description or geometry.layout.surface}.", *advice]
    if is_clear:
        lines.append("Camera and light are good.")
    lines += [message, f"What the camera sees is drawn in {sketch_file}"]
    if not saves:
        lines.append(f"The saved board {name!r} is left as it was. Mend that and calibrate again, or add --force.")
    else:
        first = "put the checkers right, and run" if found.problem and not is_empty else "run"
        lines.append(
            f"Where the board lies is saved. To play on it, {first}: pi-companion run --board {shlex.quote(name)}"
        )
        lines += ["If you move the camera, calibrate again."] if advice else []
    click.echo("\n".join(lines))

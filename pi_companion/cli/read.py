"""`pi-companion read`"""

import json
from pathlib import Path

import click

from pi_companion.cli import options


@click.command()
@click.argument("photo", type=options.FILE)
@options.layout
@options.corners
@click.option("--save", type=options.FILE, metavar="FILE", help="Save the photograph with what was seen drawn on it.")
@options.as_json
def read(photo: Path, layout: str | None, corners: options.Corners | None, save: Path | None, as_json: bool) -> None:
    """Read the checkers in one photograph."""
    from rich.console import Console

    from pi_companion import wording
    from pi_companion.cli.diagram import diagram
    from pi_companion.errors import InputError
    from pi_companion.layout import BAR_PLACE, COLUMNS, load_layout
    from pi_companion.notices import SetUpProblem
    from pi_companion.vision.geometry import checked_corners
    from pi_companion.vision.photo import Status, read_photo
    from pi_companion.vision.pictures import load_picture, save_picture
    from pi_companion.vision.sketch import sketch
    from pi_companion.vision.survey import Surveyor
    from pi_companion.wording.set_up import place_name

    picture = load_picture(photo)
    if save and save.exists() and save.samefile(photo):
        raise InputError("--save names the photograph itself, which would be lost. Choose another name.")
    outline = checked_corners(corners, picture) if corners else None
    seen = read_photo(Surveyor(), picture, load_layout(layout) if layout else None, outline)
    if seen.survey is None:
        message = wording.sentence(SetUpProblem(board_found=False))
        click.echo(json.dumps({"status": seen.status, "message": message}) if as_json else message)
        if save:
            click.echo(f"There is nothing to draw, so {save} was not written.", err=True)
        return
    if save:
        save_picture(sketch(picture, seen.survey, seen.counts, seen.doubtful), save)
    if as_json:
        signed = (seen.counts[:, 0] - seen.counts[:, 1]).tolist()
        answer = {
            "status": seen.status,
            "corners": seen.survey.geometry.corners.round(1).tolist(),
            "top": signed[:COLUMNS],
            "bottom": signed[COLUMNS:BAR_PLACE],
            "bar": seen.counts[BAR_PLACE].tolist(),
        }
        click.echo(json.dumps(answer))
        return
    Console().print(diagram(seen.counts.tolist(), [*range(1, COLUMNS + 1)] * 2))
    light, dark = seen.counts.sum(axis=0)
    click.echo(f"{light} light (O) and {dark} dark (X). The numbers count columns from the left.")
    places = "; ".join(map(place_name, seen.doubtful)) or "where the board lies, or a checker that seems to be missing"
    if seen.status is Status.OBSTRUCTED:
        click.echo(f"Hidden or out of the picture: {places}. Clear the view and take another photograph.")
    elif seen.status is Status.UNSURE:
        click.echo(f"This is a best guess. Unsure of: {places}.")

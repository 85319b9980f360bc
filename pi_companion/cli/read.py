"""`pi-companion read` reads the checkers and dice in one photograph."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pi_companion.board.layout import BAR_PLACE, COLUMNS
from pi_companion.cli import options
from pi_companion.cli.stored import refuse_to_replace, write_new
from pi_companion.errors import InputError
from pi_companion.rules.notation import read_roll
from pi_companion.storage.layouts import load_layout

if TYPE_CHECKING:
    from pi_companion.arrays import Array, Picture
    from pi_companion.coach.match_state import MatchState
    from pi_companion.vision.dice.seen import SeenDie

HOME_CORNERS = ("bottom-right", "bottom-left", "top-right", "top-left")


class OnRoll(NamedTuple):
    """What a photograph cannot tell: who is on roll, and where their home board is. `roll` overrules its dice."""

    side: str
    home: str
    roll: str | None
    wants_hint: bool


@click.command()
@click.argument("photo", type=options.FILE)
@options.layout
@options.corners
@click.option("--dice-only", is_flag=True, help="Read only the dice, wherever they lie. No board is needed.")
@click.option("--on-roll", type=click.Choice(["light", "dark"]), help="With --home, gives the XGID and GNU ID.")
@click.option("--home", type=click.Choice(HOME_CORNERS), help="The corner with the home board of the player on roll.")
@click.option("--roll", metavar="DICE", help="The roll, such as 31, or none. By default, the two dice that are seen.")
@click.option("--hint", is_flag=True, help="Also give the best plays, or the cube action.")
@click.option("--save", type=options.FILE, metavar="FILE", help="Save the photograph with what was seen drawn on it.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@options.as_json
def read(
    photo: Path,
    layout: str | None,
    corners: options.Corners | None,
    dice_only: bool,
    on_roll: str | None,
    home: str | None,
    roll: str | None,
    hint: bool,
    save: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Read the checkers and the dice in one photograph."""
    from pi_companion.pictures import size_of
    from pi_companion.vision.board.geometry import checked_corners
    from pi_companion.vision.picture_files import load_picture

    turn = OnRoll(on_roll, home, roll, hint) if on_roll and home and not dice_only else None
    if turn is None and (on_roll or home or roll or hint):
        raise InputError("For IDs and hints, give both --on-roll and --home, and leave out --dice-only.")
    if roll not in (None, "none") and not read_roll(roll):
        raise InputError(f"{roll!r:.40} is not a roll. Write two dice from 1 to 6, such as 31, or none.")
    picture = load_picture(photo)
    if save and save.exists() and save.samefile(photo):
        raise InputError("--save names the photograph itself, which would be lost. Choose another name.")
    refuse_to_replace(save, force)
    outline = checked_corners(corners, size_of(picture)) if corners else None
    if dice_only:
        _read_dice(picture, save, as_json)
    else:
        _read_board(picture, layout, outline, turn, save, as_json)


def _save(picture: "Picture", file: Path) -> None:
    from pi_companion.vision.picture_files import encode_picture

    write_new(file, encode_picture(picture, file), overwrite=True)


def _read_dice(picture: "Picture", save: Path | None, as_json: bool) -> None:
    from pi_companion.vision.board.finder import BoardFinder
    from pi_companion.vision.dice.reader import DiceReader
    from pi_companion.vision.dice.sketch import with_dice
    from pi_companion.vision.locating import choices
    from pi_companion.vision.networks import Network

    # A board gives the size of a die. Without that, two rows of checkers can pass for a six.
    dice = DiceReader().read(picture, BoardFinder(Network("finder")).find(picture, choices(None)))
    if save:
        _save(with_dice(picture, dice), save)
    click.echo(json.dumps(_dice_fields(dice)) if as_json else _dice_sentence(dice))


def _read_board(
    picture: "Picture",
    layout: str | None,
    outline: "Array | None",
    turn: OnRoll | None,
    save: Path | None,
    as_json: bool,
) -> None:
    from rich.console import Console

    from pi_companion.language import wording
    from pi_companion.language.set_up import place_name
    from pi_companion.messages.notices import SetUpProblem
    from pi_companion.terminal.diagram import diagram
    from pi_companion.vision.checkers.detections import Scanner
    from pi_companion.vision.dice.photo import dice_in_photo
    from pi_companion.vision.dice.reader import DiceReader
    from pi_companion.vision.dice.sketch import with_dice
    from pi_companion.vision.photo import Status, read_photo
    from pi_companion.vision.sketch import sketch

    seen = read_photo(Scanner(), picture, load_layout(layout) if layout else None, outline)
    if seen.detections is None:
        message = wording.sentence(SetUpProblem(board_found=False))
        click.echo(json.dumps({"status": seen.status, "message": message}) if as_json else message)
        if save:
            click.echo(f"There is nothing to draw, so {save} was not written.", err=True)
        return
    dice = dice_in_photo(DiceReader(), picture, seen.detections)
    if save:
        _save(sketch(with_dice(picture, dice), seen.detections, seen.counts, seen.doubtful), save)
    state = _match_state(seen.counts, dice, turn) if turn else None
    advice = _advice_fields(state, turn.wants_hint) if turn and state else {}
    if as_json:
        signed = (seen.counts[:, 0] - seen.counts[:, 1]).tolist()
        answer = {
            "status": seen.status,
            "corners": seen.detections.geometry.corners.round(1).tolist(),
            "top": signed[:COLUMNS],
            "bottom": signed[COLUMNS:BAR_PLACE],
            "bar": seen.counts[BAR_PLACE].tolist(),
        }
        click.echo(json.dumps(answer | _dice_fields(dice) | advice))
        return
    Console().print(diagram(seen.counts.tolist(), [*range(1, COLUMNS + 1)] * 2))
    light, dark = seen.counts.sum(axis=0)
    click.echo(f"{light} light (O) and {dark} dark (X). The numbers count columns from the left.")
    if dice:
        click.echo(_dice_sentence(dice))
    places = "; ".join(map(place_name, seen.doubtful)) or "where the board lies, or a checker that seems to be missing"
    if seen.status is Status.OBSTRUCTED:
        click.echo(f"Hidden or out of the picture: {places}. Clear the view and take another photograph.")
    elif seen.status is Status.UNSURE:
        click.echo(f"This is a best guess. Unsure of: {places}.")
    if state:
        click.echo("\n".join(_advice_lines(advice, state)))
    else:
        click.echo(
            "For the XGID and a hint, add who is to play and where to: --on-roll light --home bottom-right --hint"
        )


def _match_state(counts: "Array", dice: "Sequence[SeenDie]", turn: OnRoll) -> "MatchState":
    """A photograph shows no score, so it is money play with a centred cube."""
    from pi_companion.coach.match_state import MatchState
    from pi_companion.coach.photo_position import Corner, position_in
    from pi_companion.rules.sides import Side
    from pi_companion.vision.dice.seen import roll_of

    side = Side(turn.side)
    position = position_in(counts, Corner(turn.home).orientation(side))
    roll = read_roll(turn.roll) if turn.roll else roll_of(dice)
    try:
        return MatchState(position if side is Side.LIGHT else position.turned, roll, length=0)
    except ValueError as error:
        raise InputError(str(error)) from None


def _advice_fields(state: "MatchState", wants_hint: bool) -> dict[str, Any]:
    from pi_companion.cli.hint import LISTED_PLAYS, hint_for
    from pi_companion.coach.features import lacks_checkers

    fields = {"xgid": state.xgid, "gnu_id": state.gnu_id, "lacks_checkers": lacks_checkers(state.position)}
    return fields | {"hint": hint_for(state, LISTED_PLAYS)} if wants_hint else fields


def _advice_lines(advice: dict[str, Any], state: "MatchState") -> Iterator[str]:
    from pi_companion.cli.hint import hint_lines

    if advice["lacks_checkers"]:
        yield "Some checkers were not seen, and count as borne off. Check the diagram before you trust the IDs."
    yield advice["xgid"]
    yield f"GNU ID: {advice['gnu_id']}"
    if "hint" in advice:
        yield from hint_lines(advice["hint"], state)
    else:
        yield f"For advice, add --hint, or run: pi-companion hint {advice['xgid']}"


def _dice_fields(dice: "Sequence[SeenDie]") -> dict[str, object]:
    return {
        "dice": [die.value for die in dice if die.legible],
        "dice_doubts": [die.doubt for die in dice if die.doubt],
    }


def _dice_sentence(dice: "Sequence[SeenDie]") -> str:
    if not dice:
        return "No dice are to be seen."
    faces = []
    for die in dice:
        if die.clear:
            faces.append(str(die.value))
        else:
            faces.append(f"perhaps {die.value}" if die.legible else f"a {die.doubt} one")
    return f"Dice, from the left: {', '.join(faces)}."

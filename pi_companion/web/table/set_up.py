"""Aiming the camera, agreeing on a match, and choosing the names and the language."""

import base64
import unicodedata
from collections.abc import Callable

import numpy as np
from msgspec import to_builtins
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion import language
from pi_companion.board.hint import BoardHint
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import CameraError
from pi_companion.hardware.cameras.absent import NO_CAMERA
from pi_companion.language import LANGUAGES, N_, Language, _, page
from pi_companion.language.club import VARIANTS
from pi_companion.match.terms import Terms
from pi_companion.messages import events
from pi_companion.messages.notices import BoardFound, SetUpProblem
from pi_companion.messages.output import Message
from pi_companion.messages.status import Status
from pi_companion.storage.layouts import layout_files, load_layout
from pi_companion.storage.saved_boards import Corner, SavedBoard, save_board
from pi_companion.value import Json, Value
from pi_companion.vision.board.geometry import checked_corners
from pi_companion.vision.locating import SHAPES
from pi_companion.web.part import Host, Part, posted

BOARD_NAME = "page"
"""The name under which dragged corners are saved."""
LAYOUT_LABELS = {
    "classic": N_("An ordinary board, with triangles"),
    "joompex": N_("Joompex grid"),
    "joompex-12x12": N_("Grid with a bar of two middle rows"),
    "joompex-14x10": N_("Grid with a bar of two middle columns"),
    "joompex-overhang": N_("Grid where long rows go over the edge"),
    "joompex-spot": N_("Grid with hit checkers beside it"),
}


class _Aim(Value):
    layout: str | None = None
    corners: tuple[Corner, Corner, Corner, Corner] | None = None


class _Language(Value):
    language: Language


class SetUp(Part):
    """The routes that aim the camera, start a match and change the settings."""

    name = "set_up"
    script = "table/set_up.js"

    def __init__(self, host: Host, save_settings: Callable[[Json], None] | None) -> None:
        """`save_settings` stores changed settings. Without it they last until the program ends."""
        self._host, self._save_settings = host, save_settings
        self._viewfinder, self._status = host.viewfinder, host.status
        self._layouts = {name: load_layout(name) for name in sorted(layout_files()) if _loads(name)}

    def routes(self) -> list[Route]:
        return [
            Route("/view", self._view),
            posted("/aim", _Aim, self._aim),
            posted("/forget-corners", Value, self._forget_corners),
            posted("/match", Terms, self._new_match),
            posted("/language", _Language, self._choose_language),
            posted("/names", events.Rename, self._rename),
        ]

    def show(self, messages: list[Message], status: Status) -> None:
        self._status = status

    def state(self) -> Json:
        status, hint = self._status, self._host.board_hint
        return {
            "terms": to_builtins(status.next_terms.for_later_matches()),
            "unfinished": bool(status.match.games) and not (status.match.is_over or status.coaching.study),
            "variants": {variant: _(name) for variant, name in VARIANTS.items()},
            "languages": LANGUAGES,
            "layouts": [[name, _layout_label(name)] for name in self._layouts],
            "layout": self._layout_name,
            "corners": hint.corners,
            "names": status.next_terms.names if status.coaching.study else status.terms.names,
            "hasNames": status.terms.names != page.UNNAMED,
            "againstPi": status.terms.pi is not None,
        }

    @property
    def _layout_name(self) -> str | None:
        return next((name for name, layout in self._layouts.items() if layout == self._host.board_hint.layout), None)

    def _view(self, request: Request) -> Response:
        status = self._status
        board = status.game.board if status.match.in_play else status.first_board
        try:
            marked = self._viewfinder.marked_picture(self._host.board_hint, board).result()
        except CameraError as error:
            is_absent = str(error) == NO_CAMERA
            message = _("This table has no camera. Choose one under Set-up, Device.") if is_absent else _(str(error))
            return JSONResponse({"ready": False, "message": message, "advice": []})
        is_ready = _is_in_view(marked.verdict)
        view = {
            "picture": f"data:image/jpeg;base64,{base64.b64encode(marked.jpeg).decode()}",
            "corners": marked.corners,
            "ready": is_ready,
            "message": _("The camera sees the whole board.") if is_ready else page.sentence(marked.verdict, status),
            "advice": [_(each.value) for each in marked.advice],
        }
        return JSONResponse(view)

    def _aim(self, aim: _Aim) -> None:
        if aim.layout and aim.layout not in self._layouts:
            raise InputError(f"Give a layout, one of: {', '.join(self._layouts)}.")
        layout, size = self._layouts.get(aim.layout or ""), self._viewfinder.size
        if aim.corners and size:
            try:
                checked_corners((np.array(aim.corners) * size).tolist(), size)
            except InputError:
                raise InputError(_("Those corners do not outline a board. Drag one to each of its corners.")) from None
        if aim.corners and layout is None and (layout := self._viewfinder.layout_at(aim.corners).result()) is None:
            raise InputError(_("The board at those corners is not recognised. Choose which kind it is."))
        self._host.aim(BoardHint(layout, aim.corners))
        if self._save_settings and layout and aim.corners:
            save_board(BOARD_NAME, SavedBoard(version=1, layout=layout, corners=aim.corners))
        self._store({"layout": aim.layout, "board": aim.corners and BOARD_NAME})

    def _forget_corners(self, _form: Value) -> None:
        """The layout is forgotten with them, unless it is one that no picture could tell."""
        name = self._layout_name
        self._aim(_Aim(layout=None if name in SHAPES else name))

    def _rename(self, rename: events.Rename) -> None:
        status = self._status
        names = rename.names
        if status.terms.pi:
            names = names[0], status.next_terms.names[1]
        _refuse_equal_names(replace(status.terms, names=names))
        self._host.post(events.Rename(names))
        self._store({"match": to_builtins(replace(status.next_terms.for_later_matches(), names=names))})

    def _new_match(self, terms: Terms) -> None:
        _refuse_equal_names(terms)
        self._host.post(events.NewMatch(terms))
        self._store({"match": to_builtins(terms.for_later_matches())})

    def _choose_language(self, form: _Language) -> None:
        language.choose(form.language)
        self._store(to_builtins(form))

    def _store(self, changes: Json) -> None:
        if self._save_settings:
            self._save_settings(changes)


def _is_in_view(verdict: BoardFound | SetUpProblem) -> bool:
    """Aiming asks only for the board. Where its checkers stand is the Table view's business."""
    return isinstance(verdict, BoardFound) or (verdict.board_found and not verdict.covered)


def _refuse_equal_names(terms: Terms) -> None:
    first, second = (
        " ".join(unicodedata.normalize("NFC", name).casefold().split()) for name in terms.as_played().names
    )
    if first == second:
        raise InputError(_("Both players have the same name. Change one, so that the score can tell them apart."))


def _layout_label(name: str) -> str:
    """A layout that the user made goes by its file's name."""
    return _(LAYOUT_LABELS[name]) if name in LAYOUT_LABELS else name


def _loads(layout: str) -> bool:
    try:
        return bool(load_layout(layout))
    except InputError:
        return False

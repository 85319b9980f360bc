"""Choosing the camera, the sound card, the buttons and the pins, and checking that they work."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Protocol

from msgspec import UNSET, Meta, UnsetType, to_builtins
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pi_companion.errors import InputError
from pi_companion.hardware.cameras import BAD_ADDRESS, is_absent, is_browser, is_device, is_stream
from pi_companion.hardware.gpio import has_pins, header_pin
from pi_companion.hardware.sound_cards import sound_cards
from pi_companion.language import _
from pi_companion.storage.settings import Pin, Settings
from pi_companion.value import Json, Value
from pi_companion.web.part import Part, posted

FREE_PINS = range(2, 28)
"""The two below these belong to a HAT's memory."""


class Device(Protocol):
    """What the page may ask of the device that it is served from."""

    @property
    def settings(self) -> Settings: ...

    @property
    def has_camera_trouble(self) -> bool: ...

    def change(self, changes: Json) -> None:
        """Stores these settings, and starts the referee again with them."""

    def card(self) -> str:
        """The card on the buttons and lights, as SVG."""

    def title(self, part: str) -> str: ...


class Checks(Protocol):
    """The doctor and the wiring test."""

    on_change: Callable[[], None]

    def state(self) -> Json: ...

    def examine(self) -> None: ...

    def try_wiring(self) -> None: ...

    def answer(self, prompt: str, yes: bool) -> None: ...

    def stop(self) -> None: ...


class _Choices(Value):
    camera: Annotated[str, Meta(max_length=1000)] | UnsetType | None = UNSET
    sound_card: str | UnsetType | None = UNSET
    buttons: Literal[1, 4] | UnsetType = UNSET
    pins: dict[str, Pin] | UnsetType = UNSET


class _Run(Value):
    action: Literal["doctor", "wiring", "stop"]


class _Answer(Value):
    prompt: str
    yes: bool


class DevicePart(Part):
    """The device's own settings and checks, so that nobody needs a shell."""

    name = "device"
    script = "device/device.js"

    def __init__(self, device: Device, checks: Checks) -> None:
        self._device, self._checks = device, checks
        checks.on_change = lambda: self.changed()

    def routes(self) -> list[Route]:
        return [
            posted("/device", _Choices, self._choose),
            posted("/device/run", _Run, self._run),
            posted("/device/answer", _Answer, lambda form: self._checks.answer(form.prompt, form.yes)),
            Route("/device/choices", self._choices),
            Route("/device/card.svg", self._card),
        ]

    def state(self) -> Json:
        return {"cameraTrouble": self._device.has_camera_trouble, "checkUp": self._checks.state()}

    def _choices(self, request: Request) -> Response:
        settings = self._device.settings
        pins = [[name, self._device.title(name), pin] for name, pin in to_builtins(settings.pins).items()]
        choices = {
            "camera": _kind_of(settings.camera),
            "soundCard": settings.sound_card,
            "soundCards": ({settings.sound_card: settings.sound_card} if settings.sound_card else {}) | sound_cards(),
            "buttons": settings.buttons,
            "pins": pins if has_pins() else None,
            "header": {pin: header_pin(pin) for pin in FREE_PINS},
        }
        return JSONResponse(choices)

    def _choose(self, choices: _Choices) -> None:
        changes: dict[str, Any] = to_builtins(choices)
        # A path would let a phone read this computer's files.
        if isinstance(choices.camera, str) and _kind_of(choices.camera) == "other":
            raise InputError(_(BAD_ADDRESS))
        pins = to_builtins(self._device.settings.pins) | changes.get("pins", {})
        if len(set(pins.values())) < len(pins):
            raise InputError(_("Two parts have the same pin. Give each a pin of its own."))
        self._device.change(changes)

    def _run(self, form: _Run) -> None:
        {"doctor": self._checks.examine, "wiring": self._checks.try_wiring, "stop": self._checks.stop}[form.action]()

    def _card(self, request: Request) -> Response:
        return Response(self._device.card(), media_type="image/svg+xml")


def _kind_of(camera: str | None) -> str | None:
    """An address may hold a password, so the page is told only that there is one."""
    if camera is None or is_absent(camera) or is_browser(camera) or is_device(camera):
        return camera and camera.lower()
    return "address" if is_stream(camera) else "other"

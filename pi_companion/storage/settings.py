"""The settings file: `settings.toml` in the home folder. Every key is optional."""

import re
from collections import Counter
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Annotated, Any, Literal

import tomlkit
from msgspec import Meta, to_builtins

from pi_companion.errors import InputError
from pi_companion.language import Language, _
from pi_companion.match.terms import Terms
from pi_companion.messages.validation import check
from pi_companion.storage.broker_address import BrokerAddress
from pi_companion.storage.files import home, write_whole
from pi_companion.storage.typed_files import read_toml
from pi_companion.value import Value

Pin = Annotated[int, Meta(ge=0, le=27)]


class Pins(Value):
    """The BCM number of each part's pin. Buttons go to ground, and each LED through 330 ohms to ground."""

    main_a: Pin = 5
    main_b: Pin = 6
    side_a: Pin = 16
    side_b: Pin = 26
    turn_a: Pin = 23
    turn_b: Pin = 24
    green: Pin = 17
    amber: Pin = 27
    red: Pin = 22
    cube: Pin = 25
    buzzer: Pin = 12

    def __post_init__(self) -> None:
        pin, uses = Counter(to_builtins(self).values()).most_common(1)[0]
        if uses > 1:
            names = " and ".join(name for name, each in to_builtins(self).items() if each == pin)
            raise ValueError(f"Pin {pin} is given to {names}. Give each part a pin of its own")


class PageSettings(Value):
    """Where the phone page is served."""

    host: str | None = None
    """By default this computer alone. A phone that is to be the camera is then served on every address."""
    port: Annotated[int, Meta(ge=0, le=65535)] | None = None
    """By default the usual one or, if that is taken, any that is free."""
    names: tuple[str, ...] = ()
    """Further host names that phones reach this machine by."""
    overlay_key: Annotated[str, Meta(pattern=r"^[A-Za-z0-9]{12,64}$")] | None = None
    """A stream overlay that has it shows the winning chances."""


class Speech(Value):
    """How loudly and how fully the speaker talks."""

    volume: Annotated[int, Meta(ge=0, le=100)] = 80
    detail: Literal["brief", "normal", "full"] = "normal"
    by_sight: bool = False


class Settings(Value):
    """All that the settings file can hold, with the defaults."""

    version: Literal[1] = 1
    language: Language = "en"
    camera: str | None = None
    layout: str | None = None
    board: str | None = None
    mains_hz: Literal[50, 60] = 50
    buttons: Literal[1, 4] = 4
    """A single button is shared by both players, and has the pin of `main_a`."""
    sound_card: Annotated[str, Meta(pattern=r"^[\w-]{1,32}$")] | None = None
    broker: str | None = None
    """The MQTT broker that this board publishes to."""
    pins: Pins = Pins()
    page: PageSettings = PageSettings()
    speech: Speech = Speech()
    match: Terms = Terms()

    def __post_init__(self) -> None:
        if self.broker is not None:
            BrokerAddress.parse(self.broker)

    def overridden(self, **flags: Any) -> "Settings":
        """Applies the command line's choices. A flag that is None was not given, and a dict holds a section's keys."""
        return self.changed(_given(flags))

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """Applies changes as `change_settings` writes them."""
        given = to_builtins(self)
        _merge(given, changes)
        return check(given, Settings)


def usual_settings_file() -> Path:
    return home() / "settings.toml"


def load_settings(file: Path | None = None) -> Settings:
    usual = usual_settings_file()
    return as_settings(read_toml(file or usual), file or usual) if file or usual.exists() else Settings()


def as_settings(typed: dict[str, Any], file: Path) -> Settings:
    """Checks typed settings. A language may be in capitals, and a pin written as a wiring diagram has it."""

    def pin(value: object) -> object:
        return re.sub(r"(?i)^\s*(gpio|bcm)?", "", value).strip() if isinstance(value, str) else value

    plain = dict(typed)
    if isinstance(language := typed.get("language"), str):
        plain["language"] = language.strip().lower()
    if isinstance(pins := typed.get("pins"), dict):
        plain["pins"] = {name: pin(value) for name, value in pins.items()}
    return check(plain, Settings, file)


def change_settings(file: Path, changes: Mapping[str, Any]) -> None:
    """Writes changes into the file. Comments and all other keys stay as they are, and None removes a key."""
    try:
        document = tomlkit.parse(file.read_text(encoding="utf-8-sig") if file.exists() else "version = 1\n")
        _merge(document, changes)
        may_hold_password = "broker" in document or "://" in str(document.get("camera"))
        write_whole(file, tomlkit.dumps(document).encode(), 0o600 if may_hold_password else 0o666)
    except (OSError, ValueError) as error:
        raise InputError(_("It holds for now, but could not be saved: {cause}", cause=error)) from None


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _given(each) if isinstance(each, dict) else each for key, each in flags.items() if each is not None}


def _merge(table: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, Mapping):
            table.setdefault(key, {})
            _merge(table[key], value)
        else:
            table[key] = value

"""The settings file: `settings.toml` in the home folder. Every key is optional."""

import os
from collections import Counter
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pi_companion.errors import InputError
from pi_companion.home import home
from pi_companion.language import Language, _
from pi_companion.referee.terms import Terms
from pi_companion.schema import Schema, check, load_toml


def _pin_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Give a BCM pin number from 0 to 27")
    return value.strip().upper().removeprefix("GPIO").removeprefix("BCM") if isinstance(value, str) else value


Pin = Annotated[int, BeforeValidator(_pin_number), Field(ge=0, le=27)]


class Pins(Schema):
    """BCM numbers. Buttons go to ground, and each LED through 330 ohms to ground."""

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

    @model_validator(mode="after")
    def _check_distinct(self) -> Self:
        pin, uses = Counter(pin for _, pin in self).most_common(1)[0]
        if uses > 1:
            names = " and ".join(name for name, each in self if each == pin)
            raise ValueError(f"Pin {pin} is given to {names}. Give each part a pin of its own")
        return self


class Page(Schema):
    host: str = "127.0.0.1"
    port: int = Field(default=8150, ge=0, le=65535)
    names: tuple[str, ...] = ()
    """Further host names that phones reach this machine by."""


class Speech(Schema):
    volume: int = Field(default=80, ge=0, le=100)
    detail: Literal["brief", "normal", "full"] = "normal"
    by_sight: bool = False


class Settings(Schema):
    version: Literal[1] = 1
    language: Annotated[Language, BeforeValidator(lambda value: str(value).strip().lower())] = "en"
    camera: str | None = None
    layout: str | None = None
    board: str | None = None
    mains_hz: Literal[50, 60] = 50
    pins: Pins = Pins()
    page: Page = Page()
    speech: Speech = Speech()
    match: Terms = Terms()

    def overridden(self, **flags: Any) -> "Settings":
        """With the command line's choices. A flag that is None was not given, and a dict is a table's keys."""
        given = self.model_dump(exclude_unset=True)
        for key, value in flags.items():
            if isinstance(value, dict):
                given[key] = given.get(key, {}) | {name: each for name, each in value.items() if each is not None}
            elif value is not None:
                given[key] = value
        return check(given, Settings)


def usual_settings_file() -> Path:
    return home() / "settings.toml"


def load_settings(file: Path | None = None) -> Settings:
    usual = usual_settings_file()
    return load_toml(file or usual, Settings) if file or usual.exists() else Settings()


def change_settings(file: Path, changes: Mapping[str, Any]) -> None:
    """Comments and all other keys stay as they are. None removes a key."""
    import tomlkit

    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        document = tomlkit.parse(file.read_text(encoding="utf-8-sig") if file.exists() else "version = 1\n")
        _merge(document, changes)
        with (part := file.with_suffix(".part")).open("w", encoding="utf-8") as stream:
            stream.write(tomlkit.dumps(document))
            stream.flush()
            # Or a pulled plug could leave the new name on an empty file.
            os.fsync(stream)
        part.replace(file)
    except (OSError, ValueError) as error:
        raise InputError(_("It holds for now, but could not be saved: {cause}", cause=error)) from None


def _merge(table: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(value, Mapping):
            table.setdefault(key, {})
            _merge(table[key], value)
        else:
            table[key] = value

"""Settings from the SD card's boot partition, which any computer can edit.

What has changed there since the last start is carried into the home folder's settings. So the latest change wins,
whether it was made on the card or on the phone page, and the service never writes to the card's fragile FAT.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from pi_companion.errors import InputError
from pi_companion.hardware.cameras import is_device, open_camera
from pi_companion.home import home
from pi_companion.language import N_
from pi_companion.layout import load_layout
from pi_companion.notices import DeviceNews
from pi_companion.saved_boards import load_board
from pi_companion.schema import check, load_toml
from pi_companion.settings import Settings, load_settings

BOOT_FILE = Path("/boot/firmware/pi-companion.toml")
IGNORED = N_("The settings file has a mistake, and is ignored.")


def usable_settings(boot_file: Path = BOOT_FILE) -> tuple[Settings, DeviceNews | None]:
    """A device with no screen must start whatever its files hold: with its last settings, or else the defaults."""
    try:
        return _adopted(boot_file), None
    except (InputError, OSError) as error:
        news = DeviceNews(IGNORED, working=False, detail=str(error).removeprefix(f"{boot_file}: "))
    with suppress(InputError):
        return checked(load_settings()), news
    return Settings(), news


def checked(settings: Settings) -> Settings:
    """What they name must exist too."""
    if settings.layout:
        load_layout(settings.layout)
    if settings.board:
        load_board(settings.board)
    if settings.camera not in (None, "simulated") and not is_device(settings.camera):
        open_camera(settings.camera).close()
    return settings


def _adopted(boot_file: Path) -> Settings:
    own_file, seen_file = home() / "settings.toml", home() / "boot-settings.toml"
    old, new = (load_toml(file, dict) if file.exists() else {} for file in (seen_file, boot_file))
    settings = load_settings()
    if new == old:
        return checked(settings)
    document = tomlkit.parse(own_file.read_text(encoding="utf-8-sig") if own_file.exists() else "")
    check(new, Settings)
    _carry_over(old, new, document)
    settings = checked(check(document.unwrap(), Settings))
    _write(own_file, document)
    _write(seen_file, new)
    return settings


def _carry_over(old: dict[str, Any], new: dict[str, Any], table: dict[str, Any]) -> None:
    for key, value in (old | new).items():
        if isinstance(value, dict):
            _carry_over(old.get(key, {}), new.get(key, {}), table.setdefault(key, {}))
        elif key not in new:
            table.pop(key, None)
        elif value != old.get(key):
            table[key] = value


def _write(file: Path, content: dict[str, Any]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.with_suffix(".part").open("w", encoding="utf-8") as stream:
        tomlkit.dump(content, stream)
        stream.flush()
        os.fsync(stream)
    file.with_suffix(".part").replace(file)

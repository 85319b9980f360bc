"""Settings from the SD card's boot partition, which any computer can edit.

What has changed there since the last start is carried into the home folder's settings. So the latest change wins,
whether it was made on the card or on the phone page, and the service never writes to the card's fragile FAT.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pi_companion.errors import InputError
from pi_companion.hardware.cameras import is_device, is_stream, open_camera
from pi_companion.language import N_
from pi_companion.messages.notices import DeviceNews
from pi_companion.messages.validation import FileError
from pi_companion.storage.files import home, write_whole
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.saved_boards import load_board
from pi_companion.storage.settings import Settings, as_settings, change_settings, load_settings, usual_settings_file
from pi_companion.storage.typed_files import read_toml

BOOT_FILE = Path("/boot/firmware/pi-companion.toml")
IGNORED = N_("The settings file has a mistake, and is ignored.")


def usable_settings(boot_file: Path = BOOT_FILE) -> tuple[Settings, DeviceNews | None]:
    """A device with no screen must start whatever its files hold: with its last settings, or else the defaults."""
    try:
        return _adopted(boot_file), None
    except FileError as error:
        detail = error.cause if error.file == boot_file else f"{error.file.name}: {error.cause}"
    except (InputError, OSError) as error:
        detail = str(error)
    news = DeviceNews(IGNORED, working=False, detail=detail)
    with suppress(InputError):
        return checked(load_settings()), news
    return Settings(), news


def checked(settings: Settings) -> Settings:
    """Returns the settings if the layout, board and camera that they name exist, and raises InputError if not."""
    if settings.layout:
        load_layout(settings.layout)
    if settings.board:
        load_board(settings.board)
    if settings.camera not in (None, "simulated") and not (is_device(settings.camera) or is_stream(settings.camera)):
        open_camera(settings.camera).close()
    return settings


def _adopted(boot_file: Path) -> Settings:
    """Carries the card's changes into the home folder's settings, once a trial copy shows that they work."""
    own_file = usual_settings_file()
    seen_file = home() / "boot-settings.toml"
    trial_file = home() / "trial.toml"
    old, new = (read_toml(file) if file.exists() else {} for file in (seen_file, boot_file))
    as_settings(new, boot_file)
    if changes := _changes(old, new):
        write_whole(trial_file, own_file.read_bytes() if own_file.exists() else b"")
        change_settings(trial_file, changes)
        checked(as_settings(read_toml(trial_file), boot_file))
        trial_file.replace(own_file)
        change_settings(seen_file, changes)
    return checked(load_settings())


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The keys whose values differ, with None for a key that is gone."""
    return {
        key: _changes(old.get(key, {}), new.get(key, {})) if isinstance(value, dict) else new.get(key)
        for key, value in (old | new).items()
        if old.get(key) != new.get(key)
    }

"""The settings that a live table runs on, and starting it again when the page changes its hardware."""

from pathlib import Path

from pi_companion.appliance.card import card
from pi_companion.appliance.doctor import TITLES
from pi_companion.errors import InputError
from pi_companion.hardware.cameras import Camera, GuardedCamera
from pi_companion.language import _
from pi_companion.storage.settings import Settings, change_settings
from pi_companion.value import Json


class RestartError(Exception):
    """Ends a session, so that another can begin with the new settings. The journal carries the match over."""


class LiveDevice:
    """The settings of a live table: those it was started with, and all that the page has changed since."""

    def __init__(self, settings: Settings, file: Path, *, is_recording: bool) -> None:
        self.settings = settings
        self.camera: Camera | None = None
        self._file, self._is_recording = file, is_recording
        self._needs_restart = False

    @property
    def has_camera_trouble(self) -> bool:
        return isinstance(self.camera, GuardedCamera) and self.camera.fault is not None

    def save(self, changes: Json) -> None:
        """Keeps changes that are in force already. They win over the command line from now on."""
        self.settings = self.settings.changed(changes)
        change_settings(self._file, changes)

    def change(self, changes: Json) -> None:
        """Keeps changes that need a restart, which follows at the next tick."""
        if self._is_recording:
            raise InputError(_("This cannot be changed while the session is being recorded."))
        before = self.settings
        try:
            self.save(changes)
        finally:
            self._needs_restart |= self.settings != before

    def restart_if_changed(self) -> None:
        if self._needs_restart:
            self._needs_restart = False
            raise RestartError

    def card(self) -> str:
        return card(one_button=self.settings.buttons == 1)

    def title(self, part: str) -> str:
        return _(TITLES[part])

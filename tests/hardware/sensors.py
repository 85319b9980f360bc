"""A sensor for the guarded camera's child process. Files in its folder say how it behaves."""

import os
import time

import numpy as np

from pi_companion.hardware.cameras import CameraError


class FileSensor:
    def __init__(self, folder):
        if (folder / "unplugged").exists():
            raise CameraError("Nothing is plugged in.")
        self._folder, self._hold = folder, None
        (folder / "pid").write_text(str(os.getpid()))

    def pass_frame(self, *, hold):
        self._hold = hold
        time.sleep(0.01)
        if (self._folder / "hung").exists():
            (self._folder / "hung").unlink()
            time.sleep(600)
        if (self._folder / "unplugged").exists():
            raise CameraError("It is gone.")

    def capture(self):
        (self._folder / "captured").touch()
        return np.full((72, 128, 3), self._hold is True, np.uint8)

    def preview(self):
        return np.full((18, 32, 3), self._hold is True, np.uint8)

"""Gives the real `pi-companion run` a USB camera and a finger. Both are worked through the folder in `STAND_INS`."""

import os
import sys
import threading
import time
from functools import partial
from pathlib import Path

FRAME_SECONDS = 1 / 30
FOLDER = Path(os.environ["STAND_INS"])


def plug_in_camera():
    import cv2
    import numpy as np

    class Webcam:
        """It sends the JPEGs of `view` in turn, as Video4Linux does with conversion off, and has no other size."""

        def __init__(self, number):
            self._frames = 0

        def isOpened(self):  # noqa: N802
            return True

        def set(self, name, value):
            return True

        def get(self, name):
            is_width = name == cv2.CAP_PROP_FRAME_WIDTH
            return int((FOLDER / "view/width").read_text()) if is_width else cv2.VideoWriter.fourcc(*"MJPG")

        def grab(self):
            time.sleep(-time.monotonic() % FRAME_SECONDS)
            return True

        def read(self):
            files, self._frames = sorted(FOLDER.glob("view/*.jpg")), self._frames + 1
            return self.grab(), np.fromfile(files[self._frames % len(files)], np.uint8)[None]

    cv2.VideoCapture = Webcam


def press_buttons():
    """Like lgpio's thread, it sleeps in the kernel until an edge comes, and must then win the interpreter's lock."""
    with (FOLDER / "presses").open() as presses, (FOLDER / "clicks").open("w", buffering=1) as clicks:
        for line in presses:
            pressed, button, buzzer = line.split()
            factory = sys.modules["gpiozero"].Device.pin_factory
            button, buzzer = factory.pin(int(button)), factory.pin(int(buzzer))
            sounded = []
            buzzer._set_state = partial(hear, buzzer, sounded)
            button.drive_low()
            time.sleep(0.1)
            button.drive_high()
            print(sounded[0] - float(pressed), file=clicks)


def hear(buzzer, sounded, level):
    """A tune that is still playing, from a thread of its own, does not count."""
    type(buzzer)._set_state(buzzer, level)
    if level and threading.current_thread().name == "finger":
        sounded.append(time.monotonic())


if "pi_companion.hardware.cameras.sensor_process" in sys.orig_argv:
    plug_in_camera()
elif "run" in sys.orig_argv and (FOLDER / "presses").exists():
    os.environ |= {"GPIOZERO_PIN_FACTORY": "mock", "GPIOZERO_MOCK_PIN_CLASS": "mockpwmpin"}
    threading.Thread(target=press_buttons, name="finger", daemon=True).start()

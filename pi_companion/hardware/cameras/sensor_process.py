"""The process that holds a real camera for `guarded`. Its arguments are its socket's descriptor and its parent's ID."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

import cv2  # noqa: F401 - every sensor needs it, and it loads while the parent reads its settings.
import numpy as np

from pi_companion.arrays import Picture
from pi_companion.hardware.cameras.interface import FROZEN, CameraError, Sensor

FLAT_LEVELS = 20
"""A picture with no more contrast than this, such as a black one, may well have no noise either."""
ORPHAN_SECONDS = 1.0
FIRST_REQUEST_SECONDS = 0.02
"""It usually follows the opening at once, and passing a frame meanwhile would hold it up by a whole one."""


def serve(pipe: Connection) -> None:
    """It is first sent how to open the sensor, and answers with why that failed, or None."""
    open_sensor: Callable[[], Sensor] = pipe.recv()
    try:
        sensor, hold = open_sensor(), True
        sensor.preview()
    except CameraError as error:
        pipe.send(str(error))
        return
    pipe.send(None)
    pipe.poll(FIRST_REQUEST_SECONDS)
    samples: dict[str, Picture] = {}
    while True:
        while not pipe.poll():
            sensor.pass_frame(hold=hold)
        method, hold = pipe.recv()
        picture = getattr(sensor, method)()
        before, samples[method] = samples.get(method), picture[::8, ::8].copy()
        is_repeat = before is not None and np.array_equal(before, samples[method])
        if is_repeat and np.ptp(samples[method]) > FLAT_LEVELS and _is_frozen(sensor):
            pipe.send(FROZEN)
        else:
            _send(pipe, picture)
        del picture


def _send(pipe: Connection, picture: Picture) -> None:
    """Its shape, and then its bare bytes. Pickling would copy it twice at each end."""
    pipe.send(picture.shape)
    with open(pipe.fileno(), "wb", closefd=False) as stream:
        stream.write(np.ascontiguousarray(picture).data)


def _is_frozen(sensor: Sensor) -> bool:
    """However still the table, a working sensor's noise differs from frame to frame."""
    return sensor.has_noise and np.array_equal(sensor.capture(), sensor.capture())


def _end_with(parent: int) -> None:
    """Stuck in the driver, this process would not see its socket close, and would keep the camera from the next."""
    while os.getppid() == parent:
        time.sleep(ORPHAN_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[int(sys.argv[2])], daemon=True).start()
    with suppress(EOFError, ConnectionError, CameraError):
        serve(Connection(int(sys.argv[1])))

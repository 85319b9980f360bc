"""Shows the simulated table to a guarded camera, whose sensor is in another process."""

import threading
import time
from contextlib import suppress
from multiprocessing.connection import Client, Listener

import numpy as np


class RelayedSensor:
    has_noise = True

    def __init__(self, address):
        self._relay = Client(address)

    def pass_frame(self, *, hold):
        time.sleep(0.003)

    def capture(self):
        self._relay.send("capture")
        return self._relay.recv()

    def preview(self):
        self._relay.send("preview")
        return self._relay.recv()


class Relay:
    """Opening the sensor again thaws it, as it does a real one."""

    def __init__(self, camera):
        self.is_frozen = self.is_black = False
        self._camera, self._listener, self._rng = camera, Listener(), np.random.default_rng(0)
        self.address = self._listener.address
        threading.Thread(target=self._serve, name="relay", daemon=True).start()

    def close(self):
        self._listener.close()

    def _serve(self):
        with suppress(OSError):
            while True:
                with self._listener.accept() as sensor, suppress(EOFError, ConnectionError):
                    self.is_frozen, last = False, {}
                    while method := sensor.recv():
                        if not (self.is_frozen and method in last):
                            last[method] = self._picture(method)
                        sensor.send(last[method])

    def _picture(self, method):
        picture = getattr(self._camera, method)()
        if method == "preview":
            # The simulator keeps a preview for as long as nothing moves, and a real one has noise.
            picture = picture ^ self._rng.integers(2, size=picture.shape, dtype=np.uint8)
        return np.zeros_like(picture) if self.is_black else picture

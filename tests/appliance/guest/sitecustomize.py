"""Makes every Python in the guest see a Pi, as far as a PC can be one. The unit and the product stay as they are."""

import mmap
import os
import sys
import threading
import time
from pathlib import Path
from unittest.mock import Mock

BUTTONS = Path("/run/virtual-pi-buttons")


class Mapping:
    """picamera2 maps as many bytes as the pipeline says it used, and the virtual one does not say."""

    def __init__(self, allocator, buffer, write):
        self._planes = buffer.planes

    def __enter__(self):
        return mmap.mmap(self._planes[0].fd, sum(plane.length for plane in self._planes))

    def __exit__(self, *error):
        pass


def fit_picamera2():
    """libcamera's virtual pipeline has no raw stream, allocates its own buffers, and has no frame rate or noise."""
    sys.modules["kms"] = Mock()
    import numpy as np
    from picamera2 import CompletedRequest, Picamera2, picamera2
    from picamera2.allocators import Allocator, LibcameraAllocator

    size, begin, make_array = (1280, 960), Picamera2.__init__, CompletedRequest.make_array

    def make_noisy_array(self, name):
        pixels = make_array(self, name)
        pixels[::8, ::8] ^= np.random.default_rng().integers(2, size=pixels[::8, ::8].shape, dtype=np.uint8)
        return pixels

    def init(self):
        begin(self, allocator=Allocator())
        self.allocator = LibcameraAllocator(self.camera)
        self.allocator.sync = Mapping
        self.post_callback = lambda request: time.sleep(0.1)

    Picamera2.__init__, picamera2.DmaAllocator = init, Allocator
    CompletedRequest.make_array = make_noisy_array
    Picamera2._get_raw_modes = lambda self: [{"format": "NV12", "size": size}]
    Picamera2.sensor_modes = [{"size": size, "crop_limits": (0, 0, *size)}]


def press_buttons():
    """Each line in the pipe is a time in seconds, then the pins to hold low for that long."""
    while True:
        seconds, *numbers = BUTTONS.read_text().split()
        pins = [sys.modules["gpiozero"].Device.pin_factory.pin(int(number)) for number in numbers]
        for pin in pins:
            pin.drive_low()
        time.sleep(float(seconds))
        for pin in pins:
            pin.drive_high()


if "pi_companion.hardware.cameras.sensor_process" in sys.orig_argv:
    fit_picamera2()
elif {"run", "doctor"} & set(sys.orig_argv):
    from smbus2 import SMBus

    os.environ |= {"GPIOZERO_PIN_FACTORY": "mock", "GPIOZERO_MOCK_PIN_CLASS": "mockpwmpin"}
    # The kernel's stub chip takes the display's commands, but not its pictures.
    SMBus.i2c_rdwr = lambda *messages: None
    threading.Thread(target=press_buttons, daemon=True).start()

"""Chromium as a phone whose camera shows whatever picture a test gives it."""

import shutil

import cv2

from pi_companion.simulator.looks import PICTURE_SIZE

HEADER = "YUV4MPEG2 W{} H{} F15:1 Ip A1:1 C420jpeg\nFRAME\n"
WAIT_FOR_FRAMES = """async () => {
    const video = document.querySelector("video.sent");
    const frame = () => new Promise((resume) => (video.requestVideoFrameCallback(resume), setTimeout(resume, 2000)));
    for (let count = 0; video?.srcObject && count < 3; count++) await frame();
}"""


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


class ChromiumCamera:
    """Its video is a file of one frame, which Chromium reads again for every frame, and `show` overwrites."""

    def __init__(self, playwright, folder, size=PICTURE_SIZE):
        self._file, self._header, self._size = folder / "camera.y4m", HEADER.format(*size).encode(), size
        self._file.write_bytes(self._header + bytes(size[0] * size[1] * 3 // 2))
        flags = [
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={self._file}",
            "--disable-gpu",
        ]
        self.browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        self.context = self.browser.new_context(ignore_https_errors=True, viewport={"width": 375, "height": 553})
        self.page, self.errors = self.context.new_page(), []
        self.page.on("pageerror", self.errors.append)

    def show(self, picture):
        with self._file.open("r+b") as video:
            video.seek(len(self._header))
            video.write(cv2.cvtColor(cv2.resize(picture, self._size), cv2.COLOR_BGR2YUV_I420).tobytes())
        self.page.evaluate(WAIT_FOR_FRAMES)

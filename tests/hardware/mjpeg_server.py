"""A network camera on loopback, which asks for a password and streams whatever picture it is shown."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

from pi_companion.pictures import to_jpeg

PASSWORD = "s3cret@word"
FRAME_SECONDS = 0.04
FRAMES_IN_FLIGHT = 4


class MjpegServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.jpeg, self.is_on = b"", True
        self.address = f"http://admin:{quote(PASSWORD)}@127.0.0.1:{self.server_port}/video"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def show(self, picture):
        self.jpeg = to_jpeg(picture)
        time.sleep(FRAMES_IN_FLIGHT * FRAME_SECONDS)

    def server_close(self):
        self.is_on = False
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode():
            self._begin(401, "WWW-Authenticate", 'Basic realm="camera"')
        elif self.path != "/video":
            self._begin(200, "Content-Type", "text/html")
            self.wfile.write(b"<html>A camera's own page</html>")
        else:
            self._begin(200, "Content-Type", "multipart/x-mixed-replace; boundary=frame")
            with suppress(OSError):
                while self.server.is_on:
                    jpeg = self.server.jpeg
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                    time.sleep(FRAME_SECONDS)

    def log_message(self, *arguments):
        """The tests' output stays clean."""

    def _begin(self, status, *header):
        self.send_response(status)
        self.send_header(*header)
        self.end_headers()

"""A network camera on loopback, which asks for a password and sends one picture as H.264 over RTSP."""

import base64
import itertools
import struct
import threading
import time
from contextlib import suppress
from http.client import parse_headers
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import quote

import av

from tests.hardware.mjpeg_server import PASSWORD

RATE = 10
CLOCK_HZ = 90_000
PAYLOAD_TYPE = 96
SDP = f"v=0\r\ns=camera\r\nm=video 0 RTP/AVP {PAYLOAD_TYPE}\r\na=rtpmap:{PAYLOAD_TYPE} H264/{CLOCK_HZ}\r\n"


class RtspServer(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, picture):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.frames = _encoded(picture)
        self.address = f"rtsp://admin:{quote(PASSWORD)}@127.0.0.1:{self.server_address[1]}/video"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


def _encoded(picture):
    """One second of frames, each as its units, of which every one fits a packet."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width = picture.shape[:2]
    encoder.pix_fmt, encoder.framerate = "yuv420p", RATE
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "x264-params": "slice-max-size=1400"}
    packets = [each for _ in range(RATE) for each in encoder.encode(av.VideoFrame.from_ndarray(picture, "bgr24"))]
    return [[unit.rstrip(b"\0") for unit in bytes(packet).split(b"\0\0\1")[1:]] for packet in packets]


class _Handler(StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while method := self.rfile.readline().partition(b" ")[0]:
                headers = parse_headers(self.rfile)
                if headers["Authorization"] != "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode():
                    self._answer(headers, "401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"')
                elif method == b"DESCRIBE":
                    self._answer(headers, "200 OK", f"Content-Length: {len(SDP)}", SDP)
                else:
                    self._answer(headers, "200 OK", "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1")
                    if method == b"PLAY":
                        self._play()

    def _answer(self, request, status, headers, body=""):
        self.wfile.write(f"RTSP/1.0 {status}\r\nCSeq: {request['CSeq']}\r\n{headers}\r\n\r\n{body}".encode())

    def _play(self):
        sequence = itertools.count()
        for number, units in enumerate(itertools.cycle(self.server.frames)):
            for unit in units:
                kind = PAYLOAD_TYPE | (0x80 if unit is units[-1] else 0)
                packet = struct.pack("!BBHII", 0x80, kind, next(sequence) % 2**16, number * CLOCK_HZ // RATE, 1) + unit
                self.wfile.write(struct.pack("!cBH", b"$", 0, len(packet)) + packet)
            time.sleep(1 / RATE)

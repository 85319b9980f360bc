"""The real `pi-companion run`, under a stand-in for a USB camera that shows the simulated table."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import cv2
import httpx
import psutil

from pi_companion.pictures import to_jpeg
from pi_companion.rules import Position
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout

COMMAND = [sys.executable, "-m", "pi_companion"]
READY = "Light's home is"
FRAMES = 7


class Studio:
    """Sets of frames that differ only in their noise, and the one that the camera shows."""

    def __init__(self, folder, size=(1280, 720)):
        self.folder, self._size = folder, size
        width = min(size[0], 1600)
        self._table = SimulatedTable(load_layout("classic"), 1, (width, width * size[1] // size[0]))
        stand_ins = Path(__file__).with_name("stand_ins")
        self.environment = os.environ | {"PI_COMPANION_HOME": str(folder / "home"), "STAND_INS": str(folder)}
        self.environment["PYTHONPATH"] = os.pathsep.join([str(stand_ins), os.environ.get("PYTHONPATH", "")])
        self.show(Position.opening())
        self.call("calibrate", "table", "--photo", folder / "view/0.jpg")

    def call(self, *arguments):
        subprocess.run([*COMMAND, *arguments], env=self.environment, check=True, capture_output=True)

    def show(self, board):
        frames = self.folder / board.id.encode().hex()
        if not frames.exists():
            frames.mkdir(parents=True)
            (frames / "width").write_text(str(self._size[0]))
            self._table.arrange(board)
            for number in range(FRAMES):
                (frames / f"{number}.jpg").write_bytes(to_jpeg(cv2.resize(self._table.photograph(), self._size)))
        (self.folder / "next").symlink_to(frames)
        (self.folder / "next").replace(self.folder / "view")


class Running(ExitStack):
    def __init__(self, studio, *flags, **environment):
        super().__init__()
        command = [*COMMAND, "run", "--camera", "usb", "--board", "table", "--port", "0", "--new", *flags]
        self.lines, self._began = [], time.monotonic()
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(command, env=studio.environment | environment, text=True, **pipes)
        self.enter_context(process)
        self._process = psutil.Process(process.pid)
        (listener := threading.Thread(target=self._listen, args=(process.stdout,))).start()
        self.callback(listener.join)
        self.callback(process.kill)
        self.callback(process.wait, 20)
        self.callback(process.terminate)

    def _listen(self, stream):
        for line in stream:
            self.lines.append((time.monotonic() - self._began, line))

    def heard(self, words, since=0):
        """Waits for a line with these words, and gives its time from the start, and its text."""
        deadline = time.monotonic() + 60
        while not (found := [each for each in self.lines[since:] if words in each[1]]):
            assert time.monotonic() < deadline, (words, self.lines)
            time.sleep(0.05)
        return found[0]

    def client(self):
        address = self.heard("The page is at")[1].split()[-1]
        return self.enter_context(httpx.Client(base_url=f"{address}api", timeout=60, trust_env=False))

    def processor_seconds(self):
        return sum(sum(each.cpu_times()[:2]) for each in self.own_processes())

    def megabytes(self):
        """The libraries that the processes share count once."""
        sizes = []
        for each in self.own_processes():
            with suppress(psutil.Error):
                sizes.append(each.memory_info())
        return (sum(size.rss - size.shared for size in sizes) + max(size.shared for size in sizes)) / 2**20

    def own_processes(self):
        """A child that has not yet become gnubg or the voice has its parent's command line, and its very memory."""
        found = [self._process]
        for child in self._process.children():
            with suppress(psutil.Error):
                if (line := child.cmdline())[:1] == [sys.executable] and line != self._process.cmdline():
                    found.append(child)
        return found

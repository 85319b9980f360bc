import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios

import pytest

PATIENCE_SECONDS = 60


@pytest.mark.parametrize("layout", ["classic", "joompex"])
def test_the_headless_demo_referees_a_whole_game(command, layout):
    tally = command.json("demo", "--headless", "--seed", 1, "--layout", layout)
    assert tally["turns"] > 30
    assert tally["illegal_caught"] == tally["illegal_made"] > 0
    assert tally["false_alarms"] == tally["wrong_records"] == 0


@pytest.mark.parametrize(
    "arguments", [["demo", "--terminal", "--seed", "2"], ["run", "--camera", "simulated"]], ids=["demo", "run"]
)
def test_keys_stand_in_for_the_buttons_in_a_terminal(arguments):
    keyboard, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 200, 0, 0))
    environment = os.environ | {
        "TERM": "xterm",
        "GPIOZERO_PIN_FACTORY": "mock",
        "GPIOZERO_MOCK_PIN_CLASS": "mockpwmpin",
    }
    process = subprocess.Popen(
        [sys.executable, "-m", "pi_companion", *arguments],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        env=environment,
    )

    def expect(pattern, then):
        shown = ""
        for _ in range(PATIENCE_SECONDS * 100):
            assert select.select([keyboard], [], [], PATIENCE_SECONDS)[0], shown
            shown = shown[-4000:] + os.read(keyboard, 65536).decode(errors="ignore")
            if re.search(pattern, shown):
                return os.write(keyboard, then.encode())
        pytest.fail(f"{pattern} never came")

    try:
        expect("Waiting for the board|Who plays light", then="u")
        expect("Who plays light", then="l")
        expect("(?s)light B.* rolls ", then="e8/7\r")
        expect("Illegal", then="q")
        while process.poll() is None:
            if select.select([keyboard], [], [], 0.1)[0]:
                os.read(keyboard, 65536)
        assert process.returncode == 0
    finally:
        process.kill()
        os.close(keyboard)
        os.close(terminal)

import json
import re
import subprocess
from pathlib import Path

from machine import run, unit

UNITS = Path("/etc/systemd/system")


def test_the_hardening_lets_it_reach_camera_display_sound_and_gnubg():
    """The doctor runs under the unit's own lines."""
    lines = re.sub(
        r"(?m)^(Type|Restart|WatchdogSec|TimeoutStartSec)=.*", "", (UNITS / "pi-companion.service").read_text()
    )
    lines = re.sub(r" run --appliance.*", " doctor --json\nType=oneshot\nStandardOutput=file:/run/doctor.json", lines)
    (UNITS / "doctor.service").write_text(lines)
    run("systemctl", "stop", "pi-companion")
    assert unit("Result") == "success"
    subprocess.run(["systemctl", "start", "doctor"], check=False)
    checks = json.loads(Path("/run/doctor.json").read_text())["checks"]
    assert {"settings", "camera", "display", "sound", "gnubg", "disk"} <= {c["name"] for c in checks if c["ok"]}, checks

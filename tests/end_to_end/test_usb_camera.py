"""The real program, with the speed benchmark's stand-in for a USB camera."""

import psutil

from pi_companion.rules import Position
from tests.benchmarks.speed.live import press, tell
from tests.benchmarks.speed.running import READY, Running, Studio


def test_a_12_megapixel_camera_referees_a_saved_board_and_ends_with_the_program(tmp_path):
    studio = Studio(tmp_path, (4000, 3000))
    with Running(studio, "--own-dice") as running:
        running.heard(READY)
        press(client := running.client())
        tell(client, event="roll", player="light", dice=[3, 1])
        studio.show(Position.opening().play("8/5 6/5").result.turned)
        tell(client, event="done")
        running.heard("Light plays 8/5 6/5")
        processes = running.own_processes()
    assert len(processes) == 2
    assert psutil.wait_procs(processes, timeout=20)[1] == []
    assert not any("Traceback" in line for _, line in running.lines)

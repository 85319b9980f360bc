from pi_companion.match.terms import Terms
from pi_companion.rules import Position
from pi_companion.session.scheduler import RETRY_SECONDS
from pi_companion.session.session import Session
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.table import SimulatedCamera, SimulatedTable
from pi_companion.storage.layouts import load_layout


def test_a_wrong_set_up_is_soon_left_alone_until_anything_changes():
    table, time, captures = SimulatedTable(load_layout("classic"), 1), Fingers(None, None), []
    camera = SimulatedCamera(lambda: captures.append(1) or table.photograph(), table.camera.preview)

    def looks_in_six_tries():
        captures.clear()
        for _ in range(6):
            time.wait(2)
            session.tick()
            session.finish()
        return len(captures)

    with Session(camera, clock=time.clock) as session:
        session.start(Terms())
        session.finish()
        table.arrange(Position.opening().play("6/5").result.turned)
        assert 1 < looks_in_six_tries() < 4
        assert looks_in_six_tries() == 0
        table.arrange(Position.opening().play("8/5").result.turned)
        assert looks_in_six_tries() > 0
        time.wait(RETRY_SECONDS)
        assert looks_in_six_tries() == 1

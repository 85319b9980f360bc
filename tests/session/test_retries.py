from pi_companion.rules import Position
from pi_companion.session.observer import VisionResult
from pi_companion.session.retries import RETRY_SECONDS, Retries
from pi_companion.simulator.table import SimulatedTable
from pi_companion.storage.layouts import load_layout


def test_an_untouched_table_is_soon_left_alone_until_anything_changes():
    table = SimulatedTable(load_layout("classic"), 1)
    retries = Retries(table.camera)

    def looks(task, seconds):
        return sum(retries.run(VisionResult, task, seconds) is not None for _ in range(6))

    assert 1 < looks("set-up", 0) < 4
    assert looks("set-up", 10) == 0
    table.arrange(Position.opening().play("6/5").result.turned)
    assert looks("set-up", 20) > 0
    assert looks("another set-up", 30) > 0
    assert looks("another set-up", 30 + RETRY_SECONDS) == 1

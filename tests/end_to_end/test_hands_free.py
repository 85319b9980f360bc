from contextlib import closing

from pi_companion.match.terms import Terms
from pi_companion.session.dice_source import Dealer
from pi_companion.session.replay import RecordedSession
from pi_companion.session.session import App
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.performance import Performance
from pi_companion.simulator.table import SimulatedCamera, SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import EVENTS_FILE, Recorder

TURNS = 3


def test_a_live_game_needs_no_button_costs_no_look_while_still_and_replays_the_same(tmp_path):
    table, time, captures = SimulatedTable(load_layout("classic"), 4), Fingers(None, None), []
    players = Performance(table, 4, time.clock)
    camera = SimulatedCamera(lambda: captures.append(time.clock()) or table.photograph(), table.camera.preview)

    def step():
        time.wait(0.25)
        app.tick()
        app.finish()

    with closing(App(camera, [], Dealer(), time.clock, recorder=Recorder(tmp_path / "session"))) as app:
        app.start(Terms(hands_free=True))
        while len(app.status.game.turns) < TURNS:
            assert time.clock() < 120
            players.go_on(app.status)
            step()
        assert app.status.game.board == table.board
        assert not any(turn.inferred or turn.doubtful for turn in app.status.game.turns)
        looks = len(captures)
        for _ in range(100):
            step()
        assert len(captures) == looks

    with closing(RecordedSession(tmp_path / "session")) as replayed:
        for line in (tmp_path / "session" / EVENTS_FILE).read_bytes().splitlines():
            assert "error" not in replayed.answer(line)
        assert replayed.app.status.game.turns == app.status.game.turns

from contextlib import closing

from pi_companion.match.terms import Terms
from pi_companion.session.replay import Replay
from pi_companion.session.session import Session
from pi_companion.session.storage import Storage
from pi_companion.simulator.fingers import Fingers
from pi_companion.simulator.hands_free_players import HandsFreePlayers
from pi_companion.simulator.table import SimulatedCamera, SimulatedTable
from pi_companion.storage.layouts import load_layout
from pi_companion.storage.recording import EVENTS_FILE, Recorder

TURNS = 3


def test_a_live_game_needs_no_button_costs_no_look_while_still_and_replays_the_same(tmp_path):
    table, time, captures = SimulatedTable(load_layout("classic"), 4), Fingers(None, None), []
    players = HandsFreePlayers(table, 4, time.clock)
    camera = SimulatedCamera(lambda: captures.append(time.clock()) or table.photograph(), table.camera.preview)

    def step():
        time.wait(0.25)
        session.tick()
        session.finish()

    with Session(camera, clock=time.clock, storage=Storage(recorder=Recorder(tmp_path / "session"))) as session:
        session.start(Terms(hands_free=True))
        while len(session.status.game.turns) < TURNS:
            assert time.clock() < 120
            players.go_on(session.status)
            step()
        assert session.status.game.board == table.board
        assert not any(turn.inferred or turn.doubtful for turn in session.status.game.turns)
        looks = len(captures)
        for _ in range(100):
            step()
        assert len(captures) == looks

    with closing(Replay(tmp_path / "session")) as replayed:
        for line in (tmp_path / "session" / EVENTS_FILE).read_bytes().splitlines():
            assert "error" not in replayed.answer(line)
        assert replayed.session.status.game.turns == session.status.game.turns

"""A simulated board whose players make a few plays, and resign as soon as a certain file exists.

python -m tests.club.hasty_board BROKER FOLDER SEED FILE
"""

import sys
import time
from pathlib import Path

from pi_companion.messages import events
from pi_companion.messages.status import Phase
from pi_companion.session.simulated_board import SimulatedBoard
from pi_companion.storage.broker_address import BrokerAddress

TURNS = 3


def main(broker, folder, seed, may_resign):
    with SimulatedBoard(BrokerAddress.parse(broker), Path(folder), int(seed)) as board:
        while True:
            status = board.session.status
            if status.phase is not Phase.BEFORE_ROLL or len(status.game.turns) < TURNS:
                board.step()
            elif Path(may_resign).exists():
                board.session.post(events.Resign(status.game.player))
                board.session.post(events.Accept(status.game.player.other))
                board.session.finish()
            time.sleep(0.03)


if __name__ == "__main__":
    main(*sys.argv[1:])

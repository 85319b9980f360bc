"""The parts for playing: the Table view, the scoreboard, set-up, stored matches, the voice and the demo."""

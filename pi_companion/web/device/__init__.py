"""The parts for the device: its settings and checks, a browser as its camera, and reports of wrong verdicts."""

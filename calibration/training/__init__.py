"""Draws training pictures, trains the reader's networks and exports them. Run `python -m calibration.training`."""

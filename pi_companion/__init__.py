"""A referee for backgammon played on a real board. `pi_companion.rules` is the public Python interface."""

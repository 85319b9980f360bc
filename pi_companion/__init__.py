"""A referee for backgammon played on a real board. Its public Python interface is in `rules` and `session`."""

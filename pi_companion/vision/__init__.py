"""A picture in, an Observation out: find the board, flatten it, detect checkers, notice hands. It knows no turns."""

"""A picture in, a Reading out: find the board, flatten it, detect the checkers, notice hands. It knows no turns."""

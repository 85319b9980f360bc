"""The parts for a club: its own page, and a board's link to it, corrections and stream overlay."""

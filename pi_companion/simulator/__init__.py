"""A simulated table: a camera that yields pixels and nothing else, and the players whose hands move its checkers."""

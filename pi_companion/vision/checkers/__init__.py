"""Detects the checkers on a flattened board, tells the sides apart, and weighs the count on each place."""

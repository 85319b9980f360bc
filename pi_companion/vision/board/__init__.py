"""Finds the board in a picture, flattens it, and follows it when it is nudged."""

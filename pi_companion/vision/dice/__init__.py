"""Finds the dice in a picture, and reads their top faces."""

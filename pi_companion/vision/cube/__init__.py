"""Finds the doubling cube in a picture, and says where it lies."""

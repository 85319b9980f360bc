"""Trains the network that spots the doubling cube and the dice on a flattened board."""

"""Reads, checks and writes the match files that other backgammon programs use."""

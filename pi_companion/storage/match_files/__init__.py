"""Reads, checks and writes the match files that other backgammon programs use: .mat, and GNU Backgammon's .sgf.

Both readers give the types in `contents`. Start at `mat_check`, which opens either kind of file.
"""

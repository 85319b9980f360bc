"""Grades the tracker on simulated matches, and fits its weights to them. It is not in the wheel."""

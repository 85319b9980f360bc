"""What is kept of a match: the journal in SQLite, recordings for `replay`, and .mat files."""

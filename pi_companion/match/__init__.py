"""What was decided: the terms of a match, its facts, and the `Game` and `Match` that those facts add up to."""

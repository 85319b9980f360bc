"""The coach's parts: hints and lessons at the table, any position, pupils, and reviews."""

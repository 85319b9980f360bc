"""The table in a terminal: what is drawn, and the keys that stand in for the buttons."""

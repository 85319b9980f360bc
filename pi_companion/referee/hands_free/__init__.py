"""Follows a game in which nobody presses a button, from views of the table at rest."""

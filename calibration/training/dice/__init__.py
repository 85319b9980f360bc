"""Draws dice, and trains the two networks that find and read them."""

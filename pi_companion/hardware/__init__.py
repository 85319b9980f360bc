"""Cameras, the button and LED panel, and the dice. Thin: no game logic."""

"""Cameras, and the button and LED panel. Thin: no game logic."""

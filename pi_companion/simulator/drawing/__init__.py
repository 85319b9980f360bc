"""Draws a table as a camera would see it. The simulated camera and the training pictures both use it.

Everything is painted on the plane of the board. A raised thing is painted where the camera sees it against that plane,
so one warp gives true perspective, with thick checkers and walls that hide them.
"""

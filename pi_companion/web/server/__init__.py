"""Serves the page: where it listens, who may ask, pairing, and the pushed state. Start at `server.Page`."""

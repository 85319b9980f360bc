"""The ways in which commands drive an `App`: live, scripted, from a recording, or from a video."""

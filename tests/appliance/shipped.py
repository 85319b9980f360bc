from pathlib import Path

PROJECT = Path(__file__).parents[2]
SYSTEMD = PROJECT / "systemd"


def program(folder, name, script):
    """One of the system's programs, for a folder on the path."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)

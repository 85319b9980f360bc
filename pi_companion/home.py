"""Where a user's settings, layouts and saved boards are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`PI_COMPANION_HOME`, or the platform's data folder. It need not exist yet."""
    chosen = os.environ.get("PI_COMPANION_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("pi-companion")

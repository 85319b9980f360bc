"""Simulated matches as the camera saw them. Observations do not depend on the tracker, so they are made only once."""

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pi_companion.board.hint import BoardHint
from pi_companion.board.observation import Observation
from pi_companion.pictures import PREVIEW_SIDE_PIXELS, shrunk
from pi_companion.session.video_playback import STEP_SECONDS
from pi_companion.simulator.video import MatchVideo
from pi_companion.storage.layouts import load_layout
from pi_companion.vision.checkers.detections import Scanner
from pi_companion.vision.observer import Observer
from pi_companion.vision.watcher import Watcher

LAYOUTS = ("classic", "classic", "joompex")
LENGTHS = (3, 5, 0, 2)
MAX_TURNS = 70
"""Most matches are cut off here, in their second or third game. Many tables teach more than many turns at one."""


@dataclass(frozen=True, slots=True)
class WatchedMatch:
    """The true record of a simulated match, and all that the watcher observed of it."""

    seed: int
    truth: dict[str, Any]
    observations: list[Observation]


def video_of(seed: int) -> MatchVideo:
    """The seed decides the board, the players' habits, the cube, the camera and the light."""
    layout, length = load_layout(LAYOUTS[seed % len(LAYOUTS)]), LENGTHS[seed % len(LENGTHS)]
    return MatchVideo(layout, seed, length, rate=1 / STEP_SECONDS, max_turns=MAX_TURNS)


def watched(seed: int, folder: Path) -> WatchedMatch:
    """Film and watch a match, unless the folder holds it from an earlier run."""
    file = folder / f"{seed}.pickle"
    if not file.exists():
        video, scanner, observations = video_of(seed), Scanner(), []
        watcher = Watcher(scanner, Observer(scanner))
        for seconds, picture in video.frames():
            moving = watcher.motion.look_due(shrunk(picture, PREVIEW_SIDE_PIXELS), seconds)
            if moving is not None and (observation := watcher.look(picture, seconds, moving, BoardHint())):
                observations.append(observation)
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(WatchedMatch(seed, video.truth, observations)))
    match: WatchedMatch = pickle.loads(file.read_bytes())
    return match

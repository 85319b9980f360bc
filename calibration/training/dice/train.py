"""Trains the two dice networks."""

from functools import partial
from pathlib import Path

import numpy as np

from calibration.training.dice import samples
from calibration.training.dice.decoys import decoys
from calibration.training.dice.models import FaceReader, face_loss, spotter, spotter_loss
from calibration.training.dice.throws import load
from calibration.training.train import fit

SPOTTER_STEPS = 15_000
FACE_STEPS = 24_000


def train_dice(work: Path, output: Path, effort: float, start: Path | None = None) -> None:
    """The spotter comes first, because the face reader learns from its mistakes."""
    throws, boards, blanks = (load(work, kind) for kind in ("throws", "boards", "blanks"))
    batches = partial(samples.spotter_batches, throws, boards, blanks)
    fit("dice-spotter", spotter, batches, spotter_loss, work, output, max(1, round(SPOTTER_STEPS * effort)), start)
    batches = partial(samples.face_batches, throws, decoys(throws, boards, blanks, output, np.random.default_rng(0)))
    fit("dice-faces", FaceReader, batches, face_loss, work, output, max(1, round(FACE_STEPS * effort)), start)

"""The cube network, what it is scored on, and its training."""

from functools import partial
from pathlib import Path

from torch import Tensor, nn
from torch.nn import functional

from calibration.training.cube import pictures, samples
from calibration.training.models import Hourglass
from calibration.training.train import fit
from pi_companion.vision.cube.network import CubeMap

STEPS = 12_000


def cube_spotter() -> nn.Module:
    model = Hourglass((16, 24, 48), (1, 2), CubeMap.LOG_SIDE + 1)
    model.get_parameter("head.bias").data[CubeMap.TOP] = -4
    return model


def cube_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    near = target[:, CubeMap.TOP]
    errors = (maps[:, CubeMap.OFFSET :] - target[:, CubeMap.OFFSET :]).abs() * near[:, None]
    marked = functional.binary_cross_entropy_with_logits(maps[:, CubeMap.MARKED], target[:, CubeMap.MARKED], near)
    return {
        "top": 40 * functional.binary_cross_entropy_with_logits(maps[:, CubeMap.TOP], near),
        "marked": 15 * marked,
        "offset": 5 * errors[:, :2].mean(),
        "side": 15 * errors[:, 2].mean(),
    }


def train_cube(work: Path, output: Path, effort: float) -> None:
    batches = partial(samples.batches, *pictures.load(work))
    fit("cube", cube_spotter, batches, cube_loss, work, output, max(1, round(STEPS * effort)))

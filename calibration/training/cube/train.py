"""The two cube networks, what each is scored on, and their training."""

from functools import partial
from pathlib import Path

from torch import Tensor, nn
from torch.nn import functional

from calibration.training.cube import close_ups, pictures, samples
from calibration.training.models import Hourglass, Residual, convolution
from calibration.training.train import fit
from pi_companion.vision.cube.network import Check, CubeMap
from pi_companion.vision.dice.networks import CROP_PIXELS
from pi_companion.vision.networks import Network

SPOTTER_STEPS = 12_000
CHECK_STEPS = 8_000


def cube_spotter() -> nn.Module:
    model = Hourglass((16, 24, 48), (1, 2), CubeMap.LOG_SIDE + 1)
    model.get_parameter("head.bias").data[CubeMap.TOP] = -4
    return model


def spotter_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    near = target[:, CubeMap.TOP]
    errors = (maps[:, CubeMap.OFFSET :] - target[:, CubeMap.OFFSET :]).abs() * near[:, None]
    marked = functional.binary_cross_entropy_with_logits(maps[:, CubeMap.MARKED], target[:, CubeMap.MARKED], near)
    return {
        "top": 40 * functional.binary_cross_entropy_with_logits(maps[:, CubeMap.TOP], near),
        "marked": 15 * marked,
        "offset": 5 * errors[:, :2].mean(),
        "side": 15 * errors[:, 2].mean(),
    }


class BlockCheck(nn.Module):
    """Says of a close-up whether it shows a cube, a die or neither, and just where."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, stride=2),
            Residual(16),
            convolution(16, 32, stride=2),
            Residual(32),
            convolution(32, 48, stride=2),
            Residual(48),
            convolution(48, 16, 1),
            nn.Conv2d(16, 48, CROP_PIXELS // 8, bias=False),
            nn.BatchNorm2d(48),
            nn.ReLU(inplace=True),
        )
        self.head = nn.Conv2d(48, Check.LOG_SIDE + 1, 1)

    def forward(self, crops: Tensor) -> Tensor:
        return self.head(self.body(crops))


def check_loss(answers: Tensor, target: Tensor) -> dict[str, Tensor]:
    answers, kind = answers.flatten(1), target[:, 0].long()
    errors = (answers[:, Check.OFFSET :] - target[:, 1:]).abs() * (kind != Check.NONE)[:, None]
    return {"kind": functional.cross_entropy(answers[:, : Check.OFFSET], kind), "place": 5 * errors.mean()}


def train_cube(work: Path, output: Path, effort: float) -> None:
    """The spotter comes first, because the check learns from its mistakes."""
    tables, blocks = pictures.load(work)
    batches = partial(samples.batches, tables, blocks)
    fit("cube-spotter", cube_spotter, batches, spotter_loss, work, output, max(1, round(SPOTTER_STEPS * effort)))
    batches = partial(close_ups.batches, tables, blocks, close_ups.mistakes(Network("cube-spotter", output), tables))
    fit("cube-check", BlockCheck, batches, check_loss, work, output, max(1, round(CHECK_STEPS * effort)))

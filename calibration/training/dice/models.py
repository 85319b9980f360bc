"""The two dice networks, and what each is scored on."""

from torch import Tensor, nn
from torch.nn import functional

from calibration.training.models import Hourglass, Residual, convolution
from pi_companion.vision.dice.networks import CROP_PIXELS, Face, Spot


def spotter() -> nn.Module:
    model = Hourglass((16, 24, 48), (1, 1), Spot.LOG_SIDE + 1)
    model.get_parameter("head.bias").data[Spot.TOP] = -4
    return model


class FaceReader(nn.Module):
    """The network that reads the top face in a close-up of one die."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(3, 16, 5, 2),
            Residual(16),
            convolution(16, 48, stride=2),
            Residual(48),
            convolution(48, 96, stride=2),
            Residual(96),
            Residual(96),
            convolution(96, 24, 1),
            nn.Conv2d(24, 96, CROP_PIXELS // 8, bias=False),
            nn.BatchNorm2d(96),
            nn.ReLU(inplace=True),
        )
        self.head = nn.Conv2d(96, Face.LEAN + 2, 1)

    def forward(self, crops: Tensor) -> Tensor:
        return self.head(self.body(crops))


def spotter_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    near = target[:, Spot.TOP]
    errors = (maps[:, Spot.OFFSET :] - target[:, Spot.OFFSET :]).abs() * near[:, None]
    return {
        "top": 30 * functional.binary_cross_entropy_with_logits(maps[:, Spot.TOP], near),
        "offset": 5 * errors[:, :2].mean(),
        "side": 10 * errors[:, 2].mean(),
    }


def face_loss(answers: Tensor, target: Tensor) -> dict[str, Tensor]:
    answers, face = answers.flatten(1), target[:, 0].long()
    errors = (answers[:, Face.OFFSET :] - target[:, 1:]).abs() * (face != Face.NONE)[:, None]
    return {
        "face": functional.cross_entropy(answers[:, : Face.OFFSET], face),
        "place": 3 * errors[:, :3].mean(),
        "lean": 5 * errors[:, 3:].mean(),
    }

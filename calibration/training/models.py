"""The networks, and what each is scored on."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from pi_companion.vision.networks import Detector, Finder
from pi_companion.vision.sides import LOOK_SIZE, SAME_SIDE_NATS


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = convolution(width, width)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.body(features)


class Hourglass(nn.Module):
    """Halves the picture once for each width, then climbs back to a quarter of its size."""

    def __init__(self, widths: Sequence[int], depths: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.stem = convolution(3, widths[0], stride=2)
        self.down = nn.ModuleList(
            nn.Sequential(convolution(narrow, wide, stride=2), *(Residual(wide) for _ in range(depth)))
            for (narrow, wide), depth in zip(pairwise(widths), depths, strict=True)
        )
        climbs = list(pairwise(widths[:0:-1]))
        self.narrow = nn.ModuleList(convolution(wide, narrow, 1) for wide, narrow in climbs)
        self.up = nn.ModuleList(Residual(narrow) for _, narrow in climbs)
        self.head = nn.Conv2d(widths[1], outputs, 1)
        nn.init.zeros_(self.head.weight)

    def forward(self, pictures: Tensor) -> Tensor:
        features = self.stem(pictures)
        levels = []
        for down in self.down:
            features = down(features)
            levels.append(features)
        for narrow, up, level in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            features = up(level + functional.interpolate(narrow(features), scale_factor=2.0))
        return self.head(features)


def detector() -> nn.Module:
    return Hourglass((16, 32, 64, 80), (1, 2, 2), len(Detector) + 4)


def finder() -> nn.Module:
    return Hourglass((16, 24, 48, 64, 80), (1, 1, 2, 2), len(Finder))


class Looks(nn.Module):
    """From a checker's patches to its look. The face is pooled, so that a mark counts however it is turned."""

    def __init__(self) -> None:
        super().__init__()
        self.face = nn.Sequential(convolution(3, 24, stride=2), convolution(24, 32), convolution(32, 48, stride=2))
        self.surroundings = nn.Sequential(
            convolution(6, 16, stride=2), convolution(16, 32, stride=2), convolution(32, 48, stride=2)
        )
        self.both = nn.Sequential(convolution(96, 96, 1), convolution(96, 64, 1))
        self.head = nn.Conv2d(64, LOOK_SIZE, 1)

    def forward(self, patches: Tensor) -> Tensor:
        face = functional.avg_pool2d(self.face(patches[:, :3]), 4)
        surroundings = functional.avg_pool2d(self.surroundings(patches[:, 3:]), 2)
        return self.head(self.both(torch.cat([face, surroundings], dim=1)))


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    """Less the target's own entropy, so that a perfect answer scores 0."""
    floor = torch.special.entr(target) + torch.special.entr(1 - target)
    return (functional.binary_cross_entropy_with_logits(logits, target, reduction="none") - floor).mean()


def detector_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    losses = {"cover": 1.5 * _cross_entropy(maps[:, Detector.COVER], target[:, Detector.COVER])}
    for layer in (Detector.FLOOR, Detector.PILED):
        near, offset = target[:, layer], slice(layer + 1, layer + 3)
        losses[layer.name.lower()] = 20 * _cross_entropy(maps[:, layer], near)
        losses[f"{layer.name.lower()} offset"] = 3 * ((maps[:, offset] - target[:, offset]).abs().sum(1) * near).mean()
    error = (maps[:, Detector.LOG_DIAMETER] - target[:, Detector.LOG_DIAMETER]).abs()
    losses["diameter"] = 10 * (error * target[:, Detector.FLOOR]).mean()
    return losses


def finder_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    losses = {name.name.lower(): _cross_entropy(maps[:, name], target[:, name]) for name in (Finder.SURFACE, Finder.COVER)}
    for name, weight in ((Finder.COLUMNS, 1.5), (Finder.ROWS, 1.0), (Finder.DEPTH, 1.0)):
        losses[name.name.lower()] = weight * functional.mse_loss(maps[:, name], target[:, name])
    return losses


def sides_loss(looks: Tensor, labels: Tensor) -> dict[str, Tensor]:
    """Each pair of checkers from one board is a question: are they of one side?"""
    looks = looks.flatten(1)
    logits = SAME_SIDE_NATS - ((looks[:, None] - looks) ** 2).sum(2)
    same_board, same_light, same_side = (labels[:, None] == labels).unbind(2)
    errors = functional.binary_cross_entropy_with_logits(logits, same_side.float(), reduction="none")
    return {"one light": errors[same_board & same_light].mean(), "two lights": errors[same_board & ~same_light].mean() / 3}

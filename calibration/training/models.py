"""The networks, and what each is scored on."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from pi_companion.vision.checkers.sides import PAIR_SIZE
from pi_companion.vision.networks import Detector, Finder


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class Residual(nn.Module):
    """A convolution whose result is added to their input."""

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


class PairBlock(nn.Module):
    """Lets each pair of checkers hear from the pairs that share a checker with it."""

    def __init__(self, width: int, relayed: int = 8) -> None:
        super().__init__()
        self.mix, self.relay = nn.Conv2d(width, width, 1), nn.Conv2d(width, relayed, 1)
        self.rows, self.columns = nn.Conv2d(width, width, 1), nn.Conv2d(width, width, 1)
        self.out = nn.Conv2d(width + relayed, width, 1)

    def forward(self, pairs: Tensor, weights: Tensor) -> Tensor:
        mean_weight = weights.mean(3, keepdim=True) + 1e-4
        summary = (pairs * weights).mean(3, keepdim=True) / mean_weight
        # Written with minus signs, because OpenCV 5 fuses a sum into a convolution and then cannot broadcast it.
        mixed = torch.relu(self.mix(pairs) - (-self.rows(summary) - self.columns(summary).transpose(2, 3)))
        links = torch.tanh(self.relay(pairs))
        through_a_third = (links * (weights / (weights.sum(3, keepdim=True) + 1e-3))) @ links.transpose(2, 3)
        return pairs + self.out(torch.cat([mixed, through_a_third], dim=1))


class SameSide(nn.Module):
    """The network that says, for each pair of checkers, whether they belong to one side."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(PAIR_SIZE, width, 1), nn.ReLU())
        self.blocks = nn.ModuleList(PairBlock(width) for _ in range(4))
        self.head = nn.Conv2d(width, 1, 1)

    def forward(self, question: Tensor) -> Tensor:
        pairs, weights = self.stem(question), question[:, :1]
        for block in self.blocks:
            pairs = block(pairs, weights)
        return self.head(pairs)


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
    # Only the surface and the depth show where the points begin behind a wall, or before their mirror image.
    losses = {
        name.name.lower(): weight * _cross_entropy(maps[:, name], target[:, name])
        for name, weight in ((Finder.SURFACE, 3.0), (Finder.COVER, 1.5))
    }
    for name, weight in ((Finder.COLUMNS, 1.5), (Finder.ROWS, 1.0), (Finder.DEPTH, 4.0)):
        losses[name.name.lower()] = weight * functional.mse_loss(maps[:, name], target[:, name])
    return losses


def sides_loss(logits: Tensor, target: Tensor) -> dict[str, Tensor]:
    logits, (same, asked) = (logits + logits.transpose(2, 3))[:, 0] / 2, target.unbind(1)
    return {"pairs": functional.binary_cross_entropy_with_logits(logits, same, asked, reduction="sum") / asked.sum()}

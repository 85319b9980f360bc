"""Works on the weights in a network's ONNX file: loads them for more training, and averages them."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

FILTER_NORM = 2.0
"""About where training leaves a filter that is followed by batch normalisation. It sets what a learning rate means."""


def average_into(file: Path, other: Path) -> None:
    """Both must stem from one training, or their filters would not correspond."""
    model = onnx.load(file)
    for own, theirs in zip(model.graph.initializer, onnx.load(other).graph.initializer, strict=True):
        mean = (numpy_helper.to_array(own) + numpy_helper.to_array(theirs)) / 2
        own.CopyFrom(numpy_helper.from_array(mean, own.name))
    onnx.save(model, file)


def load_exported(model: nn.Module, file: Path, examples: Tensor) -> None:
    """Export folds each batch normalisation into its convolution. The statistics of `examples` part them again."""
    graph = onnx.load(file).graph
    stored = {each.name: torch.from_numpy(numpy_helper.to_array(each).copy()) for each in graph.initializer}
    # The file lists its convolutions in the order in which they run.
    exported = (node.input[1:] for node in graph.node if node.op_type == "Conv")
    folded: list[tuple[Tensor, Tensor]] = []

    def before_convolution(convolution: nn.Conv2d, _: tuple[Tensor]) -> None:
        weight, bias = (stored[name] for name in next(exported))
        if convolution.bias is None:
            scale = weight.flatten(1).norm(dim=1) / FILTER_NORM + 1e-12
            convolution.weight.copy_(weight / scale[:, None, None, None])
            folded.append((scale, bias))
        else:
            convolution.weight.copy_(weight)
            convolution.bias.copy_(bias)

    def before_normalisation(normalisation: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        scale, bias = folded.pop()
        variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
        normalisation.get_buffer("running_mean").copy_(mean)
        normalisation.get_buffer("running_var").copy_(variance)
        normalisation.weight.copy_(scale * (variance + normalisation.eps).sqrt())
        normalisation.bias.copy_(bias + scale * mean)

    hooks = [
        layer.register_forward_pre_hook(before_convolution if isinstance(layer, nn.Conv2d) else before_normalisation)
        for layer in model.modules()
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)
    ]
    with torch.no_grad():
        model.eval()(examples)
    model.train()
    for hook in hooks:
        hook.remove()

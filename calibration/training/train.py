"""Trains one network on one core. It resumes from its checkpoint, and exports ONNX each time it saves one."""

import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from math import ceil
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from calibration.training import models, samples, side_samples
from calibration.training.muon import Muon
from calibration.training.scenes import Scene, load_scenes
from calibration.training.shipped import load_exported
from pi_companion.arrays import Array, Rng
from pi_companion.vision.checkers.sides import PAIR_SIZE, SEATS

SAVE_EVERY_STEPS = 500
WARM_UP_STEPS = 100
COOL_DOWN_SHARE = 0.4
MUON_RATE = 0.012
ADAM_RATE = 0.004
FINE_TUNING_PACE = 0.35
"""The share of those rates for a network that has been trained before. It cools down from the start."""
STATISTICS_BATCHES = 8
USES_A_SAMPLE = 3
"""Cutting a batch costs about half as much as learning from it, and networks this small cannot memorise one."""
SHUFFLED_BATCHES = 200
MIN_COMPILED_STEPS = 9_000
"""Compiling takes most of a minute and a C++ compiler, and saves a sixth of each step."""
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""With it, a step takes a quarter less time. Emulated, it would take many times longer."""

Sample = tuple[Array, Array]
"""A network's input, and its target."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """All that is needed to train and export one network."""

    build: Callable[[], nn.Module]
    sample: Callable[[Scene, Rng], list[Sample]]
    loss: Callable[[Tensor, Tensor], dict[str, Tensor]]
    scenes_a_step: int
    steps: int


RECIPES = {
    "detector": Recipe(models.detector, samples.detector_samples, models.detector_loss, 7, 36_000),
    "finder": Recipe(models.finder, samples.finder_samples, models.finder_loss, 8, 12_000),
    "sides": Recipe(models.SameSide, side_samples.sides_samples, models.sides_loss, 12, 9_000),
}


def train(name: str, work: Path, output: Path, steps: int, start: Path | None = None) -> None:
    recipe, scenes = RECIPES[name], load_scenes(work / "scenes")
    fit(name, recipe.build, partial(_batches, recipe, scenes), recipe.loss, work, output, steps, start)


def fit(
    name: str,
    build: Callable[[], nn.Module],
    draw: Callable[[Rng], Iterator[list[Sample]]],
    score: Callable[[Tensor, Tensor], dict[str, Tensor]],
    work: Path,
    output: Path,
    steps: int,
    start: Path | None = None,
) -> None:
    """`draw` yields batches of pictures with their targets, and `score` gives the losses.

    `start` is a folder of ONNX files to go on from. Without one, the network starts from random weights.
    """
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    checkpoint = work / f"{name}.pt"
    model = build().to(memory_format=torch.channels_last)
    if start:
        examples = [each for batch in islice(draw(np.random.default_rng(0)), STATISTICS_BATCHES) for each, _ in batch]
        load_exported(model, start / f"{name}.onnx", torch.from_numpy(np.stack(examples)))
    peak, cool_down = (FINE_TUNING_PACE, 1.0) if start else (1.0, COOL_DOWN_SHARE)
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.995), use_buffers=True)
    hidden = {key: weight for key, weight in model.named_parameters() if weight.ndim == 4 and "head" not in key}
    others = [weight for key, weight in model.named_parameters() if key not in hidden]
    muon, adam = Muon(hidden.values(), MUON_RATE, 0.02), torch.optim.AdamW(others, ADAM_RATE, weight_decay=0)
    parts = {"model": model, "average": average, "muon": muon, "adam": adam}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for key, part in parts.items():
            part.load_state_dict(saved[key])

    rng = np.random.default_rng(done)
    batches = _reused(draw(rng), min(SHUFFLED_BATCHES, ceil(steps / USES_A_SAMPLE)), rng)
    forward = torch.compile(model, disable=steps - done < MIN_COMPILED_STEPS)
    totals: dict[str, float] = defaultdict(float)
    started = time.monotonic()
    for step in range(done + 1, steps + 1):
        pictures, targets = (torch.from_numpy(np.stack(each)) for each in zip(*next(batches), strict=True))
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            maps = forward(pictures.contiguous(memory_format=torch.channels_last))
        losses = score(maps.float(), targets)
        torch.stack(list(losses.values())).sum().backward()
        pace = peak * min(step / WARM_UP_STEPS, 1, 0.02 + (1 - step / steps) / cool_down)
        for optimiser, rate in ((muon, MUON_RATE), (adam, ADAM_RATE)):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()
        average.update_parameters(model)
        for key, loss in losses.items():
            totals[key] += loss.item() / SAVE_EVERY_STEPS
        if step % SAVE_EVERY_STEPS == 0 or step == steps:
            torch.save({"step": step} | {key: part.state_dict() for key, part in parts.items()}, work / f"{name}.part")
            (work / f"{name}.part").replace(checkpoint)
            export(average.module, output / f"{name}.onnx")
            report = ", ".join(f"{key} {total:.4f}" for key, total in totals.items())
            print(f"{name} {step}/{steps} after {time.monotonic() - started:.0f} s: {report}", file=sys.stderr)
            totals.clear()
    export(average.module, output / f"{name}.onnx")


def _reused(batches: Iterator[list[Sample]], shuffled: int, rng: Rng) -> Iterator[list[Sample]]:
    """Each sample several times, in other company, and in batches that are all as large as the first."""
    first = next(batches)
    batches = chain([first], batches)
    while True:
        pool = list(chain.from_iterable(islice(batches, shuffled)))
        for _ in range(USES_A_SAMPLE):
            for chosen in np.resize(rng.permutation(len(pool)), (shuffled, len(first))):
                yield [pool[index] for index in chosen]


def _batches(recipe: Recipe, scenes: list[Scene], rng: Rng) -> Iterator[list[Sample]]:
    while True:
        chosen = rng.integers(len(scenes), size=recipe.scenes_a_step)
        yield [sample for index in chosen for sample in recipe.sample(scenes[index], rng)]


def export(model: nn.Module, file: Path) -> None:
    takes_pictures = not isinstance(model, models.SameSide)
    with warnings.catch_warnings():
        # The newer exporter writes operators that OpenCV 4 cannot load.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            model.eval(),
            (torch.ones((1, 3, 64, 64) if takes_pictures else (1, PAIR_SIZE, SEATS, SEATS)),),
            file.with_suffix(".part"),
            input_names=["picture"],
            output_names=["maps"],
            dynamic_axes={"picture": {0: "batch", 2: "height", 3: "width"}} if takes_pictures else None,
            opset_version=13,
            dynamo=False,
        )
    file.with_suffix(".part").replace(file)

import json
from importlib import resources

import numpy as np
import pytest

from calibration.training import samples, scenes
from calibration.training.evaluate import evaluate
from calibration.training.hard_set import KINDS, draw_hard_set
from calibration.training.labelled import draw_examples, load_labels, spoil_copies
from pi_companion.vision.checkers.sides import PAIR_SIZE, SEATS
from pi_companion.vision.networks import Detector, Finder, Network, sigmoid
from pi_companion.vision.picture_files import load_picture


@pytest.mark.parametrize(
    ("name", "sample", "channel"),
    [("detector", samples.detector_samples, Detector.FLOOR), ("finder", samples.finder_samples, Finder.SURFACE)],
)
def test_fresh_training_labels_agree_with_the_shipped_networks(name, sample, channel):
    rng, network = np.random.default_rng(99), Network(name)
    drawn = [each for _ in range(10) for each in sample(scenes.draw_scene(rng), rng)]
    answers = [sigmoid(network.run(picture[None])[0, channel]) for picture, _ in drawn]
    assert np.corrcoef(np.ravel(answers), np.ravel([target[channel] for _, target in drawn]))[0, 1] > 0.85


def test_a_wrong_picture_is_counted_and_put_on_the_contact_sheet(tmp_path):
    draw_examples(tmp_path / "drawn", count=2, seed=0)
    spoil_copies(tmp_path / "drawn", tmp_path / "shaded", ["shade"], seed=0)
    labels = json.loads((tmp_path / "shaded/labels.json").read_text())
    for label in labels:
        label["top"] = [9] * 12
    (tmp_path / "shaded/labels.json").write_text(json.dumps(labels))
    figures = evaluate(tmp_path / "shaded", None, tmp_path / "failures.jpg", find=False)
    assert figures["whole"] == 0
    assert 0.4 < figures["points"] <= 0.5
    assert load_picture(tmp_path / "failures.jpg").shape == (520, 1920, 3)


@pytest.mark.parametrize("name", ["detector", "finder", "sides"])
def test_training_resumes_and_exports_what_opencv_can_load(tmp_path, monkeypatch, name):
    torch = pytest.importorskip("torch", reason="needs the training extra")
    from calibration.training.train import train

    monkeypatch.setattr(scenes, "SHARD_SCENES", 4)
    (tmp_path / "scenes").mkdir()
    scenes.draw_shard(tmp_path / "scenes", 0)
    for steps in (1, 3):
        train(name, tmp_path, tmp_path, steps)
    assert torch.load(tmp_path / f"{name}.pt")["average"]["n_averaged"] == 3
    question = np.ones((1, PAIR_SIZE, SEATS, SEATS) if name == "sides" else (1, 3, 96, 128), np.float32)
    assert Network(name, tmp_path).run(question).shape == Network(name).run(question).shape


def test_each_further_round_of_the_detector_goes_on_from_the_one_before(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the training extra")
    from calibration.training.rounds import train_detector

    monkeypatch.setattr(scenes, "SHARD_SCENES", 2)
    for stress in scenes.Stress:
        stress.folder(tmp_path).mkdir()
        scenes.draw_shard(stress.folder(tmp_path), 0, stress)
    train_detector(tmp_path, tmp_path, 3, resources.files("pi_companion.vision") / "models")
    picture = np.random.default_rng(0).uniform(-1, 1, (1, 3, 96, 96)).astype(np.float32)
    folders = (scenes.Stress.PATTERNS.folder(tmp_path), scenes.Stress.PILES.folder(tmp_path), tmp_path)
    answers = np.array([Network("detector", folder).run(picture) for folder in folders])
    assert all(0 < change < 1 for change in np.abs(np.diff(answers, axis=0)).mean(axis=(1, 2, 3, 4)))


@pytest.mark.parametrize("name", ["detector", "finder"])
def test_fine_tuning_starts_from_the_very_network_that_was_exported(name):
    torch = pytest.importorskip("torch", reason="needs the training extra")
    from calibration.training.shipped import load_exported
    from calibration.training.train import RECIPES

    pictures, model = np.random.default_rng(0).uniform(-1, 1, (4, 3, 96, 96)).astype(np.float32), RECIPES[name].build()
    load_exported(model, resources.files("pi_companion.vision") / f"models/{name}.onnx", torch.from_numpy(pictures))
    assert model.eval()(torch.from_numpy(pictures)).detach().numpy() == pytest.approx(
        Network(name).run(pictures), abs=0.01
    )


def test_the_hard_set_has_every_kind_with_its_dice(tmp_path):
    draw_hard_set(tmp_path / "hard", count=len(KINDS), seed=0)
    labels = load_labels(tmp_path / "hard")
    assert [label.file for label in labels] == [f"{number:03}-{kind}.jpg" for number, kind in enumerate(KINDS)]
    assert all(len(label.dice) == 2 and label.opening == (max(label.bar) < 2) for label in labels)

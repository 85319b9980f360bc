import numpy as np
import pytest

from calibration.training.dice import samples, throws
from calibration.training.scenes import draw_scene
from pi_companion.vision.dice.networks import CROP_PIXELS, Face
from pi_companion.vision.networks import Network


def test_fresh_labels_agree_with_the_shipped_face_reader():
    rng, network = np.random.default_rng(99), Network("dice-faces")
    boards = [draw_scene(rng, dice=False)]
    drawn = [throw for _ in range(20) for throw in throws.draw_throw(boards, rng)]
    batches = samples.face_batches(drawn, iter(()), rng)
    crops, targets = map(np.array, zip(*next(batches), *next(batches), strict=True))
    answers = network.run(np.ascontiguousarray(crops))[..., 0, 0]
    assert np.mean(answers[:, : Face.OFFSET].argmax(axis=1) == targets[:, 0]) > 0.7
    dice = targets[:, 0] < Face.HIDDEN
    assert np.corrcoef(answers[dice, Face.OFFSET :].ravel(), targets[dice, 1:].ravel())[0, 1] > 0.75


def test_training_exports_both_networks(tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="needs the training extra")
    from calibration.training.dice import decoys, train

    for module, names in ((throws, "SHARD_{}"), (decoys, "ROUND_{}")):
        for kind in ("BOARDS", "THROWS", "BLANKS"):
            monkeypatch.setattr(module, names.format(kind), 2)
    for draw in (throws.draw_boards, throws.draw_throws, throws.draw_blanks):
        draw(tmp_path, 0)
    train.train_dice(tmp_path, tmp_path, effort=1e-4)
    crop = np.ones((1, 3, CROP_PIXELS, CROP_PIXELS), np.float32)
    for name in ("dice-spotter", "dice-faces"):
        assert Network(name, tmp_path).run(crop).shape == Network(name).run(crop).shape

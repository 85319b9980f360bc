import numpy as np
import pytest

from calibration.training.cube import close_ups, pictures, samples
from pi_companion.vision.cube.network import Check, CubeMap
from pi_companion.vision.networks import Network, sigmoid


@pytest.fixture
def shard(tmp_path, monkeypatch):
    for name, count in (("TABLES", 3), ("SPRITES", 40), ("DECOYS", 15)):
        monkeypatch.setattr(pictures, f"SHARD_{name}", count)
    pictures.draw_shard(tmp_path, 99)
    return tmp_path


def test_fresh_labels_agree_with_the_shipped_networks(shard):
    (tables, blocks), rng = pictures.load(shard), np.random.default_rng(0)
    crops, targets = map(np.array, zip(*next(samples.batches(tables, blocks, rng)), strict=True))
    tops = sigmoid(Network("cube-spotter").run(crops)[:, CubeMap.TOP])
    assert np.corrcoef(tops.ravel(), targets[:, CubeMap.TOP].ravel())[0, 1] > 0.7

    crops, targets = map(np.array, zip(*(close_ups.close_up(tables[0], block, rng) for block in blocks), strict=True))
    answers = Network("cube-check").run(np.ascontiguousarray(crops))[..., 0, 0]
    assert np.mean(answers[:, : Check.OFFSET].argmax(axis=1) == targets[:, 0]) > 0.8


def test_training_exports_both_networks(shard):
    pytest.importorskip("torch", reason="needs the training extra")
    from calibration.training.cube.train import train_cube

    train_cube(shard, shard, effort=1e-4)
    crop = np.ones((1, 3, 40, 40), np.float32)
    for name in ("cube-spotter", "cube-check"):
        assert Network(name, shard).run(crop).shape == Network(name).run(crop).shape

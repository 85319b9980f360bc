import numpy as np

from pi_companion.vision.motion import MotionDetector

STEP_SECONDS = 0.125
TABLE = np.kron(np.random.default_rng(0).integers(60, 160, (9, 16, 3)), np.ones((20, 20, 1))).astype(np.uint8)


def with_patch(x, y, side, picture=TABLE):
    changed = picture.copy()
    changed[y : y + side, x : x + side] = 240
    return changed


def looks(pictures, **masks):
    """The indexes of those that are due a look, once the bare table has had its own."""
    motion, rng = MotionDetector(), np.random.default_rng(1)
    assert sum(motion.is_due(TABLE, step * STEP_SECONDS) for step in range(8)) == 1
    vars(motion).update(masks)
    noisy = (picture + rng.integers(4, size=picture.shape, dtype=np.uint8) for picture in pictures)
    return [index for index, picture in enumerate(noisy) if motion.is_due(picture, 1 + index * STEP_SECONDS)]


def test_noise_flicker_and_a_slight_shake_are_worth_no_look():
    assert looks([TABLE, (TABLE * 1.2).astype(np.uint8)] * 30) == []
    shaken = np.pad(TABLE, ((0, 0), (1, 0), (0, 0)), "edge")[:, :-1]
    assert looks([TABLE, shaken] * 30) == []


def test_a_die_gets_one_look_once_it_rests():
    rolling = [with_patch(x, 90, 5) for x in range(40, 140, 10)]
    assert looks(rolling + rolling[-1:] * 20) == [len(rolling) + 1]


def test_a_hand_that_passes_and_changes_nothing_gets_none():
    assert looks([with_patch(x, 60, 50) for x in range(0, 250, 25)] + [TABLE] * 20) == []


def test_somebody_fidgeting_at_the_edge_delays_nothing():
    board = np.zeros(TABLE.shape[:2], np.uint8)
    board[40:] = 255
    thrown = with_patch(100, 90, 5)
    assert looks([with_patch(30 * (step % 5), 0, 20, thrown) for step in range(6)], board=board, near=board) == [2]


def test_a_picture_that_never_rests_is_looked_at_in_the_end():
    assert len(looks([with_patch(2 * step, 60 * (step % 2), 40) for step in range(100)])) == 2

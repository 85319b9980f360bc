import cv2
import numpy as np

from pi_companion.vision.motion import MotionDetector

STEP_SECONDS = 0.125
MIDDLE = ((0.2, 0.1), (0.8, 0.1), (0.8, 0.9), (0.2, 0.9))
TABLE = np.kron(np.random.default_rng(0).integers(60, 160, (9, 16, 3)), np.ones((20, 20, 1))).astype(np.uint8)


def with_patch(x, y, side, picture=TABLE):
    changed = picture.copy()
    changed[y : y + side, x : x + side] = 240
    return changed


def looks(pictures, board=None):
    """The indexes of those that are due a look, once the bare table has had its own."""
    motion, rng = MotionDetector(), np.random.default_rng(1)
    assert sum(motion.look_due(TABLE, step * STEP_SECONDS) is not None for step in range(8)) == 1
    motion.watch_only(board, board)
    noisy = (picture + rng.integers(4, size=picture.shape, dtype=np.uint8) for picture in pictures)
    return [
        index for index, picture in enumerate(noisy) if motion.look_due(picture, 1 + index * STEP_SECONDS) is not None
    ]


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
    board = ((0, 0.25), (1, 0.25), (1, 1), (0, 1))
    thrown = with_patch(100, 90, 5)
    assert looks([with_patch(30 * (step % 5), 0, 20, thrown) for step in range(6)], board) == [2]


def test_a_picture_that_never_rests_is_looked_at_in_the_end():
    assert len(looks([with_patch(100, 60 * (step % 2), 40) for step in range(100)])) == 3


def test_dice_are_looked_at_while_a_hand_moves_elsewhere():
    thrown = with_patch(250, 90, 5)
    assert looks([with_patch(20, 10 * step, 30 + 5 * step, thrown) for step in range(5)])[0] == 2


def test_a_swaying_camera_is_worth_no_look_and_hides_no_die():
    def swayed(picture, step):
        shift = np.array([[1, 0, 4 * np.sin(step / 3)], [0, 1, 2 * np.sin(step / 5)]])
        return cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    pictures = [TABLE] * 20 + [with_patch(150, 90, 5)] * 20
    assert looks([swayed(picture, step) for step, picture in enumerate(pictures)], MIDDLE) == [22]


def test_a_clock_beside_the_board_is_soon_ignored():
    motion, due = MotionDetector(), []
    motion.watch_only(MIDDLE, None)
    for step in range(160):
        if motion.look_due(with_patch(4, 85, 4 + 6 * (step // 8 % 2)), step * STEP_SECONDS) is not None:
            due.append(step)
    assert len(due) < 8

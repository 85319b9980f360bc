import threading

import pytest

from pi_companion.coach.analysis.review_queue import ReviewQueue
from tests.coach.matches import record_of, short_match


class Waiting:
    """A queue whose reviews stand still, as they do for a verdict, until `finish`."""

    def __init__(self, reviewer):
        self.released, self.stood_still = threading.Event(), threading.Event()
        self.queue = ReviewQueue(reviewer, self._must_wait, lambda: None)

    def _must_wait(self):
        self.stood_still.set()
        return not self.released.is_set()

    def finish(self):
        assert self.stood_still.wait(30)
        threads = [each for each in threading.enumerate() if each.name == "review"]
        self.released.set()
        for each in threads:
            each.join()


@pytest.fixture
def waiting(no_gnubg, reviewer):
    return Waiting(reviewer)


def test_one_phones_review_and_cancel_leave_anothers_alone(waiting, reviewer):
    first, second, third = (waiting.queue.add(record_of(short_match(), key)) for key in "abc")
    assert waiting.queue.add(record_of(short_match(), "a")) == first
    waiting.queue.cancel(second)
    assert [job.number for job in waiting.queue.jobs] == [first, third]
    waiting.finish()
    assert [reviewer.reviews.review(number).is_whole for number in (first, second, third)] == [True, False, True]
    assert waiting.queue.jobs == []


def test_a_review_under_way_can_be_cancelled(waiting, reviewer):
    number = waiting.queue.add(record_of(short_match()))
    assert waiting.stood_still.wait(30)
    waiting.queue.cancel(number)
    waiting.finish()
    assert reviewer.reviews.review(number).games == {}

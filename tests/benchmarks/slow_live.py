"""Referees a video live and hands-free, as a computer would that is so many times slower than this one.

python -m tests.benchmarks.slow_live ../shared/data/films/club/film.mp4 --length 7

The session's clock runs `--slower` times as fast as the processor time that the referee uses, and skips what is idle.
So frames go by unseen while it works, as they would on a Pi, whatever else this machine is doing. Decoding is free.
"""

import json
import time
from collections import Counter
from pathlib import Path

import click
import cv2

from pi_companion.hardware.cameras.video_file import VideoFile
from pi_companion.match.terms import Terms
from pi_companion.session.session import TICK_SECONDS, Session

AFTER_THE_END_SECONDS = 5


class SlowClock:
    def __init__(self, slower):
        self._slower, self._offset = slower, -slower * time.process_time()
        self.idle_seconds = 0.0

    def __call__(self):
        return self._offset + self._slower * time.process_time() + self.idle_seconds

    def leaving_out(self, items):
        """The same items, but making them takes no time."""
        while True:
            before = time.process_time()
            item = next(items, None)
            self._offset -= self._slower * (time.process_time() - before)
            if item is None:
                return
            yield item


class Listener:
    def __init__(self):
        self.heard = Counter()

    def show(self, messages, status):
        self.heard.update(type(message).__name__ for message in messages)


@click.command()
@click.argument("video", type=click.Path(exists=True, path_type=Path))
@click.option("--length", default=0)
@click.option("--slower", default=5.0)
def main(video, length, slower):
    cv2.setNumThreads(1)
    clock, listener = SlowClock(slower), Listener()
    camera = VideoFile(video, clock)
    camera._frames = clock.leaving_out(camera._frames)
    with Session(camera, clock=clock, outputs=[listener], coached=False) as session:
        session.start(Terms(length=length, hands_free=True, own_dice=True))
        ends_at = float("inf")
        while clock() < ends_at:
            session.tick()
            session.finish()
            session.tick()
            if not session.busy:
                clock.idle_seconds += TICK_SECONDS
            if camera.has_ended:
                ends_at = min(ends_at, clock() + AFTER_THE_END_SECONDS)
        match = session.status.match
    figures = {
        "score": match.scores()[-1],
        "turns": sum(len(game.turns) for game in match.games),
        "doubtful": sum(turn.doubtful for game in match.games for turn in game.turns),
        "busy_share": round(1 - clock.idle_seconds / clock(), 2),
        "heard": listener.heard,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

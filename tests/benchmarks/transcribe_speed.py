"""Times `transcribe` on 720p video at 30 frames a second, and measures its memory on that video and on a longer one.

python -m tests.benchmarks.transcribe_speed

The longer video is the same one, played several times over. All times are CPU times, start-up included.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av
import click

from pi_companion.simulator.video import Conditions, MatchVideo, write_video
from pi_companion.storage.layouts import load_layout


def decoding(video):
    """The video's length, and the cost of decoding every frame with no change of colour space."""
    with av.open(video) as container:
        started = time.process_time()
        frames = sum(1 for _ in container.decode(video=0))
    return frames / 30, time.process_time() - started


def repeat(video, times, output):
    with av.open(output, "w") as target:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(video) as source:
                stream = stream or target.add_stream_from_template(source.streams.video[0])
                for packet in filter(lambda each: each.dts is not None, source.demux(video=0)):
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                    target.mux(packet)
                offset += round((source.duration / av.time_base + 0.1) / source.streams.video[0].time_base)


def transcribing(video):
    """The report, the CPU seconds and the peak megabytes."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "pi_companion", "transcribe", video, "-o", f"{home}/games.mat", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"PI_COMPANION_HOME": home}) as child:
            report = json.load(child.stdout)
            usage = os.wait4(child.pid, 0)[2]
    return report, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


@click.command()
@click.option("--seed", default=2002)
@click.option("--turns", default=24)
@click.option("--times", default=4, help="How many times longer the second video is.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the video, which later runs use again.")
def main(seed, turns, times, keep):
    with tempfile.TemporaryDirectory() as scratch:
        video, longer = (keep or Path(scratch)) / f"{seed}-{turns}.mp4", Path(scratch) / "longer.mp4"
        match = MatchVideo(load_layout("classic"), seed, 1, None, Conditions(), (1280, 720), rate=30, max_turns=turns)
        if not video.exists():
            write_video(match.frames(), video, "superfast")
        positions = {entry["position"] for entry in match.truth["games"][0]["entries"]}
        length, decode_seconds = decoding(video)
        repeat(video, times, longer)
        for file, copies in ((video, 1), (longer, times)):
            report, seconds, megabytes = transcribing(file)
            figures = {
                "video_seconds": round(length * copies),
                "cpu_seconds": round(seconds, 1),
                "times_real_time": round(length * copies / seconds, 1),
                "times_decoding": round(seconds / decode_seconds / copies, 2),
                "peak_mb": megabytes,
                "turns": len(positions) * copies,
                "right": sum(each.get("position") in positions for game in report["games"] for each in game["entries"]),
            }
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()

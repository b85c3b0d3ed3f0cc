"""The command, on one core."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Row, on_one_core, seconds


def measure(bench: Bench) -> Iterator[Row]:
    (folder := bench.folder / "frames").mkdir()
    for number, frame in enumerate(bench.frames):
        (folder / f"{number}.jpg").write_bytes(frame)

    def inspect(*arguments: object) -> None:
        command = [sys.executable, "-m", "bowlsight", "inspect", "--json", *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    with on_one_core():
        reference = seconds(lambda: [*map(bench.reference.on_photo, bench.frames[:20])], repeats=5) / 20
        start = seconds(partial(inspect, folder / "0.jpg"), repeats=3)
        plain, emotion = (
            (seconds(partial(inspect, *options, folder)) - start) / (len(bench.frames) - 1)
            for options in ([], ["--emotion"])
        )
    yield "The reference, one core", f"{1000 * reference:.0f} ms a frame", ""
    yield "`inspect --json`, one core", f"{reference / plain:.1f}x ({1000 * plain:.1f} ms)", "5x"
    yield "The same with `--emotion`", f"{reference / emotion:.1f}x ({1000 * emotion:.1f} ms)", ""
    yield "The same on one photo, from its start", f"{start:.1f} s", "about 1 s"

"""A drawn experiment with a planted signal: when a drawn dog is frustrated, it mostly flattens its ears."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from numpy.random import Generator, default_rng

from bowlsight.simulation.dogs import DrawnDog, Pose, room
from bowlsight.vision.geometry import Image

FLATTENS = {"positive": 0.1, "negative": 0.9}
OPENS_MOUTH = 0.5
"""In either condition, as a decoy."""
FRAMES, RATE = 10, 5


def draw_experiment(folder: Path, seeds: Sequence[int], clips_each: int) -> None:
    """Writes that many clips of each dog in each condition, with codings as Solomon Coder's and a manifest.

    As in the emotion paper, there is one room and one type of dog.
    """
    manifest, background = ["path,dog,condition,coding"], room(default_rng(0))
    for seed in seeds:
        dog, rng = DrawnDog(seed, pricked_ears=True), default_rng([seed, 2])
        for condition, number in ((condition, number) for condition in FLATTENS for number in range(clips_each)):
            name, poses = f"{seed}-{condition}-{number}", _poses(condition, rng)
            (folder / f"{name}.mp4").write_bytes(as_clip([dog.draw(background, pose).image for pose in poses], RATE))
            rows = [
                f"{frame / RATE},{'EAD103' * bool(pose.ears)},{'AU25' * bool(pose.mouth)}"
                for frame, pose in enumerate(poses)
            ]
            (folder / f"{name}.csv").write_text("\n".join(["Time,Ears,Mouth", *rows]))
            manifest.append(f"{name}.mp4,{seed},{condition},{name}.csv")
    (folder / "manifest.csv").write_text("\n".join(manifest))


def as_clip(images: Sequence[Image], rate: int, container: str = "mp4", codec: str = "mpeg4") -> bytes:
    with av.open(buffer := io.BytesIO(), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, bit_rate=4_000_000)
        assert isinstance(stream, av.VideoStream)
        stream.height, stream.width = images[0].shape[:2]
        for image in images:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        output.mux(stream.encode())
    return buffer.getvalue()


def _poses(condition: str, rng: Generator) -> list[Pose]:
    ears = rng.integers(1, 4) if rng.random() < FLATTENS[condition] else np.inf
    mouth = rng.integers(1, FRAMES - 3) if rng.random() < OPENS_MOUTH else np.inf
    still = Pose(roll=rng.normal(0, 0.1), size=rng.uniform(0.5, 0.65))
    return [
        replace(still, ears=float(frame >= ears), mouth=float(frame >= mouth), roll=still.roll + rng.normal(0, 0.03))
        for frame in range(FRAMES)
    ]

"""What each gate costs and what it prevents, at several settings, on photos that were not trained on.

    python benchmarks/gates.py DOGS NO_DOGS [RELEASE]

Each dog's photo is asked about as it is and through a rough camera.
Of NO_DOGS, the part that `data add` holds out is used.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from numpy.random import Generator, default_rng

from bowlsight.datasets.example import Example, in_split
from bowlsight.datasets.formats import read_folder
from bowlsight.evaluation.households import households
from bowlsight.evaluation.readings import Reading, View
from bowlsight.evaluation.scorecard import outcomes
from bowlsight.evaluation.trials import trials
from bowlsight.release import Limits, Release
from bowlsight.simulation.camera import NO_POINTS, any_conditions, at_night, shake, soften
from bowlsight.vision.face import Face
from bowlsight.vision.frame import Frame
from bowlsight.vision.gates import failed_stage
from bowlsight.vision.geometry import Image, rescale
from bowlsight.vision.pipeline import Pipeline

SETTINGS: dict[str, Sequence[float]] = {
    "min_sharpness": (0, 0.005, 0.01, 0.02),
    "min_confident_score": (0.25, 0.4, 0.5, 0.6),
    "min_eye_confidence": (0, 0.3, 0.4, 0.5, 0.6),
    "min_eye_distance": (0, 10, 15),
    "max_cluster_spread": (9, 1, 0.6),
    "min_eye_separation": (0, 0.3, 0.5),
    "max_fill": (1, 0.8, 0.6, 0.4),
    "min_coverage": (0, 0.3, 0.6),
    "max_yaw_ratio": (99, 4, 2),
}


@dataclass(frozen=True)
class Seen:
    frame: Image
    faces: Sequence[Face]

    def passing(self, limits: Limits) -> list[Face]:
        return [face for face in self.faces if not failed_stage(Frame(self.frame), face, limits)]

    def view(self, limits: Limits) -> View:
        return View(next((face.embedding for face in self.passing(limits)), None))


def roughly(image: Image, rng: Generator) -> Image:
    """Any light, and one thing badly wrong: blur, motion, distance, or a face half out of the frame."""
    image = at_night(image, rng) if rng.random() < 0.5 else any_conditions(image, NO_POINTS, rng)[0]
    cut = round(rng.uniform(0.1, 0.4) * len(image))
    spoiled = [
        soften(image, rng.uniform(0.06, 0.3)), shake(image, rng.uniform(0.03, 0.15), rng),
        rescale(image, rng.uniform(0.1, 0.3)), image[:-cut, cut // 2 :],
    ]  # fmt: skip
    return spoiled[rng.integers(len(spoiled))]


def main(dogs: Path, no_dogs: Path, *folder: Path) -> None:
    def see(image: Image) -> Seen:
        return Seen(image, pipeline.run(image).faces)

    def row(limits: Limits) -> str:
        readings = [
            Reading(photo.source, photo.dog or "", {"day": plain.view(limits), "night": rough.view(limits)})
            for photo, plain, rough in seen
        ]
        homes, thresholds = list(households(readings)), release.spec.thresholds
        answers = [
            a for light in ("day", "night") for trial in trials(homes, light, thresholds) for a in trial.frames()
        ]
        rates = [fmean(value for _, value in outcomes(answers, name)) for name in ("right", "wrong", "stranger_named")]
        return " | ".join(f"{rate:.4f}" for rate in [*rates, fmean(bool(other.passing(limits)) for other in others)])

    release, rng = Release.load(*folder), default_rng(0)
    pipeline = Pipeline(release)
    photos: list[Example] = list(read_folder(dogs, "dogs", "val", print))
    seen = [(photo, see(photo.image()), see(roughly(photo.image(), rng))) for photo in photos]
    held_out = [photo.image() for photo in in_split(read_folder(no_dogs, "no-dog", None, print), "val")]
    others = [see(view) for image in held_out for view in (image, image[:, ::-1].copy(), at_night(image, rng))]

    print("| Limit | Setting | Pets right | Pets wrong | Strangers named | False faces |\n|---|---|---|---|---|---|")
    print(f"| the release's | | {row(release.spec.limits)} |")
    for name, values in SETTINGS.items():
        for value in sorted({*values} - {getattr(release.spec.limits, name)}):
            print(f"| `{name}` | {value} | {row(release.spec.limits.model_copy(update={name: value}))} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

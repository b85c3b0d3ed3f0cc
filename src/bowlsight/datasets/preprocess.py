"""What the pipeline that serves does to a data set before a part trains on it."""

from collections.abc import Callable
from dataclasses import asdict, replace

from bowlsight.datasets import store
from bowlsight.datasets.example import Example
from bowlsight.emotion.reader import whole_face
from bowlsight.release import Trainable
from bowlsight.storage import Storage
from bowlsight.storage.parquet import to_parquet
from bowlsight.vision.face import Stage
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import move
from bowlsight.vision.photos import encode
from bowlsight.vision.pipeline import Pipeline


def preprocess(storage: Storage, pipeline: Pipeline, part: Trainable, shard: str) -> str:
    """The key of the shard as that part needs it, which is made once for each detector and landmark model."""
    if part not in STEPS:
        return shard
    folder, step = STEPS[part]
    parent, _, name = shard.rpartition("/")
    key = f"{parent}/{folder}/{pipeline.release.crop_digest}/{name}"  # beside the shard, so that they go together
    if not storage.exists(key) and (examples := store.load(storage, [shard])):
        storage.put(key, to_parquet([asdict(step(pipeline, example)) for example in examples]))
    return key


def _crop(pipeline: Pipeline, example: Example) -> Example:
    if not example.shows_dog:
        return replace(example, photo=b"", rejected="no dog")
    findings = pipeline.run(example.photo)
    if (face := findings.portrait()) and not face.rejected:
        return replace(example, photo=encode(face.crop), landmarks=move(face.landmarks, face.to_crop).tolist())
    return replace(example, photo=b"", landmarks=None, rejected=findings.unfit_as_portrait())


def _label(pipeline: Pipeline, example: Example) -> Example:
    """Photos with landmarks are few. Others get the pipeline's, where it is sure of them."""
    if example.landmarks or not example.shows_dog or example.split != "train":
        return example
    findings = pipeline.run(example.photo)
    if findings.rejected or len(findings.faces) > 1:
        return replace(example, photo=b"", rejected=findings.rejected or "several dogs")
    return replace(example, landmarks=findings.faces[0].landmarks.tolist(), model_labelled=True)


def crop_whole_face(pipeline: Pipeline, example: Example) -> Example:
    """A face that is no good for naming may still show an expression, so only doubt that it is a face refuses it."""
    if not example.label and (example.split != "train" or not example.shows_dog):
        return replace(example, photo=b"", rejected="no label")
    findings = pipeline.run(frame := Frame(example.photo))
    if not (face := findings.portrait()) or face.rejected == Stage.DETECTION:
        return replace(example, photo=b"", rejected=findings.unfit_as_portrait())
    crop, landmarks = whole_face(frame, face.landmarks)
    return replace(example, photo=encode(crop), landmarks=landmarks.tolist())


STEPS: dict[Trainable, tuple[str, Callable[[Pipeline, Example], Example]]] = {
    "embedder": ("crops", _crop),
    "emotion": ("faces", crop_whole_face),
    "detector": ("labels", _label),
}

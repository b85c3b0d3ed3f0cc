"""Aligned crops for the embedder, cut by the pipeline that serves."""

from dataclasses import asdict, replace
from pathlib import PurePosixPath

from bowlsight.datasets import store
from bowlsight.datasets.example import Example
from bowlsight.storage import Storage
from bowlsight.storage.parquet import to_parquet
from bowlsight.vision.geometry import move
from bowlsight.vision.photos import encode
from bowlsight.vision.pipeline import Pipeline


def crop_shard(storage: Storage, pipeline: Pipeline, shard: str) -> str:
    """The key of the shard's cropped twin, which is made once for each detector and landmark model."""
    key = f"crops/{pipeline.release.crop_digest}/{PurePosixPath(shard).name}"
    if not storage.exists(key):
        storage.put(key, to_parquet([asdict(_crop(pipeline, example)) for example in store.load(storage, [shard])]))
    return key


def _crop(pipeline: Pipeline, example: Example) -> Example:
    if not example.shows_dog:
        return replace(example, photo=b"", rejected="no dog")
    findings = pipeline.run(example.image())
    if (face := findings.portrait()) and not face.rejected:
        return replace(example, photo=encode(face.crop), landmarks=move(face.landmarks, face.to_crop).tolist())
    return replace(example, photo=b"", landmarks=None, rejected=findings.unfit_as_portrait())

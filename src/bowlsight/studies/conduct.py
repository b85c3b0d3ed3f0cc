"""From registered data sets to a study's findings."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from bowlsight.datasets import store
from bowlsight.datasets.preprocess import preprocess
from bowlsight.datasets.schemes import Scheme
from bowlsight.errors import Invalid
from bowlsight.release import Release, digest_of
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.studies.emotion import study_emotion
from bowlsight.studies.facs import study_facs
from bowlsight.studies.findings import Findings
from bowlsight.studies.landmarks import study_landmarks
from bowlsight.studies.request import Study
from bowlsight.training.train import rehearse
from bowlsight.vision.pipeline import Pipeline


class Material(BaseModel, frozen=True):
    shards: list[str]
    scheme: Scheme


def gather(storage: Storage, study: Study, release: Release, spread: Spread) -> Material:
    """The release finds the faces whose expressions are studied."""
    of_points = study.topic == "landmarks"
    suiting = [
        found for found in store.find(storage, study.data) if (found.with_labels, found.with_landmarks)[of_points]
    ]
    if not suiting:
        raise Invalid(f"the study needs a data set with {'landmarks' if of_points else 'an emotion for each photo'}")
    if any(found.scheme != suiting[0].scheme for found in suiting):
        raise Invalid(f"{', '.join(found.name for found in suiting)} have different landmarks: name those to use")
    shards, trains = store.shards_of(suiting), study.topic != "facs" or study.detectors
    if trains:
        rehearse(study.topic, study.chosen)
    if trains and not of_points:
        cropped = dict(spread(partial(_start_worker, storage, release), shards))
        shards = [cropped[shard] for shard in shards]
    return Material(shards=shards, scheme=suiting[0].scheme)


def conduct(storage: Storage, study: Study, material: Material, checkpoints: Path) -> Findings:
    examples = store.load(storage, material.shards)
    # Named for what made them, so that another study never resumes from them.
    checkpoints /= digest_of(repr((study, study.chosen, material)).encode())
    if study.topic == "landmarks":
        return study_landmarks(study, examples, material.scheme, checkpoints)
    return (study_emotion if study.topic == "emotion" else study_facs)(study, examples, checkpoints)


def _start_worker(storage: Storage, release: Release) -> Callable[[str], tuple[str, str]]:
    pipeline = Pipeline(release)
    return lambda shard: (shard, preprocess(storage, pipeline, "emotion", shard))

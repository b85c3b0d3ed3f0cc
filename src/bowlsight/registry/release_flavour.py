"""A release as a pyfunc: photos in, and each one's faces out, as `bowlsight inspect` gives them."""

from pathlib import Path
from typing import Any

import pandas
from mlflow.models import ModelSignature
from mlflow.types.schema import Array, ColSpec, DataType, Object, Property, Schema

from bowlsight.release import Release
from bowlsight.vision.pipeline import Pipeline

NUMBERS = Array(DataType.double)
FACE = Object([
    Property("box", NUMBERS), Property("score", DataType.double), Property("rejected", DataType.string, required=False),
    Property("landmarks", Array(NUMBERS)), Property("embedding", NUMBERS),
])  # fmt: skip
SIGNATURE = ModelSignature(
    Schema([ColSpec(DataType.binary, "photo")]),
    Schema([ColSpec(DataType.string, "rejected", required=False), ColSpec(Array(FACE), "faces")]),
)


class Inspector:
    def __init__(self, release: Release) -> None:
        self._pipeline = Pipeline(release)

    def predict(self, model_input: pandas.DataFrame, params: Any = None) -> pandas.DataFrame:
        findings = [self._pipeline.run(photo) for photo in model_input["photo"]]
        faces = [[face.summary() | face.measurements() for face in found.faces] for found in findings]
        return pandas.DataFrame({"rejected": [found.rejected for found in findings], "faces": faces}, dtype=object)


def _load_pyfunc(path: str) -> Inspector:
    return Inspector(Release.load(Path(path)))

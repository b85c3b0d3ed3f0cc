"""A release as an MLflow model: photos in, and each one's faces out, as `bowlsight inspect` gives them."""

from pathlib import Path
from typing import Any

import mlflow.pyfunc
import pandas
from mlflow.models import ModelSignature
from mlflow.types.schema import Array, ColSpec, DataType, Object, Property, Schema

from bowlsight.release import Release
from bowlsight.vision.photos import decode
from bowlsight.vision.pipeline import Pipeline

FILES = "data/release"
"""Where MLflow puts the release's own files."""
NUMBERS = Array(DataType.double)
FACE = Object([
    Property("box", NUMBERS), Property("score", DataType.double), Property("rejected", DataType.string, required=False),
    Property("landmarks", Array(NUMBERS)), Property("embedding", NUMBERS),
])  # fmt: skip
SIGNATURE = ModelSignature(
    Schema([ColSpec(DataType.binary, "photo")]),
    Schema([ColSpec(DataType.string, "rejected", required=False), ColSpec(Array(FACE), "faces")]),
)


def save_model(release: Release, folder: Path) -> Path:
    """It loads wherever Bowlsight is installed. That is on no package index, so the model asks pip for nothing."""
    release.save(files := folder / Path(FILES).name)
    model = folder / "model"
    mlflow.pyfunc.save_model(model, __name__, data_path=str(files), signature=SIGNATURE, pip_requirements=[])
    return model


class Inspector:
    def __init__(self, release: Release) -> None:
        self._pipeline = Pipeline(release)

    def predict(self, model_input: pandas.DataFrame, params: Any = None) -> pandas.DataFrame:
        findings = [self._pipeline.run(decode(photo)) for photo in model_input["photo"]]
        faces = [[face.summary() | face.measurements() for face in found.faces] for found in findings]
        return pandas.DataFrame({"rejected": [found.rejected for found in findings], "faces": faces}, dtype=object)


def _load_pyfunc(path: str) -> Inspector:
    return Inspector(Release.load(Path(path)))

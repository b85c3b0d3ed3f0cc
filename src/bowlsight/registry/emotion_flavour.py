"""An emotion model as a pyfunc: crops of whole faces in, and each one's label and scores out."""

from pathlib import Path
from typing import Any

import pandas
from mlflow.models import ModelSignature
from mlflow.types.schema import ColSpec, DataType, Map, Schema

from bowlsight.emotion.model import EmotionModel
from bowlsight.emotion.reader import EmotionReader
from bowlsight.vision.photos import decode

SIGNATURE = ModelSignature(
    Schema([ColSpec(DataType.binary, "face")]),
    Schema([ColSpec(DataType.string, "label", required=False), ColSpec(Map(DataType.double), "scores")]),
)


class Labeller:
    def __init__(self, model: EmotionModel) -> None:
        self._reader = EmotionReader(model)

    def predict(self, model_input: pandas.DataFrame, params: Any = None) -> pandas.DataFrame:
        said = [self._reader.read(decode(face)) for face in model_input["face"]]
        return pandas.DataFrame([{"label": found.label, "scores": found.scores} for found in said], dtype=object)


def _load_pyfunc(path: str) -> Labeller:
    return Labeller(EmotionModel.load(Path(path)))

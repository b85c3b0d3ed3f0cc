"""What a retrain is asked to do, and what its jobs hand to each other."""

from pydantic import BaseModel, PositiveInt

from bowlsight.datasets.manifest import Manifest
from bowlsight.evaluation.scorecard import Scorecard
from bowlsight.release import Part
from bowlsight.training.recipes import Recipe, find_recipe


class Plan(BaseModel, frozen=True):
    run: str
    part: Part
    recipe_name: str
    epochs: PositiveInt | None
    backbone: str | None
    base: str
    """The digest of the release that supplies the other parts."""
    shards: list[str]
    val_shards: list[str]
    test_shards: list[str]

    @property
    def recipe(self) -> Recipe:
        return find_recipe(self.part, self.recipe_name, self.epochs, self.backbone)

    @property
    def model_key(self) -> str:
        return f"training/{self.run}/{self.part}.onnx"


class Training(BaseModel, frozen=True):
    plan: Plan
    manifest: Manifest
    mlflow_run: str
    workers: PositiveInt
    gpu: bool


class Trained(BaseModel, frozen=True):
    """The exported model is in object storage, under the plan's `model_key`."""


class Comparison(BaseModel, frozen=True):
    digest: str
    """Of the challenger, calibrated and in object storage."""
    challenger: Scorecard
    champion: Scorecard

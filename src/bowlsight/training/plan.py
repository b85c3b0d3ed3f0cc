"""What a retrain is asked to do, and what its jobs hand to each other."""

from collections.abc import Sequence

from pydantic import BaseModel, PositiveInt

from bowlsight.datasets import store
from bowlsight.datasets.fleet import as_data_sets, contributions
from bowlsight.datasets.manifest import Manifest
from bowlsight.errors import Invalid
from bowlsight.evaluation.households import shards_for
from bowlsight.evaluation.paired import Difference
from bowlsight.households.fleet import Fleet
from bowlsight.release import Kind, Trainable
from bowlsight.settings import Settings
from bowlsight.training.catalogue import find_recipe
from bowlsight.training.recipes import Recipe


class Order(BaseModel, frozen=True):
    run: str
    part: Trainable
    recipe_name: str
    epochs: PositiveInt | None
    backbone: str | None
    workers: PositiveInt
    gpu: bool

    @property
    def recipe(self) -> Recipe:
        return find_recipe(self.part, self.recipe_name, self.epochs, self.backbone)

    @property
    def kind(self) -> Kind:
        return "emotion" if self.part == "emotion" else "identification"

    @property
    def model_key(self) -> str:
        return f"training/{self.run}/{self.part}.onnx"

    @property
    def checkpoints(self) -> str:
        return f"training/{self.run}/checkpoints/"


class Plan(Order, frozen=True):
    base: str
    """The digest of the release that supplies the other parts."""
    datasets: list[str]
    shards: list[str]
    val_shards: list[str]
    test_shards: list[str]

    def lineage(self, manifest: Manifest) -> dict[str, str]:
        about = {"part": self.part, "recipe": self.recipe_name, "base": self.base, "data": manifest.digest}
        return about | {"datasets": ", ".join(self.datasets), "manifest": manifest.key}


class Training(BaseModel, frozen=True):
    plan: Plan
    manifest: Manifest
    mlflow_run: str


class Trained(BaseModel, frozen=True):
    """The exported model is in object storage, under the plan's `model_key`."""


class Comparison(BaseModel, frozen=True):
    digest: str
    """Of the challenger, calibrated and in object storage."""
    differences: list[Difference]


def draw_up(fleet: Fleet, settings: Settings, order: Order, datasets: Sequence[str], with_fleet: bool) -> Plan:
    """Refuses at once what could not finish. Ray would wait for ever for a GPU that is not there."""
    find_recipe(order.part, order.recipe_name)
    if order.gpu and order.workers > settings.batch_gpus:
        raise Invalid(f"{order.workers} workers need a GPU each, and BOWLSIGHT_BATCH_GPUS is {settings.batch_gpus}")
    if order.workers > 2 * settings.batch_cpus:
        raise Invalid(f"{order.workers} workers are too many for the {settings.batch_cpus} of BOWLSIGHT_BATCH_CPUS")
    data = as_data_sets(contributions(fleet.catalog), order.run) if with_fleet else []
    if datasets or not data or store.registered(fleet.storage):
        data += store.find(fleet.storage, datasets)
    data = store.for_part(order.part, data, bool(order.recipe.teacher))
    if order.part == "emotion":
        if not any(dataset.with_labels and dataset.photos.get("test") for dataset in data):
            raise Invalid("the gate needs a test split of labelled faces: see `bowlsight data add --format emotion`")
        val_shards = test_shards = store.shards_of(data)
    else:
        val_shards, test_shards = shards_for("val", data), shards_for("test", data)
    return Plan(
        **vars(order), base=fleet.live_release(), datasets=[dataset.name for dataset in data],
        shards=store.shards_of(data), val_shards=val_shards, test_shards=test_shards,
    )  # fmt: skip

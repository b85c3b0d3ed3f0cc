"""What a study is asked to do, and what it answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from bowlsight.training.catalogue import find_recipe
from bowlsight.training.recipes import Recipe

Topic = Literal["emotion", "facs", "landmarks"]
USUAL_RECIPES: dict[Topic, str] = {"emotion": "dinov2", "facs": "default", "landmarks": "default"}


class Study(BaseModel, frozen=True, extra="forbid"):
    topic: Topic
    data: list[str] = []
    """Empty for every data set that suits the topic."""
    recipe: str | None = None
    epochs: PositiveInt | None = None
    backbone: str | None = None
    size: Annotated[int, Field(ge=32)] | None = None
    folds: Annotated[int, Field(ge=2)] | None = None
    """Without it there is one for each dog, or ten where dogs are many."""
    shuffled: bool = False
    """Deal each dog's labels out among its clips at random. What is then found is no signal."""
    variables: str = "paper"
    """`paper`, `all`, or DogFACS variables with commas between."""
    detectors: bool = True
    sweep: list[Annotated[float, Field(gt=0, lt=1)]] = []
    """Shares of the training set to train on as well."""
    point: NonNegativeInt | None = None
    """Learn only this landmark."""

    @property
    def chosen(self) -> Recipe:
        return find_recipe(self.topic, self.recipe or USUAL_RECIPES[self.topic], self.epochs, self.backbone, self.size)


class StudyJob(BaseModel, frozen=True):
    study: Study
    gpu: bool
    mlflow_run: str


class Headlines(BaseModel, frozen=True):
    figures: dict[str, float]

    def __str__(self) -> str:
        return "\n".join(f"{name}: {value:.3f}" for name, value in self.figures.items())

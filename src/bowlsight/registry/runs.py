"""A training run's record in MLflow."""

import time
from collections.abc import Mapping
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param

from bowlsight.evaluation.scorecard import Scorecard
from bowlsight.vision.geometry import Image

EXPERIMENT = "bowlsight"


class Run:
    def __init__(self, url: str, run_id: str) -> None:
        self.id, self._url, self._client = run_id, url, MlflowClient(url, url)

    @classmethod
    def start(cls, url: str, name: str, parameters: Mapping[str, Any]) -> "Run":
        client = MlflowClient(url, url)
        known = client.get_experiment_by_name(EXPERIMENT)
        experiment = known.experiment_id if known else client.create_experiment(EXPERIMENT)
        run_id = client.create_run(experiment, run_name=name).info.run_id
        client.log_batch(run_id, params=[Param(key, str(value)) for key, value in parameters.items()])
        return cls(url, run_id)

    @property
    def link(self) -> str:
        return f"{self._url}/#/experiments/{self._client.get_run(self.id).info.experiment_id}/runs/{self.id}"

    def log_figures(self, prefix: str, figures: Mapping[str, float], step: int = 0) -> None:
        now = int(time.time() * 1000)
        self._client.log_batch(
            self.id, [Metric(f"{prefix}/{name}", value, now, step) for name, value in figures.items()]
        )

    def log_picture(self, name: str, image: Image) -> None:
        self._client.log_image(self.id, image, f"pictures/{name}.png")

    def log_scorecards(self, **scorecards: Scorecard) -> None:
        for side, scorecard in scorecards.items():
            for condition, figures in scorecard.items():
                self.log_figures(f"{side}/{condition}", figures.flat())

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        self._client.set_terminated(self.id, "FAILED" if error_type else "FINISHED")

"""A training run's record in MLflow."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param

from bowlsight.evaluation.paired import Difference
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
        self._client.log_image(self.id, image, f"{name}.png")

    def log_text(self, name: str, text: str) -> None:
        self._client.log_text(self.id, text, name)

    def log_folder(self, folder: Path) -> None:
        self._client.log_artifacts(self.id, str(folder))

    def log_comparison(self, differences: Sequence[Difference]) -> None:
        self.log_figures("challenger", {f"{found.slice}/{found.measure}": found.new for found in differences})
        self.log_figures("champion", {f"{found.slice}/{found.measure}": found.old for found in differences})

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        self._client.set_terminated(self.id, "FAILED" if error_type else "FINISHED")

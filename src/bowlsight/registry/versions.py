"""Releases as versions of one MLflow model, with the aliases `champion` and `challenger`."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from mlflow import MlflowClient

from bowlsight.errors import Conflict, NotFound
from bowlsight.registry.gate import Verdict
from bowlsight.registry.runs import Run
from bowlsight.release import Release

MODEL = "bowlsight-identification"
ARTIFACT = "release"


@dataclass(frozen=True)
class Version:
    number: str
    digest: str
    run_id: str
    approved: bool
    """The gate passed it, or a reviewer has recorded why it should go out all the same."""


class Registry:
    def __init__(self, url: str) -> None:
        self._url, self._client = url, MlflowClient(url, url)

    def seed(self, starter: Release) -> None:
        """Make the starter the champion of an empty registry. Safe to repeat."""
        if not self._client.search_registered_models(f"name = '{MODEL}'"):
            self._client.create_registered_model(MODEL, description="Detector, landmarks, embedder and thresholds.")
        if not self._client.search_model_versions(f"name = '{MODEL}'", max_results=1):
            with Run.start(self._url, "starter", {"digest": starter.digest}) as run:
                self.promote(self._add(starter, run, Verdict(passed=True, reason="the starter release")))

    def publish(self, release: Release, run: Run, verdict: Verdict) -> str:
        """The new challenger's version number."""
        number = self._add(release, run, verdict)
        self._client.set_registered_model_alias(MODEL, "challenger", number)
        return number

    def promote(self, number: str) -> None:
        self._client.set_registered_model_alias(MODEL, "champion", number)

    def champion(self) -> Version:
        if not (number := self._client.get_registered_model(MODEL).aliases.get("champion")):
            raise NotFound(f"no version of {MODEL} has the alias champion")
        version = self._client.get_model_version(MODEL, number)
        approved = version.tags.get("gate") == "passed" or bool(version.tags.get("override", "").strip())
        return Version(str(number), version.tags.get("digest", ""), version.run_id or "", approved)

    def download(self, version: Version) -> Release:
        with tempfile.TemporaryDirectory() as folder:
            release = Release.load(Path(self._client.download_artifacts(version.run_id, ARTIFACT, folder)))
        if release.digest != version.digest:
            raise Conflict(f"the files of version {version.number} do not match its digest {version.digest}")
        return release

    def _add(self, release: Release, run: Run, verdict: Verdict) -> str:
        with tempfile.TemporaryDirectory() as folder:
            release.save(Path(folder))
            self._client.log_artifacts(run.id, folder, ARTIFACT)
        source = f"{self._client.get_run(run.id).info.artifact_uri}/{ARTIFACT}"
        tags = {"digest": release.digest, "gate": "passed" if verdict.passed else "failed"}
        return str(self._client.create_model_version(MODEL, source, run.id, tags, description=str(verdict)).version)

"""Releases and emotion models as versions of two MLflow models, each with the aliases `champion` and `challenger`."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version as installed
from pathlib import Path

from mlflow import MlflowClient

import bowlsight
from bowlsight.errors import Conflict, NotFound
from bowlsight.households.fleet import BUNDLES
from bowlsight.registry import pyfunc
from bowlsight.registry.gate import Verdict
from bowlsight.registry.runs import Run
from bowlsight.release import Bundle, Kind, digest_of

ARTIFACT = "model"


@dataclass(frozen=True)
class Version:
    number: str
    run_id: str
    tags: Mapping[str, str]

    @property
    def digest(self) -> str:
        return self.tags.get("digest", "")

    def check_approved(self) -> None:
        if self.tags.get("gate") != "passed" and not self.tags.get("override", "").strip():
            raise Conflict(f"version {self.number} has not passed the gate: it needs an override, with your reason")


class Registry:
    def __init__(self, url: str, kind: Kind = "identification") -> None:
        self.kind, self.model = kind, f"bowlsight-{kind}"
        self._url, self._client = url, MlflowClient(url, url)

    def seed(self) -> None:
        """Make the starter the champion of an empty registry. Safe to repeat."""
        if not self._client.search_registered_models(f"name = '{self.model}'"):
            self._client.create_registered_model(self.model)
        if not self._client.search_model_versions(f"name = '{self.model}'", max_results=1):
            starter = BUNDLES[self.kind].load()
            with Run.start(self._url, "starter", {"digest": starter.digest}) as run:
                self.promote(self._add(starter, run, Verdict(passed=True, reason="the starter release"), {}, ""))

    def publish(self, release: Bundle, run: Run, verdict: Verdict, lineage: Mapping[str, str], figures: str) -> str:
        """The new challenger's version number."""
        number = self._add(release, run, verdict, lineage, figures)
        self._client.set_registered_model_alias(self.model, "challenger", number)
        return number

    def promote(self, number: str, override: str | None = None) -> None:
        self.version(number)
        if override:
            self.tag(number, "override", override)
        self.version(number).check_approved()
        self._client.set_registered_model_alias(self.model, "champion", number)

    def tag(self, number: str, key: str, value: str) -> None:
        self._client.set_model_version_tag(self.model, number, key, value)

    def champion(self) -> Version:
        if not (number := self._client.get_registered_model(self.model).aliases.get("champion")):
            raise NotFound(f"no version of {self.model} has the alias champion")
        return self.version(str(number))

    def version(self, number: str) -> Version:
        if not (
            found := self._client.search_model_versions(f"name = '{self.model}' AND version_number = {int(number)}")
        ):
            raise NotFound(f"{self.model} has no version {number}")
        return Version(number, found[0].run_id or "", found[0].tags)

    def last_trained(self) -> datetime:
        """When the newest version's run began."""
        (newest,) = self._client.search_model_versions(f"name = '{self.model}'", 1, ["version_number DESC"])
        return datetime.fromtimestamp(self._client.get_run(newest.run_id or "").info.start_time / 1000, UTC)

    def download(self, version: Version) -> Bundle:
        with tempfile.TemporaryDirectory() as folder:
            files = self._client.download_artifacts(version.run_id, f"{ARTIFACT}/{pyfunc.FILES}", folder)
            release = BUNDLES[self.kind].load(Path(files))
        if release.digest != version.digest:
            raise Conflict(f"the files of version {version.number} do not match its digest {version.digest}")
        return release

    def _add(self, release: Bundle, run: Run, verdict: Verdict, lineage: Mapping[str, str], figures: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            self._client.log_artifacts(run.id, str(pyfunc.save_model(release, Path(folder))), ARTIFACT)
        source = f"{self._client.get_run(run.id).info.artifact_uri}/{ARTIFACT}"
        tags = {**lineage, "digest": release.digest, "code": _code(), "gate": "passed" if verdict.passed else "failed"}
        made = self._client.create_model_version(
            self.model, source, run.id, tags, description=f"{verdict}\n\n{figures}"
        )
        return str(made.version)


def _code() -> str:
    """The version, with a digest of the source, which tells apart the commits between two versions."""
    sources = sorted(Path(bowlsight.__file__).parent.rglob("*.py"))
    return f"{installed('bowlsight')}+{digest_of(*map(Path.read_bytes, sources))[:8]}"

"""From a retrain to a rollback, through real Ray, Prefect and MLflow."""

import mlflow
import pandas
import pytest

from tests.builders import photo

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("platform")]

MODEL = "bowlsight-identification"


def artifacts(up):
    return "".join(str(found["data"]) for found in up.prefect.post("/artifacts/filter").json())


@pytest.fixture
def registry(up, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", up.urls["MLflow"])
    return mlflow.MlflowClient()


def test_a_version_loads_as_a_pyfunc(registry):
    model = mlflow.pyfunc.load_model(f"models:/{MODEL}/1")
    (face,) = model.predict(pandas.DataFrame({"photo": [photo("Rex")]}))["faces"][0]
    assert (model.metadata.signature.inputs.input_names(), len(face["landmarks"])) == (["photo"], 46)
    model = mlflow.pyfunc.load_model("models:/bowlsight-emotion@champion")
    assert "happy" in model.predict(pandas.DataFrame({"face": [photo("Rex")]}))["scores"][0]


def test_a_retrain_on_two_workers_fails_the_gate_and_the_replay_and_is_rolled_back(up, registry, starter):
    def identify():
        answer = up.api.post(f"{home}/identify", content=photo("Rex")).json()
        return answer["release"], answer["faces"][0]["pet"]

    pytest.importorskip("torch", reason="needs the `train` extra")
    home = up.move_in("reviewed")
    up.api.patch(home, json={"training": True})
    visit = up.api.post(f"{home}/bowls/kitchen/frames", content=photo("Rex", 5)).json()["visit"]
    up.api.patch(f"{home}/visits/{visit['id']}", json={"pet_id": visit["pet_id"]})
    assert "newly confirmed photos: 1; needed: 2" in up.command("run", "retrain", "least_new_photos=2")
    up.command("data", "draw", "drawn", "--seed", 100)
    said = up.command("retrain", "--recipe", "tiny", "--workers", 2, "--promote")
    for expected in ("preprocessed 259 photos", "epoch 2 of 2", "version 2 failed: worse than the live release"):
        assert expected in said

    assert registry.get_registered_model(MODEL).aliases == {"champion": "1", "challenger": "2"}
    version = registry.get_model_version(MODEL, "2")
    assert {"data", "recipe", "code", "base"} < version.tags.keys()
    assert "| night | right |" in version.description
    assert version.description.splitlines()[-1] in artifacts(up)
    assert f"runs/{version.run_id}" in artifacts(up)
    assert [point.step for point in registry.get_metric_history(version.run_id, "embedder/loss")] == [1, 2]
    assert len(registry.list_artifacts(version.run_id, "pictures")) == 2
    assert registry.list_artifacts(version.run_id, "new-mistakes")
    assert not list((up.home / "objects").glob("fleet/*")) + list((up.home / "objects").glob("training/*/checkpoints"))

    registry.set_registered_model_alias(MODEL, "champion", "2")
    assert "has not passed the gate" in up.command("run", "rollout", status=1)
    assert "replayed right 0.000 against 1.000" in up.command("promote", 2, "--override", "a trial", status=1)
    assert identify() == (starter.digest, "Rex")
    assert "failed: 0" in up.command("promote", 2, "--no-replay")
    assert identify()[0] == version.tags["digest"]

    up.command("rollback")
    assert "a rollback holds" in up.command("run", "rollout")
    assert identify() == (starter.digest, "Rex")
    registry.set_registered_model_alias(MODEL, "champion", "1")
    up.command("rollback", "--lift")


def test_a_study_leaves_its_report_in_mlflow(up, registry):
    pytest.importorskip("torch", reason="needs the `train` extra")
    up.command("data", "draw", "clips", "--dogs", 4, "--clips", 2)
    said = up.command("run", "study", 'asked={"topic": "facs", "data": ["clips"], "detectors": false}')
    (run,) = registry.search_runs(registry.get_experiment_by_name("bowlsight").experiment_id, "params.topic = 'facs'")
    assert f"coded/xgboost: {run.data.metrics['facs/coded/xgboost']:.3f}" in said
    assert {found.path for found in registry.list_artifacts(run.info.run_id)} == {"report.html", "figures.json"}

import signal

import onnx
from mlflow import MlflowClient

from bowlsight.registry.gate import Verdict
from bowlsight.registry.runs import Run
from bowlsight.registry.versions import Registry
from bowlsight.release import Limits

MODEL = "bowlsight-identification"


def publish(site, release):
    with Run.start(site.urls["MLflow"], "drill", {}) as run:
        return Registry(site.urls["MLflow"]).publish(release, run, Verdict(passed=True, reason="a drill"), {}, "")


def mirrored(release):
    """As good as that release, but its embeddings point the other way: any that were mixed would name nobody."""
    model = onnx.load_from_string(release.models["embedder"])
    (output,) = model.graph.output
    model.graph.node.append(onnx.helper.make_node("Neg", [output.name], ["mirrored"]))
    output.name = "mirrored"
    return release.with_model("embedder", model.SerializeToString())


def live(site):
    return {site.api.get("/readyz").json()["release"] for _ in range(6)}


def test_a_training_worker_killed(site, settle):
    mlflow, epochs, said = MlflowClient(site.urls["MLflow"], site.urls["MLflow"]), 8, ""
    before = len(mlflow.search_model_versions())
    site.command("data", "draw", "drawn", "--seed", 100)
    with site.popen("retrain", "--recipe", "tiny", "--epochs", epochs, "--workers", 2) as retrain:
        for line in retrain.stdout:
            if "epoch 3 of" in line and "epoch 3 of" not in said:
                site.signal("ray::RayTrainWorker", most=1)
            said += line
    assert (retrain.returncode, "resuming after epoch" in said) == (0, True), said
    run = mlflow.get_model_version_by_alias(MODEL, "challenger").run_id
    trained = {point.step for point in mlflow.get_metric_history(run, "embedder/loss")}
    published = len(mlflow.search_model_versions()) - before
    settle({"captures": 0, "lost": epochs - len(trained), "doubled": published - 1, "wrongly named": 0})


def test_rollout_then_rollback_under_load_while_pets_are_enrolled(site, ledger, settle, starter):
    def enrol(dog):
        site.enrol(f"/v1/households/{ledger.name}", dog)
        ledger.dogs.append(dog)

    version = publish(site, new := mirrored(starter))
    with ledger.load(site.api, pause=0.5):
        with site.s3.on(rf"GET /\S+/photos/{ledger.id}/", lambda: enrol("Biscuit")):
            site.command("promote", version)
        assert live(site) == {new.digest}
        enrol("Scout")
    ledger.post(site.api, frames=4)
    site.signal("prefect|mlflow", signal.SIGSTOP)
    try:
        with ledger.load(site.api):
            site.command("rollback")
        ledger.post(site.api, frames=4)
    finally:
        site.signal("prefect|mlflow", signal.SIGCONT)
    assert (live(site), ledger.refusals) == ({starter.digest}, [])
    Registry(site.urls["MLflow"]).promote("1"), site.command("rollback", "--lift")
    settle(ledger.audit())


def test_a_corrupt_model_file(site, ledger, settle, starter):
    unloadable = publish(site, starter.with_model("detector", b"rot"))
    rotten = publish(site, starter.with_spec(limits=Limits(min_contrast=2)))
    run = Registry(site.urls["MLflow"]).version(rotten).run_id
    next(site.home.glob(f"mlflow/**/{run}/**/landmarks.onnx")).write_bytes(b"rot")
    site.fleet.storage.put(key := f"releases/{starter.digest}/embedder.onnx", b"rot")
    with ledger.load(site.api, pause=1):
        assert "cannot be loaded" in site.command("promote", unloadable, status=1)
        assert "do not match its digest" in site.command("promote", rotten, status=1)
        assert "live already" in site.command("promote", 1)
    assert (live(site), ledger.refusals) == ({starter.digest}, [])
    assert site.fleet.storage.get(key).data == starter.models["embedder"]
    settle(ledger.audit())

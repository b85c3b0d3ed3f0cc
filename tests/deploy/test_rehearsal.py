"""The trial installation, from its rendered manifests, with every pod as local processes."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import promql_parser
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from bowlsight.catalog.base import now
from tests.builders import ENROLLED, photo
from tests.deploy.chart import MONITORED, TRIAL, admits, of_kind, pod_templates, ray_clusters, render
from tests.deploy.kuberay import add_ray_pods
from tests.deploy.pods import Node

HOME, HOOKS = "/v1/households/home", ["pets-catalog", "pets-registry", "pets-schedules"]


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def start_ray(node, name, head, workers):
    head.start()
    list(ThreadPoolExecutor().map(lambda worker: worker.start(), workers))
    if service := node.rendered.get(("RayService", name)):
        dashboard = head.client(8265, headers=bearer(node.secret("auth_token")))
        dashboard.put(
            "/api/serve/applications/", json=yaml.safe_load(service["spec"]["serveConfigV2"])
        ).raise_for_status()

        def running():
            (application,) = dashboard.get("/api/serve/applications/").json()["applications"].values()
            assert application["status"] != "DEPLOY_FAILED", application["message"]
            return application["status"] == "RUNNING"

        head.wait_until(running)
    for pod in (head, *workers):
        pod.await_probes("readinessProbe")


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """In the order of `helm install --wait`: every pod has to get ready before any hook has run."""
    rendered = render(TRIAL | MONITORED | {"settings": {"SCHEDULES": False}})
    node, templates = Node(rendered, tmp_path_factory.mktemp("node")), pod_templates(rendered)
    for found in of_kind(rendered, "StatefulSet", "Deployment", "Job"):
        node.add(name := found["metadata"]["name"], templates[name])
    clusters = {name: add_ray_pods(node, name, cluster) for name, cluster in ray_clusters(rendered).items()}

    def start(*names):
        for name in names:
            node.pods[name].start()
            node.pods[name].await_probes("readinessProbe")

    with ThreadPoolExecutor() as threads:
        try:
            start("pets-postgres", "pets-s3")
            starting = [threads.submit(start_ray, node, name, *pods) for name, pods in clusters.items()]
            for future in [
                *starting,
                threads.submit(start, "pets-prefect", "pets-flows"),
                threads.submit(start, "pets-mlflow"),
            ]:
                future.result()
            start(*HOOKS)
            yield node
        finally:
            node.stop()


@pytest.fixture(scope="module")
def api(node):
    return node.pods["pets-api-0"].client(8000, headers=bearer(node.secret("admin-key")))


def test_the_hooks_can_be_repeated_and_the_charts_test_passes(node):
    list(ThreadPoolExecutor().map(lambda name: node.pods[name].start(), [*HOOKS, "pets-test"]))
    prefect = node.pods["pets-prefect"].client(4200, auth=("admin", node.secret("prefect-password")))
    assert [found["work_pool_name"] for found in prefect.post("/api/deployments/filter").json()] == ["bowlsight"] * 8
    mlflow = node.pods["pets-mlflow"].client(5000, auth=("admin", node.secret("mlflow-password")))
    versions = mlflow.get("/api/2.0/mlflow/model-versions/search", headers={"Host": "localhost:5000"}).json()
    assert [found["version"] for found in versions["model_versions"]] == ["1", "1"]


def test_an_upload_becomes_a_visit(node, api):
    api.put(HOME).raise_for_status()
    pet = api.post(f"{HOME}/pets", json={"name": "Rex"}).json()["id"]
    api.post(
        f"{HOME}/pets/{pet}/photos", files=[("photos", photo("Rex", n)) for n in range(ENROLLED)]
    ).raise_for_status()
    other = node.pods["pets-api-1"].client(8000, headers=api.headers)
    assert other.post(f"{HOME}/identify", content=photo("Rex")).json()["faces"][0]["pet"] == "Rex"

    ticket = api.post(
        f"{HOME}/bowls/kitchen/uploads", json={"captured_at": now().isoformat(), "bytes": len(photo("Rex"))}
    ).json()
    host, path = ticket["url"].removeprefix("http://").split("/", 1)
    node.pods["pets-s3"].client(8333).put(path, content=photo("Rex"), headers={"Host": host}).raise_for_status()
    node.pods["pets-flows"].execute(["bowlsight", "run", "ingest"])
    assert [visit["pet"] for visit in api.get(f"{HOME}/visits").json()["visits"]] == ["Rex"]


def test_the_network_policies_allow_every_connection_that_was_made(node):
    by_address = {pod.address: pod for pod in node.pods.values()}
    made = [(by_address.get(peer), pod, port) for pod in node.pods.values() for peer, port in pod.callers()]
    verdicts = {
        (caller.hostname, callee.hostname, port): admits(node.rendered, caller.labels, callee.labels, port)
        for caller, callee, port in made
        if caller
    }
    assert len(verdicts) > 10
    assert [connection for connection, allowed in verdicts.items() if not allowed] == []


@pytest.mark.parametrize(
    ("pod", "port", "path"),
    [
        ("pets-api-0", 8000, f"{HOME}/visits"),
        ("pets-api-head", 8265, "/api/jobs/"),
        ("pets-batch-head", 8265, "/api/jobs/"),
        ("pets-mlflow", 5000, "/api/2.0/mlflow/model-versions/search"),
        ("pets-prefect", 4200, "/api/admin/version"),
        ("pets-s3", 8333, "/bowlsight"),
    ],
)
def test_each_service_asks_for_its_own_key(node, pod, port, path):
    client, key = node.pods[pod].client(port, headers={"Host": "localhost:5000"}), node.secret("metrics-key")
    wrong = {"auth": ("admin", key)} if pod in ("pets-mlflow", "pets-prefect") else {"headers": bearer(key)}
    for answer in (client.get(path), client.get(path, **wrong)):
        assert answer.status_code in (400, 401, 403)


def test_the_alerts_and_the_dashboard_use_metrics_that_the_monitors_get(node):
    served = set()
    for monitor in of_kind(node.rendered, "PodMonitor"):
        ((endpoint,), labels) = monitor["spec"]["podMetricsEndpoints"], monitor["spec"]["selector"]["matchLabels"]
        headers = bearer(node.secret(**endpoint["authorization"]["credentials"])) if "authorization" in endpoint else {}
        for pod in [pod for pod in node.pods.values() if labels.items() <= pod.labels.items()]:
            ports = {
                port["name"]: port["containerPort"] for own in pod.spec["containers"] for port in own.get("ports", [])
            }
            text = pod.client(ports[endpoint["port"]], headers=headers).get("/metrics").raise_for_status().text
            for family in text_string_to_metric_families(text):
                served |= {family.name, *(sample.name for sample in family.samples)}

    panels = json.loads(node.rendered["ConfigMap", "pets-dashboard"]["data"]["bowlsight.json"])["panels"]
    rules, used = node.rendered["PrometheusRule", "pets-alerts"]["spec"]["groups"][0]["rules"], set()
    for query in [*rules, *(panel["targets"][0] for panel in panels)]:
        promql_parser.parse(query["expr"])
        used |= set(re.findall(r"([\w:]+)\{", query["expr"]))
    assert len(used) > 10
    assert used <= served | {rule.get("record") for rule in rules}

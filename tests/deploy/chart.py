"""The chart, as Helm renders it."""

import json
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
CHART = ROOT / "helm"
IMAGE = {"image": {"repository": "example/bowlsight"}}
PRODUCTION = IMAGE | {
    "postgres": {"host": "db.example.com", "passwordSecret": {"name": "db"}},
    "storage": {"bucket": "photos"},
    "ingress": {"host": "bowls.example.com", "tlsSecret": "certificate"},
    "batch": {"gpuWorkers": {"max": 2}},
}
TRIAL = IMAGE | yaml.safe_load((CHART / "values-trial.yaml").read_text())
MONITORED = {"monitoring": {"enabled": True}}


class Refused(Exception):
    pass


def tool(*command, given="", **options):
    done = subprocess.run([*map(str, command)], input=given, text=True, capture_output=True, **options)
    if done.returncode:
        raise Refused(done.stdout + done.stderr)
    return done.stdout


def helm(*command, values):
    return tool("helm", *command, "--values", "-", given=json.dumps(values))


def render(values):
    """By kind and name. The release is named `pets`."""
    return manifests(helm("template", "pets", CHART, "--namespace", "kennel", values=values))


def manifests(text):
    return {(found["kind"], found["metadata"]["name"]): found for found in yaml.safe_load_all(text) if found}


def of_kind(rendered, *kinds):
    return [found for (kind, _), found in rendered.items() if kind in kinds]


def ray_clusters(rendered):
    return {
        found["metadata"]["name"]: found["spec"].get("rayClusterConfig", found["spec"])
        for found in of_kind(rendered, "RayService", "RayCluster")
    }


def pod_templates(rendered):
    """Each head has the autoscaler's container that KubeRay adds to it."""
    workloads = of_kind(rendered, "Deployment", "StatefulSet", "Job")
    templates = {found["metadata"]["name"]: _with_claims(found["spec"]) for found in workloads}
    for name, cluster in ray_clusters(rendered).items():
        templates |= {f"{name}-{group['groupName']}": group["template"] for group in cluster["workerGroupSpecs"]}
        head, options = cluster["headGroupSpec"]["template"], cluster["autoscalerOptions"]
        sidecar = {key: options[key] for key in ("image", "resources", "securityContext", "volumeMounts", "env")}
        containers = [*head["spec"]["containers"], sidecar | {"name": "autoscaler"}]
        templates[f"{name}-head"] = head | {"spec": head["spec"] | {"containers": containers}}
    return templates


def containers_of(template):
    return template["spec"].get("initContainers", []) + template["spec"]["containers"]


def admits(rendered, caller, callee, port):
    """Whether the network policies let a pod with the one set of labels call a pod with the other."""

    def selects(selector, labels):
        return selector["matchLabels"].items() <= labels.items()

    return any(
        any(peer.keys() == {"podSelector"} and selects(peer["podSelector"], caller) for peer in rule["from"])
        and {"port": port} in rule.get("ports", [{"port": port}])
        for policy in of_kind(rendered, "NetworkPolicy")
        if selects(policy["spec"]["podSelector"], callee)
        for rule in policy["spec"].get("ingress") or []
    )


def _with_claims(workload):
    template, claims = workload["template"], [claim["metadata"] for claim in workload.get("volumeClaimTemplates", [])]
    volumes = [claim | {"persistentVolumeClaim": {"claimName": claim["name"]}} for claim in claims]
    return template | {"spec": template["spec"] | {"volumes": template["spec"]["volumes"] + volumes}}

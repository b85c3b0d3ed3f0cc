"""A real etcd and kube-apiserver. There is no kubelet and no operator, so no pod starts."""

import json
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from tenacity import retry, stop_after_delay, wait_fixed

from tests.deploy.chart import CHART, PRODUCTION, TRIAL, Refused, helm, manifests, pod_templates, tool


def kubectl(*command, given=None):
    return tool("kubectl", *command, given=json.dumps(given))


@pytest.fixture(scope="module", autouse=True)
def cluster(tmp_path_factory):
    if not (crds := Path(os.environ["KUBERAY_CRDS"])).is_dir():
        pytest.skip("needs KubeRay's CRDs: set KUBERAY_CRDS to their folder")
    state = tmp_path_factory.mktemp("cluster")
    encoding = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    (state / "key").write_bytes(ec.generate_private_key(ec.SECP256R1()).private_bytes(*encoding))
    (state / "tokens").write_text("test,admin,1,system:masters")
    server = {"server": "https://127.0.0.1:6443", "certificate-authority": str(state / "apiserver.crt")}
    config = {
        "clusters": [{"name": "a", "cluster": server}],
        "users": [{"name": "a", "user": {"token": "test"}}],
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "current-context": "a",
    }
    (state / "config").write_text(yaml.dump(config))
    commands = [
        "etcd --data-dir etcd",
        "kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 10.0.0.1 "
        "--endpoint-reconciler-type none --cert-dir . --token-auth-file tokens --authorization-mode RBAC "
        "--service-account-issuer test --service-account-key-file key --service-account-signing-key-file key",
    ]
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("KUBECONFIG", str(state / "config"))
        log = stack.enter_context((state / "log").open("w"))
        for command in commands:
            stack.callback(stack.enter_context(subprocess.Popen(command.split(), cwd=state, stderr=log)).kill)
        retry(stop=stop_after_delay(120), wait=wait_fixed(0.5), reraise=True)(kubectl)("get", "--raw", "/readyz")
        kubectl("create", "--filename", crds)
        kubectl("wait", "--for", "condition=established", "crd", "--all")
        yield


@pytest.mark.parametrize(("namespace", "values"), [("production", PRODUCTION), ("trial", TRIAL)])
def test_it_installs_upgrades_and_uninstalls_where_pods_are_restricted(namespace, values):
    def rehearse(manifest):
        kubectl("create", "--dry-run=server", "--validate=strict", "--filename", "-", *there, given=manifest)

    def keys():
        return json.loads(kubectl("get", "secret", "pets-keys", "--output", "json", *there))["data"]

    there = ["--namespace", namespace]
    kubectl("create", "namespace", namespace)
    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    rendered = manifests(helm("template", "pets", CHART, *there, values=values))
    rehearse({"apiVersion": "v1", "kind": "List", "items": [*rendered.values()]})
    helm("install", "pets", CHART, "--no-hooks", *there, values=values)  # a hook would wait for its pod

    pods = [
        {"apiVersion": "v1", "kind": "Pod", "metadata": template["metadata"] | {"name": name}, "spec": template["spec"]}
        for name, template in pod_templates(rendered).items()
    ]
    rehearse({"apiVersion": "v1", "kind": "List", "items": pods})
    with pytest.raises(Refused, match="violates PodSecurity"):
        rehearse(pods[0] | {"spec": pods[0]["spec"] | {"securityContext": {}}})

    scaled_up = [{"op": "replace", "path": "/spec/workerGroupSpecs/0/replicas", "value": 2}]
    kubectl("patch", "raycluster", "pets-batch", "--type", "json", "--patch", json.dumps(scaled_up), *there)
    before, newer = keys(), values | {"image": values["image"] | {"tag": "next"}}
    helm("upgrade", "pets", CHART, "--no-hooks", "--force-conflicts", *there, values=newer)
    assert "0.1.0-" not in kubectl("get", "raycluster,rayservice,deployment", "--output", "jsonpath={..image}", *there)
    assert keys() == before

    tool("helm", "uninstall", "pets", *there)
    kinds = ",".join({kind for kind, _ in rendered})
    assert kubectl("get", kinds, "--output", "name", *there).split() == ["secret/pets-keys"]
    helm("install", "pets", CHART, "--no-hooks", *there, values=values)
    assert keys() == before

from importlib.metadata import version

import pytest
import yaml

from bowlsight.local.environment import FAST_SERVING, NO_CALLS_OUT
from bowlsight.settings import Settings
from tests.deploy.chart import (
    CHART,
    IMAGE,
    MONITORED,
    PRODUCTION,
    TRIAL,
    Refused,
    admits,
    containers_of,
    helm,
    of_kind,
    pod_templates,
    ray_clusters,
    render,
)


@pytest.fixture(scope="module")
def production():
    return render(PRODUCTION | MONITORED)


def environment(template):
    return {found["name"]: found for container in containers_of(template) for found in container["env"]}


@pytest.mark.parametrize("values", [PRODUCTION | MONITORED, TRIAL], ids=["production", "trial"])
def test_it_lints(values):
    assert "0 chart(s) failed" in helm("lint", "--strict", CHART, values=values)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({}, "/image/repository"),
        (IMAGE | {"storage": {"bucket": "photos"}}, "set postgres.host"),
        (PRODUCTION | {"api": {"minReplicas": 1}}, "/api/minReplicas"),
        (PRODUCTION | {"api": {"minReplicas": 30}}, "more than api.maxReplicas"),
        (PRODUCTION | {"api": {"replicas": 3}}, "'replicas' not allowed"),
        (PRODUCTION | {"ingress": {"host": "a.example.com"}}, "needs ingress.tlsSecret"),
        (PRODUCTION | {"batch": {"jobCpus": 99}}, "could wait for ever"),
        (PRODUCTION | {"settings": {"ADMIN_KEY": "x"}}, "ADMIN_KEY"),
    ],
)
def test_a_mistake_in_the_values_is_named(values, cause):
    with pytest.raises(Refused, match=cause):
        render(values)


def test_it_is_of_the_installed_versions(production):
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version("bowlsight")
    assert {cluster["rayVersion"] for cluster in ray_clusters(production).values()} == {version("ray")}


def test_settings_arrive_as_the_program_reads_them(monkeypatch):
    given = {"RETRAIN_AFTER_PHOTOS": 2_000_000, "SCHEDULES": False, "LINKS": {"Wiki": "https://a.example.com"}}
    for name, found in environment(pod_templates(render(PRODUCTION | {"settings": given}))["pets-flows"]).items():
        assert not name.startswith("BOWLSIGHT_") or name.removeprefix("BOWLSIGHT_").lower() in Settings.model_fields
        monkeypatch.setenv(name, found.get("value", "secret"))
    settings = Settings()
    assert {name: getattr(settings, name.lower()) for name in given} == given
    assert (settings.batch_gpus, settings.cpus_for_each(workers=1)) == (2, 4)


def test_no_two_installations_share_a_key_and_one_can_bring_its_own():
    one, other = (render(TRIAL)["Secret", "pets-keys"]["data"] for _ in range(2))
    assert len({*one.values(), *other.values()}) == 2 * len(one)
    own = render(PRODUCTION | MONITORED | {"secrets": {"existing": "mine"}})
    assert (of_kind(own, "Secret"), "pets-keys" in str(own)) == ([], False)


def test_only_the_api_holds_the_admin_key_and_it_holds_no_other_services(production):
    variables = {name: environment(template) for name, template in pod_templates(production).items()}
    assert [name for name, own in variables.items() if "BOWLSIGHT_ADMIN_KEY" in own] == ["pets-api-api"]
    assert not [name for name in variables["pets-api-api"] if "PASSWORD" in name and name != "PGPASSWORD"]


def test_nothing_calls_out_and_the_api_is_served_as_it_is_embedded(production):
    for pod, template in pod_templates(production).items():
        wanted = NO_CALLS_OUT | (FAST_SERVING if pod.startswith("pets-api") else {})
        assert {name: environment(template)[name]["value"] for name in wanted} == wanted


def test_only_the_ray_heads_get_a_kubernetes_token(production):
    assert not of_kind(production, "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding")
    assert not any(account["automountServiceAccountToken"] for account in of_kind(production, "ServiceAccount"))
    mounted = [name for name, pod in pod_templates(production).items() if "automountServiceAccountToken" in pod["spec"]]
    assert sorted(mounted) == ["pets-api-head", "pets-batch-head"]


def test_the_api_reaches_no_other_service(production):
    labels = {name: template["metadata"]["labels"] for name, template in pod_templates(production).items()}
    reached = {
        name
        for name, callee in labels.items()
        for port in (4200, 5000, 6379, 8265)
        if admits(production, labels["pets-api-api"], callee, port)
    }
    assert reached == {"pets-api-api", "pets-api-head"}


def test_only_the_api_is_exposed_and_only_with_tls(production):
    (ingress,) = of_kind(production, "Ingress")
    ((path,),) = [rule["http"]["paths"] for rule in ingress["spec"]["rules"]]
    assert path["backend"]["service"]["name"] == "pets-api-serve-svc"
    assert ingress["spec"]["tls"] == [{"hosts": ["bowls.example.com"], "secretName": "certificate"}]
    assert not any("type" in service["spec"] for service in of_kind(production, "Service"))


def test_batch_pods_scale_to_zero_and_only_they_have_torch(production):
    cpu, gpu = ray_clusters(production)["pets-batch"]["workerGroupSpecs"]
    assert (cpu["minReplicas"], gpu["minReplicas"], gpu["maxReplicas"]) == (0, 0, 2)
    assert gpu["template"]["spec"]["containers"][0]["resources"]["limits"]["nvidia.com/gpu"] == 1
    for name, template in pod_templates(production).items():
        for container in containers_of(template):
            assert container["image"].endswith("-training" if "batch" in name else "-serving")
            assert {"cpu", "memory"} <= container["resources"]["limits"].keys()

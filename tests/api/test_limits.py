import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx
from prometheus_client.parser import text_string_to_metric_families

from bowlsight.households.live import switch_release
from bowlsight.settings import Settings
from bowlsight.vision.photos import encode
from serving.limits import AT_ONCE, MAX_REQUEST_BYTES, Queue, Rates
from tests.builders import empty_room, photo

HOME = "/v1/households/home"


def test_errors_are_problem_details(admin, home):
    for status, response in [
        (404, admin.get("/v1/households/nobody/visits")),
        (404, admin.get("/nowhere")),
        (409, admin.post(f"{HOME}/pets", json={"name": "Rex"})),
        (409, admin.patch(f"{HOME}/pets/{home.pets['Mabel']}", json={"name": "Rex"})),
        (413, admin.post(f"{HOME}/identify", content=bytes(MAX_REQUEST_BYTES + 1))),
        (413, admin.post(f"{HOME}/identify", content=iter([bytes(MAX_REQUEST_BYTES), b"of no stated length"]))),
        (422, admin.put("/v1/households/a.b")),
        (422, admin.post(f"{HOME}/keys", json={"bowel": "kitchen"})),
        (422, admin.post(f"{HOME}/pets", json={})),
        (422, admin.post(f"{HOME}/pets/p/photos", files=[("photos", b"x")] * 21)),
        (422, admin.post(f"{HOME}/identify", content=b"hello")),
        (422, admin.patch(f"{HOME}/visits/v", json={})),
        (422, admin.get(f"{HOME}/visits", params={"after": "nothing"})),
    ]:
        assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
        assert response.json()["status"] == status
        assert response.json()["detail"]


def test_a_key_over_its_rate_is_told_when_to_come_back(admin, owner):
    admin.app.state.rates = Rates(Settings(owner_rate=1))
    refusal = next(response for _ in range(20) if (response := owner.get("/pets")).is_error)
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")
    assert admin.get(f"{HOME}/pets").is_success


def test_a_full_queue_refuses_while_the_models_are_still_busy(app, admin, served, home, pipeline, monkeypatch):
    def held(*arguments, run=pipeline.run):
        assert free.wait(60)
        return run(*arguments)

    app.state.queue, free = Queue(1), threading.Event()
    monkeypatch.setattr(pipeline, "run", held)
    client = httpx.Client(base_url=served, headers=admin.headers, trust_env=False, timeout=60)
    with ThreadPoolExecutor(AT_ONCE + 2) as threads:
        asked = [threads.submit(client.post, f"{HOME}/identify", content=photo("Rex")) for _ in range(AT_ONCE + 2)]
        refusal, visits = next(as_completed(asked)).result(), client.get(f"{HOME}/visits")
        free.set()
    assert (refusal.status_code, refusal.headers["retry-after"], visits.status_code) == (503, "1", 200)
    assert sorted(answer.result().status_code for answer in asked) == [200] * (AT_ONCE + 1) + [503]


def test_an_outage_of_the_store_is_worth_a_retry(owner, fleet, monkeypatch):
    def fail(*_):
        raise OSError("/secret/path is away")

    monkeypatch.setattr(fleet.storage, "put", fail)
    answer = owner.post("/bowls/kitchen/frames", content=photo("Rex"))
    assert (answer.status_code, answer.headers["retry-after"], "secret" in answer.text) == (503, "1", False)


def test_a_replica_that_cannot_load_the_live_release_is_not_ready(admin, fleet):
    assert admin.get("/readyz").is_success
    switch_release(fleet.catalog, fleet.live_release(), "missing")
    assert [admin.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_metrics(admin, owner, home, starter):
    for bowl, data in enumerate([photo("Rex"), photo("Mabel"), photo("Stranger"), encode(empty_room())]):
        visit = owner.post(f"/bowls/{bowl}/frames", content=data).json()["visit"]["id"]
    owner.patch(f"/visits/{visit}", json={"pet_id": home.pets["Rex"]})
    home.upload(0, photo("Rex"))
    samples = [
        sample for family in text_string_to_metric_families(admin.get("/metrics").text) for sample in family.samples
    ]

    def value(name, **labels):
        (found,) = (s.value for s in samples if s.name == f"bowlsight_{name}" and labels.items() <= s.labels.items())
        return found

    assert [value(name, release=starter.digest) for name in ("unknown_ratio", "correction_ratio")] == [0.25, 0.25]
    assert value("rejected_frames", stage="detection") == value("live_frames_total", rejected="detection") == 1
    assert [value("step_seconds_count", step=step) for step in ("decode", "embed", "record")] == [4, 3, 4]
    assert value("inbox_uploads") == 1

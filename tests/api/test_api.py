import pytest
from fastapi.testclient import TestClient

from bowlsight.households.captures import Origin, observe, record
from serving.app import create_app
from serving.limits import MAX_REQUEST_BYTES
from tests.builders import ENROLLED, at, move_in, photo

HOME = "/v1/households/home"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture
def admin(fleet):
    return TestClient(create_app(fleet, "the-admin-key"), headers=bearer("the-admin-key"))


def test_an_owner_enrols_and_identifies(admin, fleet, starter):
    assert [admin.put(HOME).status_code for _ in range(2)] == [201, 200]
    owner = TestClient(admin.app, headers=bearer(admin.post(f"{HOME}/keys").json()["key"]))
    rex = owner.post(f"{HOME}/pets", json={"name": "Rex"}).json()
    files = [("photos", (f"{n}.jpg", photo("Rex", n))) for n in range(ENROLLED)] + [("photos", ("notes.txt", b"hi"))]
    *good, bad = owner.post(f"{HOME}/pets/{rex['id']}/photos", files=files).json()["photos"]
    assert all(outcome["accepted"] for outcome in good)
    assert (bad["filename"], bad["accepted"], bad["reason"][:11]) == ("notes.txt", False, "not a photo")
    assert owner.get(f"{HOME}/pets").json() == {"pets": [rex]}

    before = list(fleet.storage.list(""))
    answer, stranger = (owner.post(f"{HOME}/identify", content=photo(dog)).json() for dog in ("Rex", "Stranger"))
    assert (answer["release"], answer["rejected"]) == (starter.digest, None)
    assert (answer["faces"][0]["pet"], answer["faces"][0]["pet_id"]) == ("Rex", rex["id"])
    assert stranger["faces"][0]["pet"] is None
    assert list(fleet.storage.list("")) == before
    assert owner.get(f"{HOME}/visits").json() == {"visits": [], "next": None}


def test_visits_come_in_pages_newest_first(admin, fleet, pipeline):
    move_in(fleet), move_in(fleet, "next-door")
    for minute, (household, dog) in enumerate(
        [("home", "Rex"), ("home", "Mabel"), ("home", "Stranger"), ("next-door", "Rex")]
    ):
        record(
            fleet, observe(fleet.storage, pipeline, Origin(household, "bowl", at(60 * minute), at(0)), photo(dog), "")
        )
    first = admin.get(f"{HOME}/visits", params={"limit": 2}).json()
    last = admin.get(f"{HOME}/visits", params={"limit": 2, "after": first["next"]}).json()
    assert [visit["pet"] for visit in first["visits"] + last["visits"]] == [None, "Mabel", "Rex"]
    assert (last["visits"][0]["start"], last["next"]) == ("2026-05-01T12:00:00Z", None)


def test_every_route_wants_the_right_key(admin):
    admin.put(HOME), admin.put("/v1/households/next-door")
    neighbour = admin.post("/v1/households/next-door/keys").json()["key"]
    paths = admin.get("/openapi.json").json()["paths"]
    routes = [(verb, path.format(household="home", pet="p")) for path in paths for verb in paths[path] if "v1" in path]
    assert len(routes) >= 7
    anyone = TestClient(admin.app)
    for verb, path in routes:
        statuses = [anyone.request(verb, path, headers=key).status_code for key in ({}, bearer("x"), bearer(neighbour))]
        assert statuses == [401, 401, 403], path
    assert anyone.post("/v1/households/next-door/keys", headers=bearer(neighbour)).status_code == 403
    assert [anyone.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]


def test_errors_are_problem_details(admin, fleet):
    neighbours_pet = move_in(fleet, "next-door", ["Rex"])["Rex"]
    admin.put(HOME), admin.post(f"{HOME}/pets", json={"name": "Rex"})
    for status, response in [
        (404, admin.get("/v1/households/nobody/visits")),
        (404, admin.post(f"{HOME}/pets/{neighbours_pet}/photos", files={"photos": photo("Rex")})),
        (404, admin.get("/nowhere")),
        (409, admin.post(f"{HOME}/pets", json={"name": "Rex"})),
        (413, admin.post(f"{HOME}/identify", content=bytes(MAX_REQUEST_BYTES + 1))),
        (413, admin.post(f"{HOME}/identify", content=iter([bytes(MAX_REQUEST_BYTES), b"of no stated length"]))),
        (422, admin.put("/v1/households/a.b")),
        (422, admin.post(f"{HOME}/keys", json={"bowl": "kitchen"})),
        (422, admin.post(f"{HOME}/pets", json={})),
        (422, admin.post(f"{HOME}/pets/p/photos", files=[("photos", b"x")] * 21)),
        (422, admin.post(f"{HOME}/identify", content=b"hello")),
        (422, admin.get(f"{HOME}/visits", params={"after": "nothing"})),
    ]:
        assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
        assert response.json()["status"] == status
        assert response.json()["detail"]


def test_a_replica_that_cannot_load_the_live_release_is_not_ready(admin, fleet):
    fleet.switch_release(fleet.live_release(), "missing")
    assert [admin.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]

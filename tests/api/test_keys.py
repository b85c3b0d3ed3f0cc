import re

from fastapi.testclient import TestClient

from tests.builders import Home, bearer, photo

HOME = "/v1/households/home"
BODIES = {"name": "Other"}, {"pet_id": None}, {"training": True}


def routes(admin, **values):
    paths = admin.get("/openapi.json").json()["paths"]
    filled = {path: re.sub(r"{(\w+)}", lambda name: values.get(name[1], "x"), path) for path in paths}
    return [(verb.upper(), filled[path]) for path in paths for verb in paths[path]]


def test_every_route_wants_the_right_key(admin, home, fleet):
    Home(fleet, "next-door", [])
    neighbour, owner, bowl, other_bowl = (
        bearer(admin.post(f"/v1/households/{household}/keys", json={"bowl": bowl}).json()["key"])
        for household, bowl in [("next-door", None), ("home", None), ("home", "kitchen"), ("home", "porch")]
    )
    admin.app.state.rates.spend = lambda *_, **__: None
    anyone, everything = TestClient(admin.app), routes(admin, household="home", bowl="kitchen", format="csv")

    def let_in(key, refusal):
        return {route for route in everything if anyone.request(*route, headers=key).status_code != refusal}

    assert len(everything) > 35
    public = {("GET", "/healthz"), ("GET", "/readyz"), ("PUT", "/v1/uploads/x/x")}
    assert let_in({}, 401) == let_in(bearer("x"), 401) == public
    assert let_in(neighbour, 403) == let_in(other_bowl, 403) == public | {("GET", "/v1/me")}
    sending = {("POST", f"{HOME}/bowls/kitchen/frames"), ("POST", f"{HOME}/bowls/kitchen/uploads")}
    assert let_in(bowl, 403) == public | sending | {("GET", "/v1/me")}
    everything.remove(("DELETE", HOME))
    admins_only = {path for _, path in set(everything) - let_in(owner, 403)}
    assert admins_only == {HOME, f"{HOME}/keys", "/metrics"} | {
        f"/v1/{path}" for path in ("households", "keys", "keys/x", "erasures/x", "overview")
    }


def test_another_households_ids_lead_nowhere(admin, owner, home, fleet):
    theirs = Home(fleet, "next-door", ["Rex"])
    pet, visit, there = theirs.pets["Rex"], theirs.see(0, photo("Rex")), "/v1/households/next-door"
    picture = admin.get(f"{there}/pets/{pet}/photos").json()["photos"][0]["id"]
    key = admin.post(f"{there}/keys").json()["id"]
    for own_pet in (pet, home.pets["Rex"]):
        for verb, path in routes(admin, household="home", pet=own_pet, visit=visit, photo=picture, key=key):
            if path.startswith(HOME) and any(foreign in path for foreign in (pet, visit, picture, key)):
                requests = [*({"json": body} for body in BODIES), {"files": {"photos": photo("Rex")}}]
                statuses = {owner.request(verb, path.removeprefix(HOME), **request).status_code for request in requests}
                assert statuses - {422} == {404}, (verb, path)
    assert owner.patch(f"/visits/{home.see(0, photo('Rex'))}", json={"pet_id": pet}).status_code == 404
    assert owner.post("/pets", json={"name": "Stolen", "visits": [visit]}).status_code == 404
    assert owner.get("/visits", params={"pet_id": pet}).json()["visits"] == []
    assert (len(owner.get("/pets").json()["pets"]), theirs.visits()) == (2, [("Rex", 1)])


def test_keys_are_listed_without_their_secrets_and_stop_working_when_revoked(admin, home):
    for place, role in [("/v1", "admin"), (HOME, "owner")]:
        issued = admin.post(f"{place}/keys").json()
        key = bearer(issued.pop("key"))
        assert admin.get("/v1/me", headers=key).json()["role"] == role
        assert admin.get(f"{place}/keys").json() == {"keys": [issued]}
        assert admin.delete(f"{place}/keys/{issued['id']}").status_code == 204
        assert admin.get("/v1/me", headers=key).status_code == 401

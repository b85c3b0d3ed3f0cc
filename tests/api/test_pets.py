from unittest.mock import ANY

import numpy as np
from fastapi.testclient import TestClient

from bowlsight.vision.photos import decode
from tests.builders import ENROLLED, bearer, everything_in, photo

HOME = "/v1/households/home"


def test_an_owner_enrols_and_identifies(admin, fleet, starter):
    assert [admin.put(HOME).status_code for _ in range(2)] == [201, 200]
    owner = TestClient(admin.app, headers=bearer(admin.post(f"{HOME}/keys").json()["key"]))
    rex = owner.post(f"{HOME}/pets", json={"name": "Rex"}).json()
    assert not owner.get(f"{HOME}/pets").json()["pets"][0]["recognisable"]
    files = [("photos", (f"{n}.jpg", photo("Rex", n))) for n in range(ENROLLED)] + [("photos", ("notes.txt", b"hi"))]
    *good, bad = owner.post(f"{HOME}/pets/{rex['id']}/photos", files=files).json()["photos"]
    assert [(outcome["accepted"], outcome["warnings"]) for outcome in good] == [(True, [])] * ENROLLED
    assert (bad["filename"], bad["accepted"], bad["reason"][:11]) == ("notes.txt", False, "not a photo")
    assert owner.get(f"{HOME}/pets").json() == {"pets": [rex | {"recognisable": True, "hard_to_tell_from": []}]}

    before = everything_in(fleet)
    answer, stranger = (owner.post(f"{HOME}/identify", content=photo(dog)).json() for dog in ("Rex", "Stranger"))
    assert (answer["release"], answer["rejected"]) == (starter.digest, None)
    assert (answer["faces"][0]["pet"], answer["faces"][0]["pet_id"]) == ("Rex", rex["id"])
    assert (stranger["faces"][0]["pet"], stranger["faces"][0]["why_unknown"]) == (None, "below_threshold")
    assert decode(owner.post(f"{HOME}/overlay", content=photo("Rex")).content).shape[0] > 600
    assert everything_in(fleet) == before


def test_twins_are_pointed_out(owner, home):
    twin = owner.post("/pets", json={"name": "Twin"}).json()["id"]
    owner.post(f"/pets/{twin}/photos", files=[("photos", photo("Rex", number)) for number in (4, 5, 6)])
    alike = {pet["name"]: pet["hard_to_tell_from"] for pet in owner.get("/pets").json()["pets"]}
    assert alike == {"Mabel": [], "Rex": [twin], "Twin": [home.pets["Rex"]]}


def test_the_gallery_exports_as_names_and_unit_vectors(owner, home, pipeline, starter):
    owner.patch(f"/pets/{home.pets['Rex']}", json={"name": "Rexford"})
    response = owner.get("/gallery")
    mean = np.mean([pipeline.run(photo("Rex", n)).faces[0].embedding for n in range(ENROLLED)], axis=0)
    assert (set(response.json()), response.headers["bowlsight-release"]) == ({"Mabel", "Rexford"}, starter.digest)
    assert np.allclose(response.json()["Rexford"], mean / np.linalg.norm(mean), atol=1e-5)


def test_training_is_off_until_the_owner_allows_it(admin, owner):
    home = f"http://testserver{HOME}"
    assert owner.get(home).json() == {"id": "home", "ref": ANY, "training": False}
    owner.patch(home, json={"training": True})
    admin.put("/v1/households/next-door")
    found = admin.get("/v1/households", params={"ref": owner.get(home).json()["ref"]}).json()
    assert found == {"households": [{"id": "home", "ref": ANY, "training": True}], "next": None}

"""A household's whole life, over HTTP, on two replicas."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from bowlsight.intake.inbox import SETTLING
from bowlsight.local.ports import loopback_client
from tests.builders import ENROLLED, at, bearer, clip, drawing, photo

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("platform")]

HOME = "/v1/households/the-smiths"


def test_from_the_first_key_to_the_receipt(up):
    up.api.put(HOME).raise_for_status()
    owner, bowl = (
        loopback_client(up.urls["API"], headers=bearer(up.api.post(f"{HOME}/keys", json={"bowl": bowl}).json()["key"]))
        for bowl in (None, "kitchen")
    )

    def send(seconds, dog, number=ENROLLED):
        time = {"captured_at": at(seconds).isoformat()}
        return (
            bowl.post(f"{HOME}/bowls/kitchen/frames", content=photo(dog, number), params=time).raise_for_status().json()
        )

    def story():
        return [(visit["pet"], visit["frames"]) for visit in owner.get(f"{HOME}/visits").json()["visits"]][::-1]

    rex = owner.post(f"{HOME}/pets", json={"name": "Rex"}).json()["id"]
    owner.post(f"{HOME}/pets/{rex}/photos", files=[("photos", photo("Rex", n)) for n in range(ENROLLED)])
    with ThreadPoolExecutor(4) as threads:  # each frame twice, in no order, to whichever replica is free
        frames = list(threads.map(lambda seconds: send(seconds, "Rex"), [*range(8), *range(8)]))
    assert {frame["faces"][0]["pet"] for frame in frames} == {"Rex"}
    assert story() == [("Rex", 8)]
    scrapes = "".join(up.api.get("/metrics").text for _ in range(30))
    assert len(set(re.findall(r'bowlsight_live_frames_total{rejected="no",replica="(\w+)"}', scrapes))) == 2

    for number in range(3):
        send(100 + 100 * number, "Mabel", number)
    (newcomer,) = owner.get(f"{HOME}/unknown-dogs").json()["dogs"]
    owner.post(f"{HOME}/pets", json={"name": "Mabel", "visits": [visit["id"] for visit in newcomer["visits"]]})
    assert {owner.post(f"{HOME}/identify", content=photo("Mabel")).json()["faces"][0]["pet"] for _ in range(10)} == {
        "Mabel"
    }

    data = clip([drawing("Mabel").image] * 8)
    asked = {"captured_at": at(500).isoformat(), "bytes": len(data), "extension": "mp4"}
    httpx.put(bowl.post(f"{HOME}/bowls/kitchen/uploads", json=asked).json()["url"], content=data, trust_env=False)
    time.sleep(SETTLING.total_seconds())
    up.command("run", "ingest")
    owner.patch(f"{HOME}/visits/{send(600, 'Rex')['visit']['id']}", json={"pet_id": None})
    assert story() == [("Rex", 8), *[("Mabel", 1)] * 3, ("Mabel", 4), (None, 1)]

    assert owner.delete(f"{HOME}/pets/{rex}").json()["removed"]["visits"] == 1
    assert {owner.post(f"{HOME}/identify", content=photo("Rex")).json()["faces"][0]["pet"] for _ in range(10)} == {None}
    receipt = owner.delete(HOME).json()
    assert bowl.post(f"{HOME}/bowls/kitchen/frames", content=photo("Mabel")).status_code == 401
    assert "erasures swept: 2" in up.command("run", "erase")
    assert up.api.get(f"/v1/erasures/{receipt['id']}").json() == receipt
    assert {path.name for path in (up.home / "objects").glob("*") if any(p.is_file() for p in path.rglob("*"))} == {
        "releases",
        "jobs",
    }

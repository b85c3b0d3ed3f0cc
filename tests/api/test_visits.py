import base64
import csv
import io

import httpx
import pytest
from fastapi.testclient import TestClient

from bowlsight.storage.parquet import from_parquet
from bowlsight.vision.photos import decode, encode
from tests.builders import Home, at, clip, drawing, empty_room, photo, side_by_side

MEAL = [(0, encode(empty_room())), (4, photo("Rex")), (8, encode(side_by_side("Mabel", "Rex"))), (12, photo("Mabel"))]


def send(owner, seconds, data, bowl="kitchen"):
    return owner.post(f"/bowls/{bowl}/frames", content=data, params={"captured_at": at(seconds).isoformat()}).json()


def listed(owner, **only):
    return owner.get("/visits", params=only).json()["visits"]


def test_live_frames_late_or_repeated_make_the_same_visits_as_the_inbox(owner, home):
    answers = [send(owner, *MEAL[index]) for index in (3, 1, 1, 0, 2)]
    assert [answer["repeated"] for answer in answers] == [False, False, True, False, False]
    assert (answers[1]["faces"][0]["pet"], answers[1]["visit"]["pet"]) == ("Rex", "Rex")
    assert {visit["pet"] for visit in answers[-1]["visits"]} == {"Mabel", "Rex"}
    for seconds, data in MEAL:
        home.upload(seconds, data, "home/porch"), home.upload(seconds, data)
    assert str(home.ingest()).startswith("captures recorded: 4; repeated: 4")
    live, batch = ([v | {"id": 0, "bowl": 0} for v in listed(owner, bowl=bowl)] for bowl in ("kitchen", "porch"))
    assert live == batch
    assert [(visit["pet"], visit["frames"]) for visit in live] == [("Mabel", 2), ("Rex", 3)]
    assert len(home.objects("captures/")) == 8


def test_who_was_at_the_bowl(owner):
    for frame in MEAL:
        send(owner, *frame)
    times = {5: ("Rex", 1), 8: (None, 2), 11: ("Mabel", 1), 15: ("Mabel", 1), 20: (None, 0)}
    for seconds, expected in times.items():
        presence = owner.get("/bowls/kitchen/presence", params={"at": int(at(seconds).timestamp())}).json()
        assert (presence["pet"], len(presence["visits"])) == expected, seconds


def test_pages_and_filters(owner, home, fleet):
    Home(fleet, "next-door", ["Rex"]).see(0, photo("Rex"))
    for minute, dog in enumerate(["Rex", "Mabel", "Stranger"]):
        home.see(60 * minute, photo(dog))
    first = owner.get("/visits", params={"limit": 2}).json()
    last = owner.get("/visits", params={"limit": 2, "after": first["next"]}).json()
    assert [visit["pet"] for visit in first["visits"] + last["visits"]] == [None, "Mabel", "Rex"]
    assert (last["visits"][0]["start"], last["next"]) == ("2026-05-01T12:00:00Z", None)
    owner.patch(f"/visits/{last['visits'][0]['id']}", json={"pet_id": home.pets["Rex"]})
    for only, pets in [
        ({"named": False}, [None]),
        ({"reviewed": True}, ["Rex"]),
        ({"pet_id": home.pets["Mabel"]}, ["Mabel"]),
        ({"since": at(60).isoformat(), "until": at(120).isoformat()}, ["Mabel"]),
        ({"bowl": "porch"}, []),
    ]:
        assert [visit["pet"] for visit in listed(owner, **only)] == pets


def test_the_feed_brings_a_copy_up_to_date(owner, home):
    copy, cursor = {}, 0

    def catch_up():
        nonlocal cursor
        while (page := owner.get("/changes", params={"after": cursor, "limit": 1}).json())["changes"]:
            copy.update({change["id"]: change["visit"] for change in page["changes"]})
            cursor = page["cursor"]
        assert {key: visit for key, visit in copy.items() if visit} == {visit["id"]: visit for visit in listed(owner)}

    for seconds in (0, 50, 25):
        visit = home.see(seconds, photo("Rex"))
        catch_up()
    owner.patch(f"/visits/{visit}", json={"pet_id": None})
    catch_up()
    assert list(copy.values()).count(None) == 1


def test_a_visit_explains_itself_and_has_a_thumbnail(owner, home, starter):
    visit = home.see(0, clip([empty_room()] * 8 + [drawing("Stranger").image] * 2))
    detail = owner.get(f"/visits/{visit}").json()
    best = detail["best"]
    assert (detail["why_unknown"], len(detail["sightings"]), best["at"]) == (
        "below_threshold",
        5,
        "2026-05-01T12:00:01Z",
    )
    assert {best["nearest"]["pet"], best["runner_up"]["pet"]} == {"Mabel", "Rex"}
    assert best["runner_up"]["similarity"] <= best["nearest"]["similarity"] < best["threshold"]
    assert best["threshold"] == starter.spec.thresholds.similarity
    assert home.fleet.live_pipeline().run(decode(owner.get(f"/visits/{visit}/thumbnail").content)).faces


def test_exports_keep_a_name_as_text(owner, home):
    name = '=HYPERLINK("x"), Zoë'
    owner.patch(f"/pets/{home.pets['Rex']}", json={"name": name})
    assert from_parquet(owner.get("/visits.parquet").content) == []
    home.see(0, photo("Rex")), home.see(60, photo("Stranger"))
    rows = list(csv.DictReader(io.StringIO(owner.get("/visits.csv").content.decode("utf-8-sig"))))
    assert [(row["pet"], row["start"]) for row in rows] == [(f"'{name}", at(0).isoformat()), ("", at(60).isoformat())]
    (row,) = from_parquet(owner.get("/visits.parquet", params={"named": True}).content)
    assert (row["pet"], row["start"]) == (name, at(0))


def test_an_upload_address_takes_one_file_for_one_bowl(owner, home):
    data = photo("Rex")
    url = owner.post("/bowls/porch/uploads", json={"captured_at": at(0).isoformat(), "bytes": len(data)}).json()["url"]
    anyone = TestClient(owner.app) if "testserver" in url else httpx.Client(trust_env=False)
    assert anyone.put(url, content=data + b"more").is_error
    assert anyone.put(url.replace("porch", "other") if "porch" in url else url[:-4], content=data).is_error
    assert anyone.put(url, content=data).is_success
    home.ingest()
    assert [(v["pet"], v["bowl"], v["start"]) for v in listed(owner)] == [("Rex", "porch", "2026-05-01T12:00:00Z")]


@pytest.mark.parametrize("time", ["2026-05-01T14:00:00 02:00", "2026-05-01T12:00:00", "noon"])
def test_a_time_that_could_mean_several_things_is_refused(owner, home, time):
    answer = owner.post("/bowls/kitchen/frames", content=photo("Rex"), params={"captured_at": time})
    assert (answer.status_code, home.objects("captures/")) == (422, [])
    assert time in answer.json()["detail"]


def test_the_emotion_of_a_photo_comes_with_its_heat_map_if_asked(owner):
    plain, full = (
        owner.post("/emotion", content=photo("Rex"), params={"heat_map": wanted}).json()["faces"][0]
        for wanted in (False, True)
    )
    assert (plain["heat_map"], plain["emotion"]) == (None, full["emotion"])
    assert decode(base64.b64decode(full["heat_map"])).shape == (224, 224, 3)

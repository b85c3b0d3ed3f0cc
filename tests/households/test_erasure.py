from datetime import timedelta
from pathlib import Path

import pytest

from bowlsight.catalog.base import now
from bowlsight.errors import Conflict, NotFound
from bowlsight.households.accounts import create_household
from bowlsight.households.captures import record
from bowlsight.households.corrections import Author, correct, undo
from bowlsight.households.erasure import erase_household, erase_pet, find_erasure, sweep
from bowlsight.households.history import changes_after
from bowlsight.households.keys import issue_key, recognise
from bowlsight.households.pets import rename_pet
from bowlsight.households.photos import enrol
from bowlsight.households.rebuild import rebuild
from bowlsight.intake.ingest import IngestReport
from bowlsight.release import Limits
from bowlsight.storage.releases import put_release
from bowlsight.vision.photos import encode
from tests.builders import ENROLLED, Home, everything_in, photo, side_by_side

OWNER = Author("key")


def interrupted_by(interruption):
    """A spread whose workers have their work in hand when something happens, and write their objects after it."""

    def spread(start, items):
        work = start()
        first = [work(item) for item in items[:1]]
        interruption()
        return first + [work(item) for item in items[1:]]

    return spread


def assert_no_trace(fleet, *words):
    everything = everything_in(fleet)
    assert [word for word in words if word in everything] == []
    if fleet.catalog.engine.dialect.name == "sqlite":
        database = Path(fleet.catalog.engine.url.database)
        on_disk = b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))
        assert [word for word in words if word.encode() in on_disk] == []


def test_an_erased_household_leaves_only_its_receipt_and_takes_nothing_of_a_neighbours(fleet, home):
    home.see(0, photo("Rex"))
    neighbours = everything_in(fleet).count(home.id)
    leaving = Home(fleet, "the-leavers", ["Biscuit"])
    _, key = issue_key(fleet.catalog, leaving.id)
    correct(fleet, leaving.id, visit := leaving.see(0, photo("Biscuit")), leaving.pets["Biscuit"], OWNER)
    leaving.upload(9, b"corrupt"), leaving.ingest(), leaving.upload(10, photo("Biscuit"))

    receipt = erase_household(fleet, leaving.id)
    assert receipt.completed_at
    assert (receipt.removed["visits"], receipt.removed["objects"]) == (1, ENROLLED + 1 + 1 + 2 + 1)
    assert_no_trace(fleet, "the-leavers", "Biscuit", leaving.pets["Biscuit"], visit)
    assert (everything_in(fleet).count(leaving.id), everything_in(fleet).count(home.id)) == (1, neighbours)
    assert not recognise(fleet.catalog, key)

    leaving.upload(11, photo("Biscuit"))  # its bowl has not heard
    assert leaving.ingest() == IngestReport(erased=1)
    assert_no_trace(fleet, "the-leavers")
    assert Home(fleet, "the-leavers", []).rows() == []


def test_erasure_in_the_middle_of_an_ingest(fleet, home, monkeypatch):
    for seconds, data in enumerate([photo("Rex"), photo("Mabel"), b"corrupt"]):
        home.upload(seconds, data)
    in_hand, get = (
        {entry.key: fleet.storage.get(entry.key) for entry in fleet.storage.list("inbox/")},
        fleet.storage.get,
    )
    monkeypatch.setattr(fleet.storage, "get", lambda key: in_hand.get(key) or get(key))
    report = home.ingest(interrupted_by(lambda: erase_household(fleet, home.id)))
    assert (report.recorded, report.erased) == (0, 2)
    assert {entry.key.split("/")[0] for entry in fleet.storage.list("")} == {"releases"}


@pytest.mark.parametrize("whole_household", [True, False])
def test_erasure_in_the_middle_of_a_rebuild(fleet, home, starter, whole_household):
    def erase():
        erase_household(fleet, home.id) if whole_household else erase_pet(fleet, home.id, home.pets["Rex"])

    release = put_release(fleet.storage, starter.with_spec(limits=Limits(min_contrast=2)))
    assert not rebuild(fleet, release, interrupted_by(erase)).failed
    assert_no_trace(fleet, "Rex", home.pets["Rex"])


def test_erasure_in_the_middle_of_an_enrolment(fleet, home, monkeypatch):
    def put(key, data, put=fleet.storage.put):
        erase_pet(fleet, home.id, home.pets["Rex"])
        put(key, data)

    monkeypatch.setattr(fleet.storage, "put", put)
    with pytest.raises(NotFound):
        enrol(fleet, home.id, home.pets["Rex"], photo("Rex"))
    assert_no_trace(fleet, home.pets["Rex"])


def test_an_erased_pet_takes_its_visits_and_captures_and_leaves_its_housemates(fleet, home):
    rex, mabel = home.pets["Rex"], home.pets["Mabel"]
    rename_pet(fleet.catalog, home.id, rex, "Rex the Erased")
    own, hers = home.see(0, photo("Rex")), home.see(100, photo("Mabel"))
    home.see(200, encode(side_by_side("Rex", "Mabel")))
    correct(fleet, home.id, hers, rex, OWNER), correct(fleet, home.id, hers, mabel, OWNER)
    late = home.observe(300, photo("Mabel", 5))

    receipt = erase_pet(fleet, home.id, rex)
    record(fleet, [late])
    assert receipt.removed == {"pets": 1, "photos": ENROLLED, "visits": 2, "captures": 2, "objects": ENROLLED + 2}
    assert_no_trace(fleet, rex, "Rex the Erased")
    assert home.objects("captures/") == [photo("Mabel"), photo("Mabel", 5)]
    undo(fleet, home.id, hers, OWNER)
    assert home.visits() == [("Mabel", 1)] * 3
    assert own in [change.visit for change, visit in changes_after(fleet.catalog, home.id, 0, 10) if not visit]


def test_an_outage_leaves_the_objects_for_the_next_sweep(fleet, home, monkeypatch):
    def fail(_keys):
        raise OSError("the store is away")

    with monkeypatch.context() as patch:
        patch.setattr(fleet.storage, "erase", fail)
        receipt = erase_household(fleet, home.id)
    assert not receipt.completed_at
    with pytest.raises(Conflict, match="still being erased"):
        create_household(fleet.catalog, "home")
    assert sweep(fleet, since=now() + timedelta(hours=1)) == 1
    assert find_erasure(fleet.catalog, receipt.id).completed_at
    assert not home.objects("photos/")

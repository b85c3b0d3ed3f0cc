from bowlsight.households.corrections import Author, correct
from bowlsight.households.erasure import erase_pet
from bowlsight.households.live import switch_release
from bowlsight.households.pets import add_pet
from bowlsight.households.photos import enrol
from bowlsight.intake import reprocess as reprocessing
from bowlsight.intake.reprocess import Reprocess, ReprocessReport, reprocess
from bowlsight.release import Thresholds
from bowlsight.spread import in_process
from bowlsight.storage.releases import put_release
from bowlsight.vision.photos import encode
from tests.builders import ENROLLED, at, clip, drawing, photo, side_by_side


def again(fleet, until=1000):
    return reprocess(fleet, Reprocess(since=at(0), until=at(until)), in_process)


def test_visits_in_the_range_get_todays_names_and_keep_their_ids_and_corrections(fleet, home, monkeypatch):
    monkeypatch.setattr(reprocessing, "CAPTURES_PER_PAGE", 2)
    home.see(0, clip([drawing("Scout").image] * 4)), home.see(100, encode(side_by_side("Rex", "Mabel")))
    correct(fleet, home.id, home.see(200, photo("Rex")), None, Author("key"))
    home.see(300, photo("Scout"))
    scout, before = add_pet(fleet.catalog, home.id, "Scout").id, {visit.id: visit.pet for visit in home.rows()}
    for number in range(ENROLLED):
        enrol(fleet, home.id, scout, photo("Scout", number))

    assert again(fleet, until=300) == ReprocessReport(reprocessed=2, reviewed=1)
    assert {visit.id: visit.pet for visit in home.rows()} == before | {home.rows()[0].id: scout}
    assert [visit.frames for visit in home.rows()] == [2, 1, 1, 1, 1]


def test_a_close_call_does_not_pass_to_the_housemate_of_an_erased_pet(fleet, home, starter):
    strict, lax = (
        put_release(fleet.storage, starter.with_spec(thresholds=Thresholds(similarity=-1, margin=margin)))
        for margin in (2, 0)
    )
    switch_release(fleet.catalog, starter.digest, strict)
    home.see(0, photo("Rex")), home.see(100, photo("Mabel"))
    erase_pet(fleet, home.id, home.pets["Rex"]), switch_release(fleet.catalog, strict, lax)
    assert again(fleet) == ReprocessReport(erased=2)
    assert home.visits() == [(None, 1)] * 2

import signal
import threading
import time

import pytest

from bowlsight.households.corrections import Author, correct
from tests.builders import photo

JOB, FLOW_RUN = r"ray_jobs\.ingest|ray::.*Worker", r"prefect\.(flow_)?engine"
FILING = r"PUT /\S+/captures/"


@pytest.mark.quick
def test_the_audit_sees_each_kind_of_fault(ledger):
    for _ in range(2):
        visit = ledger.see(*ledger.next_capture())
    assert ledger.audit() == {"captures": 2, "lost": 0, "doubled": 0, "wrongly named": 0}
    correct(ledger.fleet, ledger.id, visit, ledger.pets["Mabel"], Author("key")), ledger.see(1, photo("Mabel"))
    assert ledger.audit() == {"captures": 2, "lost": 1, "doubled": 1, "wrongly named": 1}


@pytest.mark.parametrize(
    ("store", "step", "skip"),
    [
        pytest.param("s3", r"GET /\S+/inbox/\S+jpg", 2, id="reading"),
        pytest.param("s3", FILING, 2, id="filing"),
        pytest.param("database", "INSERT INTO sightings", 0, id="committing"),
        pytest.param("s3", r"<Key>\S*inbox/", 0, id="clearing", marks=pytest.mark.quick),
    ],
)
def test_ingest_killed_while(site, ledger, settle, store, step, skip):
    ledger.fill_inbox()
    with getattr(site, store).on(step, lambda: site.signal(JOB), skip):
        site.ingest()
    assert not ledger.objects("inbox/")
    settle(ledger.audit())


def test_an_inbox_key_overwritten_mid_run(site, ledger, settle):
    ledger.fill_inbox(1)
    with site.s3.on(FILING, lambda: ledger.upload(*ledger.next_capture(minute=0))):
        site.ingest()
    site.ingest()
    settle(ledger.audit())


@pytest.mark.quick
def test_two_ingests_at_once(site, ledger, settle):
    ledger.fill_inbox()
    with site.s3.on(FILING, ledger.ingest):
        assert "repeated: 0" not in site.ingest()
    settle(ledger.audit())


def test_a_flow_run_that_falls_silent_and_its_orphaned_job(site, ledger, settle):
    def freeze():
        site.signal(FLOW_RUN, signal.SIGSTOP)
        frozen.set()

    frozen, released = threading.Event(), threading.Event()
    ledger.fill_inbox()
    with site.s3.on(FILING, lambda: (frozen.is_set() or freeze(), released.wait()), every=True):
        assert "ingest crashed: its heartbeats stopped" in site.ingest(status=1)
        site.signal(FLOW_RUN)
        with site.popen("run", "ingest") as second:
            assert "whose flow run has died" in second.stdout.readline()
            released.set()
            second.communicate()
    settle(ledger.audit())


@pytest.mark.parametrize("store", ["s3", "database"])
def test_gone_and_back(site, ledger, settle, store):
    outage = 10
    ledger.fill_inbox()
    inbox_only = r"GET /\S+/inbox/\S+jpg"
    with ledger.load(site.api), site.s3.on(inbox_only, lambda: getattr(site, store).go_down(outage), skip=2):
        site.ingest(status=None)
        time.sleep(outage)
    site.ingest()
    assert set(ledger.refusals) == {503}
    settle(ledger.audit())

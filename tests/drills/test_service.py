import subprocess
import time
from pathlib import Path

import pytest
from sqlalchemy import delete

from bowlsight.catalog.tables import Embedding
from bowlsight.households.rebuild import count_stale
from bowlsight.intake.inbox import SETTLING
from bowlsight.storage import open_storage
from tests.builders import Home, everything_in
from tests.servers import needs, new_database


@pytest.mark.quick
def test_the_replicas_killed_under_load(site, ledger, settle):
    with site.database.on("INSERT INTO captures", lambda: site.signal("ray::ServeReplica"), skip=2):
        ledger.post(site.api, frames=12)
    settle(ledger.audit())


def test_erasure_during_a_rebuild(site, ledger, settle):
    leaving = Home(site.fleet, "the-leavers")
    with site.fleet.catalog.writing() as session:  # so that the rebuild has photos to read
        session.execute(delete(Embedding).where(Embedding.household.in_([leaving.id, ledger.id])))
    with site.s3.on(rf"GET /\S+/photos/{leaving.id}/", lambda: site.api.delete("/v1/households/the-leavers"), skip=1):
        assert "failed: 0" in site.command("run", "galleries")
    assert everything_in(site.fleet).count(leaving.id) == 1  # in its tombstone
    assert not count_stale(site.fleet, site.fleet.live_release())
    ledger.post(site.api, frames=4)
    settle(ledger.audit())


def test_backup_and_restore(site, ledger, settle, tmp_path):
    """In the runbook's order, with an ingest moving captures in the middle. It comes last, since it moves the site."""

    def copy(wanted):
        for entry in site.fleet.storage.list(""):
            if wanted(entry.key):
                backup.put(entry.key, site.fleet.storage.get(entry.key).data)

    def postgres(program, url, *arguments):
        tool = Path(needs("TEST_POSTGRES_BIN", "PostgreSQL's programs"), program)
        subprocess.run([tool, "--dbname", url.replace("+psycopg", ""), *arguments], check=True)

    backup, dump = open_storage(location := f"{site.storage}-restored"), tmp_path / "catalog.dump"
    catalog = site.fleet.catalog.engine.url.render_as_string(hide_password=False)
    ledger.post(site.api, frames=3), ledger.fill_inbox()
    copy(lambda key: key.startswith("inbox/"))
    time.sleep(SETTLING.total_seconds()), ledger.ingest(limit=2)
    postgres("pg_dump", catalog, "--format=custom", "--file", dump)
    ledger.ingest(limit=2)
    copy(lambda key: not key.startswith("inbox/"))

    site.stop()
    with new_database() as database:
        postgres("pg_restore", database, dump)
        site.use(database, location), site.start()
        ledger.fleet = site.fleet
        assert "recorded: 4; repeated: 2" in site.ingest()
        ledger.post(site.api, frames=2)
        settle(ledger.audit())

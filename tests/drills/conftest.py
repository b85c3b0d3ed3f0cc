"""One platform for all the drills, on PostgreSQL and S3 behind relays, and the table of what each drill cost."""

import signal
import time
from contextlib import suppress
from urllib.parse import urlparse
from uuid import uuid4

import psutil
import pytest
import sqlalchemy

from bowlsight.catalog import Catalog
from bowlsight.households.fleet import Fleet
from bowlsight.intake.inbox import SETTLING
from bowlsight.storage import open_storage
from tests.drills.ledger import Ledger
from tests.drills.relay import Relay
from tests.running import Up
from tests.servers import needs, new_database

COLUMNS = ("captures", "lost", "doubled", "wrongly named")


class Site(Up):
    def __init__(self, home, database, storage):
        super().__init__(home, no_proxy="127.0.0.1")
        self.s3 = Relay(urlparse(needs("TEST_S3_URL", "an S3 server")).port)
        self.database = Relay(sqlalchemy.make_url(database).port)
        self.use(database, storage)

    def use(self, database, storage):
        self.fleet, self.storage = Fleet(Catalog(database), open_storage(storage)), storage
        relayed = sqlalchemy.make_url(database).set(port=self.database.port).render_as_string(hide_password=False)
        self.environment |= {"BOWLSIGHT_DATABASE_URL": relayed, "BOWLSIGHT_STORAGE": storage}
        self.environment |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.s3.port}"}

    def signal(self, pattern, how=signal.SIGKILL, most=None):
        processes = self.running(pattern)[:most]
        assert processes, f"no process matches {pattern}"
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(how)

    def ingest(self, status=0):
        time.sleep(SETTLING.total_seconds())
        return self.command("run", "ingest", status=status)


@pytest.fixture(scope="session")
def site(tmp_path_factory, bucket):
    with new_database() as database:
        site = Site(tmp_path_factory.mktemp("home"), database, f"s3://{bucket}/live")
        try:
            site.start()
            yield site
        finally:
            site.stop()


@pytest.fixture
def ledger(site):
    return Ledger(site.fleet, uuid4().hex)


@pytest.fixture
def settle(record_property):
    """Enter a drill's figures in the table, and fail it unless all are zero."""

    def settle(figures):
        record_property("drill", figures)
        assert not any(figures[column] for column in COLUMNS[1:]), figures

    return settle


def pytest_terminal_summary(terminalreporter):
    reports = [report for end in ("passed", "failed", "error") for report in terminalreporter.getreports(end)]
    terminalreporter.write_line(f"\n{'drill':72}" + "".join(f"{column:>15}" for column in COLUMNS))
    for report in sorted(reports, key=lambda report: report.start):
        figures = dict(report.user_properties).get("drill", {})
        if figures or not report.passed:
            name = report.head_line.removeprefix("test_").replace("_", " ")
            cells = "".join(f"{figures.get(column, '?'):>15}" for column in COLUMNS)
            terminalreporter.write_line(f"{name:72}{cells}  {report.outcome}")

"""100,000 households and a million visits in PostgreSQL, against 100 households."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from fastapi.testclient import TestClient
from sqlalchemy import text

from benchmarks.bench import KEY, Bench, Row, seconds
from bowlsight.catalog.base import Table
from bowlsight.households.fleet import Fleet
from bowlsight.households.rebuild import rebuild
from bowlsight.spread import in_process
from serving.app import create_app

VISITS_EACH, FEW, REQUESTS = 10, 100, 200


class Populated:
    """Copies of one household that the product itself made, with its pets, photos, gallery and visits."""

    def __init__(self, bench: Bench, households: int) -> None:
        settings, self.households = bench.new_stores(), households
        self.fleet = Fleet.open(settings)
        self.api = TestClient(create_app(self.fleet, settings), headers={"Authorization": f"Bearer {KEY}"})
        bench.move_in(self.fleet, "home")
        for number in range(VISITS_EACH):
            address = f"/v1/households/home/bowls/kitchen/frames?captured_at={1_700_000_000 + 3600 * number}"
            self.api.post(address, content=bench.frames[number % 3]).raise_for_status()
        # Captures and sightings are left out: nothing that is timed here reads them.
        for name in ("households", "pets", "photos", "embeddings", "galleries", "visits"):
            columns = [column.name for column in Table.metadata.tables[name].columns]
            own = {"id": "md5(n::text)", "name": "'home-' || n"} if name == "households" else {}
            values = [(own | {"household": "md5(n::text)"}).get(column, f'"{column}"') for column in columns]
            listed = ", ".join(f'"{column}"' for column in columns)
            copies = f"SELECT {', '.join(values)} FROM {name}, generate_series(1, {households}) n"
            self._execute(f"INSERT INTO {name} ({listed}) {copies}")
        self._execute("ANALYZE")

    def ask(self, method: str, path: str, body: bytes, rng: np.random.Generator) -> None:
        address = f"/v1/households/home-{rng.integers(self.households) + 1}/{path}"
        self.api.request(method, address, content=body).raise_for_status()

    def rebuild_seconds(self, changed: int) -> float:
        chosen = f"SELECT md5(n::text) FROM generate_series(1, {changed}) n"
        self._execute(f"UPDATE households SET revision = revision + 1 WHERE id IN ({chosen})")
        return seconds(partial(rebuild, self.fleet, self.fleet.live_release(), in_process))

    def _execute(self, statement: str) -> None:
        with self.fleet.catalog.writing() as session:
            session.execute(text(statement))


def measure(bench: Bench) -> Iterator[Row]:
    many, rng = bench.sized(100_000), np.random.default_rng(0)
    small, large = Populated(bench, FEW), Populated(bench, many)
    for name, request in {
        "Identify": ("POST", "identify", bench.frames[0]),
        "A page of visits": ("GET", "visits", b""),
    }.items():
        times = [[seconds(partial(one.ask, *request, rng)) for one in (small, large)] for _ in range(REQUESTS)]
        at_few, at_many = map(median, zip(*times, strict=True))
        figure = f"{at_many / at_few:.2f}x the time at {FEW} ({1000 * at_many:.1f} ms)"
        yield f"{name}, at {many:,} households", figure, "1.2x"
    among, alone = large.rebuild_seconds(many // 100), Populated(bench, many // 100).rebuild_seconds(many // 100)
    yield "A rebuild with 1% of them changed", f"{among / alone:.2f}x the time of those alone ({among:.0f} s)", "1x"

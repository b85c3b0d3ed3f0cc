"""`identify` over HTTP, with a replica for each core, on PostgreSQL."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.bench import KEY, Bench, Row
from benchmarks.load import Load
from bowlsight.households.fleet import Fleet
from bowlsight.households.keys import issue_key
from bowlsight.local import ports
from bowlsight.local.environment import FAST_SERVING, platform_environment, ray_head_environment
from bowlsight.local.home import Addresses
from bowlsight.local.platform import running
from bowlsight.local.processes import supervised
from bowlsight.settings import Settings
from bowlsight.spread import usable_cpus

CORES = usable_cpus()
OVERLOAD_SECONDS = 20


def measure(bench: Bench) -> Iterator[Row]:
    with _reference(bench) as load:
        their_rate, their_median = _capacity(load, requests=60)
    os.environ.update(BOWLSIGHT_REPLICAS=str(CORES), BOWLSIGHT_OWNER_RATE=str(10**6))
    settings = bench.new_stores()
    _, key = issue_key((fleet := Fleet.open(settings)).catalog, bench.move_in(fleet, "home"))
    with running(settings, 0, lambda _: None) as platform:
        load = Load(f"{platform.addresses.api}/v1/households/home/identify", key, bench.frames)
        rate, middle = _capacity(load, requests=250)
        yield "HTTP identify, throughput", f"{rate / their_rate:.1f}x ({rate:.0f} a second on {CORES} cores)", "4x"
        yield "The same, median latency", f"{their_median / middle:.1f}x ({1000 * middle:.0f} ms)", "4x"

        answers = load.paced(2 * rate, OVERLOAD_SECONDS)
        assert {status for status, _ in answers} <= {200, 503}
        first, last = (_p99(half) for half in (answers[: len(answers) // 2], answers[len(answers) // 2 :]))
        served = sum(status == 200 for status, _ in answers) / OVERLOAD_SECONDS
        figure = f"p99 {first:.2f} s, and {last:.2f} s ten seconds on; {served:.0f} a second served"
        yield "The same at twice its capacity", figure, "bounded"

        before = _replica_megabytes()
        load.steady(requests := bench.sized(20_000), 2 * CORES)
        figure = f"{before:.0f} MB, and {_replica_megabytes():.0f} MB after {requests:,} requests to {CORES}"
        yield "A replica's resident memory", figure, "under 500 MB, flat"


def _capacity(load: Load, requests: int) -> tuple[float, float]:
    load.steady(requests // 2, 2 * CORES)
    return load.steady(2 * requests, 3 * CORES)[0], median(load.steady(requests, 1)[1])


def _p99(answers: list[tuple[int, float]]) -> float:
    return quantiles([seconds for _, seconds in answers], n=100)[-1]


def _replica_megabytes() -> float:
    processes = psutil.Process().children(recursive=True)
    return max(one.memory_info().rss for one in processes if one.name().startswith("ray::ServeRepl")) / 10**6


@contextmanager
def _reference(bench: Bench) -> Iterator[Load]:
    scratch, url = Path(tempfile.mkdtemp(prefix="bs-", dir="/tmp")), ports.url(port := ports.claim(0))
    environment = platform_environment(Settings(), Addresses(api=url, prefect="", mlflow="", ray=""), KEY, scratch)
    environment = {name: value for name, value in environment.items() if name not in FAST_SERVING}
    environment |= ray_head_environment(scratch) | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with supervised(environment, scratch, bench.folder, sys.stdout.fileno()) as processes:
        processes.serve("reference", "benchmarks.served_reference", bench.folder, port, CORES, RAY_TMPDIR=str(scratch))
        processes.wait_for("reference", ports.answers(url, "/-/healthz"))
        processes.wait_for(
            "reference", lambda: ports.loopback_client(url).post("/", content=bench.frames[0]).is_success
        )
        yield Load(f"{url}/", KEY, bench.frames)

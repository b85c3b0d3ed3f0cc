"""Brings the whole platform up, and down again."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from bowlsight.households.fleet import Fleet
from bowlsight.households.outages import outages_explained
from bowlsight.local import ports
from bowlsight.local.environment import platform_environment, ray_head_environment
from bowlsight.local.flow_names import FlowName
from bowlsight.local.home import Addresses, Home
from bowlsight.local.ports import HOST, answers
from bowlsight.local.prefect_api import PrefectApi
from bowlsight.local.processes import Processes, supervised
from bowlsight.release import Release
from bowlsight.settings import Settings

OBJECT_STORE_BYTES = 512 * 2**20


@dataclass(frozen=True)
class Platform:
    addresses: Addresses
    admin_key: str
    prefect: PrefectApi
    processes: Processes


@contextmanager
def running(settings: Settings, port: int, say: Callable[[str], None]) -> Iterator[Platform]:
    """Port 0 puts everything on free ports."""
    home = Home(settings)
    with home.locked() as lock:
        api = ports.claim(port)
        prefect, mlflow, ray = (ports.usual_or_free(usual if port else 0, api) for usual in (4200, 5000, 8265))
        addresses = Addresses(
            api=ports.url(api), prefect=ports.url(prefect), mlflow=ports.url(mlflow), ray=ports.url(ray)
        )
        with outages_explained():
            Fleet.open(settings).set_up(Release.load())
        # Not under the home folder or TMPDIR: the path of each of Ray's sockets has to fit in 103 bytes.
        scratch, admin_key = Path(tempfile.mkdtemp(prefix="bs-", dir="/tmp")), home.admin_key()
        environment = platform_environment(settings, addresses, admin_key, scratch)
        environment["RAY_ADDRESS"] = f"{HOST}:{(gcs := ports.claim(0))}"

        with supervised(environment, scratch, home.logs, lock) as processes:
            say("Starting Ray, Prefect and MLflow")
            _start_ray(processes, gcs, ray, scratch, settings)
            processes.serve("prefect", "prefect", "server", "start", "--host", HOST, "--port", prefect)
            _start_mlflow(processes, mlflow, home.path)
            platform = Platform(addresses, admin_key, PrefectApi(addresses.prefect, admin_key), processes)
            _deploy(platform, api, say)
            home.announce(addresses)
            yield platform


def _start_ray(processes: Processes, gcs: int, dashboard: int, scratch: Path, settings: Settings) -> None:
    # Serve, Data and Train all reserve CPUs. Without room for two jobs beside the API, they would deadlock.
    logical_cpus = 2 * settings.batch_cpus + settings.replicas + 1
    processes.serve(
        "ray", "ray.scripts.scripts", "start", "--head", "--block", "--disable-usage-stats", "--no-monitor",
        f"--node-ip-address={HOST}", f"--port={gcs}", f"--dashboard-host={HOST}", f"--dashboard-port={dashboard}",
        f"--dashboard-agent-listen-port={ports.claim(0)}", "--min-worker-port=0", "--max-worker-port=0",
        f"--num-cpus={logical_cpus}", f"--object-store-memory={OBJECT_STORE_BYTES}",
        f"--ray-client-server-port={ports.claim(0)}", f"--temp-dir={scratch}", **ray_head_environment(scratch),
    )  # fmt: skip


def _start_mlflow(processes: Processes, port: int, home: Path) -> None:
    (folder := home / "mlflow").mkdir(exist_ok=True)
    processes.serve(
        "mlflow", "mlflow", "server", f"--host={HOST}", f"--port={port}", "--workers=1",
        f"--backend-store-uri=sqlite:///{folder / 'mlflow.db'}", f"--artifacts-destination={folder / 'artifacts'}",
    )  # fmt: skip


def _deploy(platform: Platform, api_port: int, say: Callable[[str], None]) -> None:
    processes, addresses = platform.processes, platform.addresses
    processes.wait_for("ray", answers(addresses.ray, "/api/gcs_healthz"))
    say("Deploying the API")
    api_deployed = processes.step("api", "serving", api_port)

    processes.wait_for("prefect", answers(addresses.prefect, "/api/health"))
    say("Registering the flows")
    platform.prefect.clear_leftovers()

    processes.wait_for("mlflow", answers(addresses.mlflow, "/health"))
    processes.wait_for("registry", processes.step("registry", "bowlsight", "setup", "registry"))
    processes.serve("flows", "flows")
    processes.wait_for("flows", lambda: platform.prefect.serves(len(get_args(FlowName))))
    processes.wait_for("api", api_deployed)
    processes.wait_for("api", answers(addresses.api, "/readyz"))

"""The environment that keeps Ray, Prefect and MLflow on loopback, behind keys, and from calling out."""

import json
import os
import sys
from pathlib import Path

from bowlsight.local.home import Addresses, write_secret
from bowlsight.local.ports import HOST, claim
from bowlsight.settings import Settings

NO_CALLS_OUT = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "",  # with statistics off, Ray still reports that they are off
    "AWS_EC2_METADATA_DISABLED": "true",
}
# Serve's own proxy takes half as long to pass a photo on as the models take to look at it.
FAST_SERVING = {
    "RAY_SERVE_ENABLE_HA_PROXY": "1",
    "RAY_SERVE_THROUGHPUT_OPTIMIZED": "1",
    "RAY_SERVE_HAPROXY_NBTHREAD": "1",
    "RAY_SERVE_PROXY_READY_CHECK_TIMEOUT_S": "60",  # or a proxy that is slow to start is killed, again and again
}
# Meant for the user's own Ray, Prefect or MLflow, these would send this platform's work there.
FOREIGN = ("RAY_", "PREFECT_", "MLFLOW_")


def platform_environment(settings: Settings, addresses: Addresses, admin_key: str, scratch: Path) -> dict[str, str]:
    write_secret(token := scratch / "ray.token")
    no_proxy = ",".join(filter(None, [HOST, "localhost", os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]))
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)},
        **NO_CALLS_OUT,
        **FAST_SERVING,
        **_haproxy_places(scratch),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
        "PYTHONUNBUFFERED": "1",
        "NO_PROXY": no_proxy,
        "no_proxy": no_proxy,
        "BOWLSIGHT_HOME": str(settings.home),
        "BOWLSIGHT_STORAGE": settings.storage_location,
        "BOWLSIGHT_DATABASE_URL": settings.catalog_url,
        "BOWLSIGHT_SCHEDULES": str(settings.schedules),
        "BOWLSIGHT_ADMIN_KEY": admin_key,
        "BOWLSIGHT_LINKS": json.dumps({"Prefect": addresses.prefect, "MLflow": addresses.mlflow} | settings.links),
        "BOWLSIGHT_RAY_URL": addresses.ray,
        "BOWLSIGHT_MLFLOW_URL": addresses.mlflow,
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN_PATH": str(token),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or Ray swaps loopback for the machine's outward address
        "RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S": "0",  # there is no other node to drain to
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "PREFECT_HOME": str(settings.home / "prefect"),
        "PREFECT_API_URL": f"{addresses.prefect}/api",
        "PREFECT_API_AUTH_STRING": f"admin:{admin_key}",
        "PREFECT_SERVER_API_AUTH_STRING": f"admin:{admin_key}",
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": addresses.prefect,
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(scratch / "prefect-ui"),
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
        "PREFECT_FLOWS_HEARTBEAT_FREQUENCY": "30",
        "PREFECT_RUNNER_POLL_FREQUENCY": "2",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",  # nine idle processes otherwise
    }


def _haproxy_places(scratch: Path) -> dict[str, str]:
    """Its usual ones are shared by every user of the machine, and so is its admin socket."""
    files = {"CONFIG_FILE_LOC": "haproxy.cfg", "SOCKET_PATH": "admin", "EXPORTER_SOCKET_PATH": "exporter"}
    files |= {"SERVER_STATE_BASE": "", "SERVER_STATE_FILE": "state", "METRICS_SOCKET_PATH": "metrics"}
    places = {name: scratch / "haproxy" / file for name, file in files.items()} | {"METRICS_PORT": claim(0)}
    return {f"RAY_SERVE_HAPROXY_{name}": str(place) for name, place in places.items()}


def ray_head_environment(scratch: Path) -> dict[str, str]:
    """Ray probes the clouds' metadata addresses at start unless it finds this file, so it gets a HOME of its own."""
    (scratch / "ray_bootstrap_config.yaml").write_text("{}")
    in_the_real_home = {
        "XDG_CACHE_HOME": ".cache",
        "AWS_CONFIG_FILE": ".aws/config",
        "AWS_SHARED_CREDENTIALS_FILE": ".aws/credentials",
    }
    kept = {name: os.environ.get(name, str(Path.home() / path)) for name, path in in_the_real_home.items()}
    return {"HOME": str(scratch), **kept}

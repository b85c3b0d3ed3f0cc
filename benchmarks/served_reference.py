"""The reference behind a default Ray Serve deployment. Takes its models' folder, a port and its replicas."""

import sys
from pathlib import Path

import ray
from ray import serve
from starlette.requests import Request

from benchmarks.reference import Reference


@serve.deployment
class Served:
    def __init__(self, folder: Path) -> None:
        self._reference = Reference(folder)

    async def __call__(self, request: Request) -> dict[str, float]:
        return {"first": float(self._reference.on_photo(await request.body())[0, 0])}


if __name__ == "__main__":
    folder, port, replicas = sys.argv[1:]
    ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1")
    serve.start(http_options={"host": "127.0.0.1", "port": int(port)})
    serve.run(Served.options(num_replicas=int(replicas)).bind(Path(folder)), blocking=True)  # type: ignore[attr-defined]

"""The API as a Ray Serve application. A replica holds no state but its loaded models."""

from contextlib import suppress

from fastapi import FastAPI
from ray import serve
from sqlalchemy.exc import SQLAlchemyError

from bowlsight.households.fleet import Fleet
from bowlsight.households.outages import OUTAGES
from bowlsight.settings import Settings
from serving.app import create_app

ALLOCATOR = {
    "MALLOC_ARENA_MAX": "1",  # or each thread keeps the memory of the largest photo that it has seen
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # the models read their weights faster from large pages
}


def build() -> FastAPI:
    settings = Settings()
    fleet = Fleet.open(settings)
    # On a first install the catalog comes later. Readiness tells of that, and the next request tries again.
    with suppress(*OUTAGES, SQLAlchemyError):
        fleet.live_pipeline()  # load the models before the first request
    return create_app(fleet, settings)


api = serve.deployment(
    name="api",
    num_replicas=Settings().replicas,
    # More than its own queue holds, so that the replica is the one to refuse requests, with a Retry-After.
    max_ongoing_requests=256,
    max_queued_requests=256,
    ray_actor_options={"runtime_env": {"env_vars": ALLOCATOR}},
)(serve.ingress(build)()).bind()

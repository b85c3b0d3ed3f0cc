"""The API as a Ray Serve application. A replica holds no state but its loaded models."""

from contextlib import suppress

from fastapi import FastAPI
from ray import serve
from sqlalchemy.exc import SQLAlchemyError

from bowlsight.households.fleet import Fleet
from bowlsight.households.outages import OUTAGES
from bowlsight.settings import Settings
from serving.app import create_app


def build() -> FastAPI:
    settings = Settings()
    fleet = Fleet.open(settings)
    # On a first install the catalog comes later. Readiness tells of that, and the next request tries again.
    with suppress(*OUTAGES, SQLAlchemyError):
        fleet.live_pipeline()  # load the models before the first request
    return create_app(fleet, settings)


# A replica takes more requests than its own queue holds, so that it is the one to refuse them, with a Retry-After.
api = serve.deployment(name="api", num_replicas=Settings().replicas, max_ongoing_requests=256, max_queued_requests=256)(
    serve.ingress(build)()
).bind()

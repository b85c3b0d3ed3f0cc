"""The API as a Ray Serve application. A replica holds no state but its loaded models."""

from fastapi import FastAPI
from ray import serve

from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from serving.app import create_app


def build() -> FastAPI:
    settings = Settings()
    fleet = Fleet.open(settings)
    fleet.live_pipeline()  # load the models before the first request
    return create_app(fleet, settings.admin_key.get_secret_value() if settings.admin_key else None)


api = serve.deployment(name="api", max_ongoing_requests=8, max_queued_requests=128)(serve.ingress(build)()).bind()

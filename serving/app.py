"""The FastAPI application. It needs no Ray, so it is tested without."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from serving import bowls, emotion, households, identify, keys, overview, pets, photos, problems, review, visits
from serving.headers import SafeHeaders
from serving.limits import BodyLimit, Queue, Rates
from serving.metrics import Metrics

CONSOLE = Path(__file__).with_name("console")


def create_app(fleet: Fleet, settings: Settings) -> FastAPI:
    app = FastAPIOffline(
        title="Bowlsight", summary="Which dog made each visit.", version=version("bowlsight"), redoc_url=None
    )
    app.state.fleet, app.state.settings, app.state.metrics = fleet, settings, Metrics(fleet)
    app.state.rates, app.state.queue = Rates(settings), Queue(settings.queue_length)
    problems.install(app)
    app.add_middleware(BodyLimit)
    app.add_middleware(SafeHeaders)
    for routes in (identify, emotion, bowls, visits, review, pets, photos, households, keys):
        app.include_router(routes.router, prefix="/v1", responses=problems.DOCUMENTED)
    app.include_router(overview.router, responses=problems.DOCUMENTED)
    app.mount("/console", StaticFiles(directory=CONSOLE, html=True))
    app.add_route("/", lambda _: RedirectResponse("console/"), include_in_schema=False)
    return app

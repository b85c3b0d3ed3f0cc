"""The FastAPI application. It needs no Ray, so it is tested without."""

from importlib.metadata import version

from fastapi import APIRouter, FastAPI, HTTPException
from sqlalchemy.exc import SQLAlchemyError

from bowlsight.errors import BowlsightError
from bowlsight.households.fleet import Fleet
from serving import households, identify, pets, problems, visits
from serving.access import TheFleet
from serving.limits import BodyLimit

health = APIRouter(tags=["health"])


@health.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@health.get("/readyz")
def ready(fleet: TheFleet) -> dict[str, str]:
    """The catalog answers, and the live release is loaded."""
    try:
        return {"status": "ready", "release": fleet.live_pipeline().release.digest}
    except (SQLAlchemyError, OSError, BowlsightError) as error:
        raise HTTPException(503, "the catalog or the live release cannot be read") from error


def create_app(fleet: Fleet, admin_key: str | None) -> FastAPI:
    app = FastAPI(
        title="Bowlsight",
        summary="Which dog made each visit.",
        version=version("bowlsight"),
        redoc_url=None,
    )
    app.state.fleet, app.state.admin_key = fleet, admin_key
    problems.install(app)
    app.add_middleware(BodyLimit)
    app.include_router(health)
    for routes in (households, pets, identify, visits):
        app.include_router(routes.router, prefix="/v1/households/{household}", responses=problems.DOCUMENTED)
    return app

"""Health, metrics, and the operator's view of the fleet."""

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from bowlsight.households.outages import OUTAGES
from bowlsight.households.overview import Tally, recent_tallies
from bowlsight.intake.inbox import Backlog, backlog
from serving.access import ADMIN_ONLY, TheFleet, as_monitor
from serving.metrics import TheMetrics
from serving.problems import RETRY_SOON

router = APIRouter(tags=["operator"])


class Overview(BaseModel):
    release: str
    backlog: Backlog
    last_day: list[Tally] = Field(description="By release.")
    links: dict[str, str]


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz")
def ready(fleet: TheFleet) -> dict[str, str]:
    """The catalog answers, and the live release is loaded."""
    try:
        return {"status": "ready", "release": fleet.live_pipeline().release.digest}
    except OUTAGES as error:
        raise HTTPException(503, "the catalog or the live release cannot be read", RETRY_SOON) from error


@router.get("/metrics", dependencies=[Depends(as_monitor)], response_class=PlainTextResponse)
def scrape(metrics: TheMetrics) -> Response:
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/v1/overview", dependencies=ADMIN_ONLY)
def overview(fleet: TheFleet, request: Request) -> Overview:
    return Overview(
        release=fleet.live_release(),
        backlog=backlog(fleet.storage),
        last_day=recent_tallies(fleet.catalog),
        links=request.app.state.settings.links,
    )

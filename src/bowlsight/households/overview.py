"""How the whole fleet has fared lately, from the catalog, so that live and batch work both count."""

from datetime import timedelta

from pydantic import BaseModel
from sqlalchemy import func, select

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import now
from bowlsight.catalog.tables import Visit
from bowlsight.vision.face import Stage

WINDOW = timedelta(hours=24)


class Tally(BaseModel):
    """Of one release's visits."""

    release: str
    visits: int
    unknown: int
    confirmed: int
    corrected: int
    frames: int
    rejections: dict[Stage, int]


def recent_tallies(catalog: Catalog) -> list[Tally]:
    counts = {
        "visits": func.count(),
        "unknown": func.count() - func.count(Visit.pet),
        "confirmed": func.count().filter(Visit.review == "confirmed"),
        "corrected": func.count().filter(Visit.review == "corrected"),
        "frames": func.sum(Visit.frames),
    }
    stages = [
        func.coalesce(func.sum(Visit.rejections[stage.value].as_integer()), 0).label(stage.value) for stage in Stage
    ]
    query = select(Visit.release, *(count.label(name) for name, count in counts.items()), *stages)
    with catalog.reading() as session:
        rows = session.execute(query.where(Visit.ended_at >= now() - WINDOW).group_by(Visit.release)).mappings()
        return [Tally(**row, rejections={stage: row[stage.value] for stage in Stage}) for row in rows]

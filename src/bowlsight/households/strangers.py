"""Unknown visits, grouped by likeness, so that a dog can be enrolled from the bowl's own frames."""

from sqlalchemy import and_, select

from bowlsight.catalog.tables import StoredSighting, Visit
from bowlsight.households.fleet import Fleet
from bowlsight.households.history import Filter
from bowlsight.identity.gallery import Gallery
from bowlsight.vision.geometry import Floats

RECENT_VISITS = 200


def unknown_dogs(fleet: Fleet, household: str) -> list[list[Visit]]:
    """Of the latest visits that nobody has reviewed. The most frequent caller comes first."""
    release = fleet.live_pipeline().release
    best = and_(StoredSighting.household == household, StoredSighting.id == Visit.best)
    query = (
        select(Visit, StoredSighting.embedding)
        .join(StoredSighting, best)
        .where(Visit.household == household, Visit.release == release.digest)
        .where(*Filter(named=False, reviewed=False).conditions())
        .where(StoredSighting.rejected.is_(None))
    )
    with fleet.catalog.reading() as session:
        rows = session.execute(query.order_by(Visit.started_at.desc()).limit(RECENT_VISITS)).all()
    groups: dict[str, list[Visit]] = {}
    faces: dict[str, list[Floats]] = {}
    means: dict[str, Floats | None] = {}
    for visit, face in rows:
        assert face is not None
        nearest = Gallery(means).nearest(face)
        group = nearest[0] if nearest and nearest[1] >= release.spec.thresholds.similarity else visit.id
        groups.setdefault(group, []).append(visit)
        faces.setdefault(group, []).append(face)
        means |= Gallery.of({group: faces[group]}).means
    return sorted(groups.values(), key=len, reverse=True)

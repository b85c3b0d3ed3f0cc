"""Which release is live: forward by compare-and-swap, and back with a pin. Needs neither Prefect nor MLflow."""

from sqlalchemy import delete, update

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Embedding, LiveRelease, StoredGallery
from bowlsight.errors import Conflict
from bowlsight.households.fleet import Fleet


def live_state(catalog: Catalog) -> LiveRelease:
    with catalog.reading() as session:
        return session.get_one(LiveRelease, 1)


def switch_release(catalog: Catalog, expected: str, digest: str) -> None:
    """What was derived for the release that was live stays, for a rollback. That of earlier ones goes."""
    _swap(catalog, expected, digest, pinned=False)
    with catalog.writing() as session:
        for table in (StoredGallery, Embedding):
            session.execute(delete(table).where(table.release.not_in([expected, digest])))


def roll_back(fleet: Fleet) -> str:
    """The release that is now live."""
    live = live_state(fleet.catalog)
    if live.pinned:
        raise Conflict(f"release {live.digest} is live by a rollback already")
    if not live.previous:
        raise Conflict(f"no other release was live before {live.digest}")
    fleet.pipeline(live.previous)  # if its files are damaged, stay
    _swap(fleet.catalog, live.digest, live.previous, pinned=True)
    return live.previous


def lift_rollback(catalog: Catalog) -> None:
    lift = update(LiveRelease).filter_by(pinned=True).values(pinned=False, previous=None)
    with catalog.writing() as session:
        if not session.scalar(lift.returning(LiveRelease.id)):
            raise Conflict("no rollback is in force")


def _swap(catalog: Catalog, expected: str, digest: str, pinned: bool) -> None:
    swap = update(LiveRelease).filter_by(digest=expected, pinned=False).returning(LiveRelease.id)
    with catalog.writing() as session:
        if not session.scalar(swap.values(digest=digest, previous=expected, pinned=pinned)):
            raise Conflict(f"the live release has changed from {expected} meanwhile, so it was left as it is")

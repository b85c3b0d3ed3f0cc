"""Which release is live: forward by compare-and-swap, and back with a pin. Needs neither Prefect nor MLflow."""

from sqlalchemy import delete, update

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Embedding, LiveRelease, StoredGallery
from bowlsight.errors import Conflict
from bowlsight.households.fleet import Fleet
from bowlsight.release import Kind


def live_state(catalog: Catalog, kind: Kind = "identification") -> LiveRelease:
    with catalog.reading() as session:
        return session.get_one(LiveRelease, kind)


def switch_release(catalog: Catalog, expected: str, digest: str, kind: Kind = "identification") -> None:
    """What was derived for the release that was live stays, for a rollback. That of earlier ones goes."""
    _swap(catalog, kind, expected, digest, pinned=False)
    if kind == "identification":
        with catalog.writing() as session:
            for table in (StoredGallery, Embedding):
                session.execute(delete(table).where(table.release.not_in([expected, digest])))


def roll_back(fleet: Fleet, kind: Kind = "identification") -> str:
    """The release that is now live."""
    live = live_state(fleet.catalog, kind)
    if live.pinned:
        raise Conflict(f"release {live.digest} is live by a rollback already")
    if not live.previous:
        raise Conflict(f"no other release was live before {live.digest}")
    fleet.load(kind, live.previous)  # if its files are damaged, stay
    _swap(fleet.catalog, kind, live.digest, live.previous, pinned=True)
    return live.previous


def lift_rollback(catalog: Catalog, kind: Kind = "identification") -> None:
    lift = update(LiveRelease).filter_by(kind=kind, pinned=True).values(pinned=False, previous=None)
    with catalog.writing() as session:
        if not session.scalar(lift.returning(LiveRelease.kind)):
            raise Conflict("no rollback is in force")


def _swap(catalog: Catalog, kind: Kind, expected: str, digest: str, pinned: bool) -> None:
    swap = update(LiveRelease).filter_by(kind=kind, digest=expected, pinned=False).returning(LiveRelease.kind)
    with catalog.writing() as session:
        if not session.scalar(swap.values(digest=digest, previous=expected, pinned=pinned)):
            raise Conflict(f"the live release has changed from {expected} meanwhile, so it was left as it is")

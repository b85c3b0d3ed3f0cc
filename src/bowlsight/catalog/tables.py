"""The tables. Every key includes the household, so no row can point into another's."""

from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import JSON, ForeignKey, ForeignKeyConstraint, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from bowlsight.catalog.columns import Instant, Vector
from bowlsight.vision.geometry import Floats


def new_id() -> str:
    return uuid4().hex


def now() -> datetime:
    return datetime.now(UTC)


def _belongs_to(table: str, column: str) -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["household", column], [f"{table}.household", f"{table}.id"])


class Table(DeclarativeBase):
    type_annotation_map = {datetime: Instant}  # noqa: RUF012
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(referred_table_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


class LiveRelease(Table):
    """One row: the release that names dogs now."""

    __tablename__ = "live_release"
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    digest: Mapped[str]
    previous: Mapped[str | None]


class Household(Table):
    __tablename__ = "households"
    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int] = mapped_column(default=0)
    """Rises with every change to the pets or their photos."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class Owned(Table):
    __abstract__ = True
    household: Mapped[str] = mapped_column(ForeignKey("households.id"), primary_key=True, sort_order=-2)


class Record(Owned):
    __abstract__ = True
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-1)


class Key(Record):
    __tablename__ = "keys"
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Pet(Record):
    __tablename__ = "pets"
    __table_args__ = (UniqueConstraint("household", "name"),)
    name: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Photo(Record):
    """A photo that an owner enrolled."""

    __tablename__ = "photos"
    __table_args__ = (_belongs_to("pets", "pet"), UniqueConstraint("household", "digest"))
    pet: Mapped[str]
    digest: Mapped[str]
    key: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Embedding(Owned):
    __tablename__ = "embeddings"
    __table_args__ = (_belongs_to("photos", "photo"),)
    photo: Mapped[str] = mapped_column(primary_key=True)
    release: Mapped[str] = mapped_column(primary_key=True)
    vector: Mapped[Floats | None] = mapped_column(Vector)
    """None if the release finds no face in the photo."""


class StoredGallery(Owned):
    __tablename__ = "galleries"
    release: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    means: Mapped[dict[str, list[float] | None]] = mapped_column(JSON)


class Capture(Record):
    __tablename__ = "captures"
    __table_args__ = (UniqueConstraint("household", "bowl", "captured_at", "digest"),)
    bowl: Mapped[str]
    captured_at: Mapped[datetime]
    received_at: Mapped[datetime]
    digest: Mapped[str]
    key: Mapped[str]


class Visit(Record):
    __tablename__ = "visits"
    __table_args__ = (
        _belongs_to("pets", "pet"),
        Index(None, "household", "bowl", "ended_at"),
        Index(None, "household", "started_at", "id"),
    )
    bowl: Mapped[str]
    started_at: Mapped[datetime]
    ended_at: Mapped[datetime]
    pet: Mapped[str | None]
    confidence: Mapped[float | None]
    frames: Mapped[int]
    rejections: Mapped[dict[str, int]] = mapped_column(JSON)


class StoredSighting(Record):
    """One face in one frame, or a frame that had none."""

    __tablename__ = "sightings"
    __table_args__ = (
        _belongs_to("captures", "capture"),
        _belongs_to("visits", "visit"),
        _belongs_to("pets", "pet"),
        Index(None, "household", "visit"),
    )
    capture: Mapped[str]
    visit: Mapped[str]
    at: Mapped[datetime]
    release: Mapped[str]
    threshold: Mapped[float]
    rejected: Mapped[str | None]
    box: Mapped[Floats | None] = mapped_column(Vector)
    embedding: Mapped[Floats | None] = mapped_column(Vector)
    pet: Mapped[str | None]
    similarity: Mapped[float | None]

"""The tables. Every key includes the household, so no row can point into another's."""

from datetime import datetime

from sqlalchemy import JSON, BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from bowlsight.catalog.base import Owned, Record, Table, belongs_to, new_id, new_secret, now
from bowlsight.vision.geometry import Floats


class LiveRelease(Table):
    """The release that names dogs now, and in a second row the emotion model."""

    __tablename__ = "live_release"
    kind: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
    previous: Mapped[str | None]
    pinned: Mapped[bool] = mapped_column(default=False)
    """By a rollback. No rollout moves it until that is lifted."""


class Household(Table):
    __tablename__ = "households"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    """Never used again, unlike the name."""
    name: Mapped[str] = mapped_column(unique=True)
    """What addresses and the inbox call it."""
    training: Mapped[bool] = mapped_column(default=False)
    revision: Mapped[int] = mapped_column(default=0)
    """Rises with every change to the pets or their photos."""
    last_change: Mapped[int] = mapped_column(BigInteger, default=0)
    secret: Mapped[str] = mapped_column(default=new_secret)
    """Signs its upload addresses."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class Key(Table):
    """An admin's has no household, and an owner's no bowl."""

    __tablename__ = "keys"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    household: Mapped[str | None] = mapped_column(ForeignKey("households.id"), index=True)
    bowl: Mapped[str | None]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Erasure(Table):
    """The tombstone of a household or a pet, and its receipt."""

    __tablename__ = "erasures"
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    of: Mapped[str]
    """The household's id."""
    name_digest: Mapped[str | None] = mapped_column(index=True)
    """Of an erased household's name, so that what its bowls still upload is dropped. None for a pet."""
    pending: Mapped[list[str]] = mapped_column(JSON)
    """The objects and folders that have yet to go."""
    removed: Mapped[dict[str, int]] = mapped_column(JSON)
    requested_at: Mapped[datetime] = mapped_column(default=now, index=True)
    completed_at: Mapped[datetime | None] = mapped_column(index=True)


class Pet(Record):
    __tablename__ = "pets"
    __table_args__ = (UniqueConstraint("household", "name"),)
    name: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Photo(Record):
    """A photo that an owner enrolled, or that was cut from a visit that they confirmed."""

    __tablename__ = "photos"
    __table_args__ = (belongs_to("pets", "pet"), UniqueConstraint("household", "digest"))
    pet: Mapped[str]
    digest: Mapped[str]
    key: Mapped[str]
    box: Mapped[Floats]
    """Where the pet's face is, so that every release looks at that one."""
    night: Mapped[bool]
    sighting: Mapped[str | None]
    """What it was cut from. It may outlive that."""
    taken_at: Mapped[datetime] = mapped_column(default=now)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Embedding(Owned):
    __tablename__ = "embeddings"
    __table_args__ = (belongs_to("photos", "photo"),)
    photo: Mapped[str] = mapped_column(primary_key=True)
    release: Mapped[str] = mapped_column(primary_key=True)
    vector: Mapped[Floats | None]
    """None if the photo cannot be read."""
    rejected: Mapped[str | None]


class StoredGallery(Owned):
    __tablename__ = "galleries"
    release: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    names: Mapped[dict[str, str]] = mapped_column(JSON)
    means: Mapped[dict[str, list[float] | None]] = mapped_column(JSON)


class Capture(Record):
    __tablename__ = "captures"
    __table_args__ = (UniqueConstraint("household", "bowl", "captured_at", "digest"),)
    bowl: Mapped[str]
    captured_at: Mapped[datetime]
    received_at: Mapped[datetime]
    digest: Mapped[str]
    key: Mapped[str | None]
    """None once a pet that it also showed has been erased."""


class Correction(Record):
    __tablename__ = "corrections"
    __table_args__ = (belongs_to("pets", "pet"), Index(None, "household", "visit"))
    visit: Mapped[str]
    """For the record only: it holds for the sightings, wherever they go."""
    pet: Mapped[str | None]
    replaced: Mapped[str | None]
    """The correction that holds again if this is undone."""
    made_at: Mapped[datetime] = mapped_column(default=now)
    made_with: Mapped[str]
    """The id of a key."""
    made_by: Mapped[str | None]
    undone_at: Mapped[datetime | None]
    undone_with: Mapped[str | None]


class Visit(Record):
    __tablename__ = "visits"
    __table_args__ = (
        belongs_to("pets", "pet"),
        Index(None, "household", "bowl", "open_until"),
        Index(None, "household", "started_at", "id"),
        Index(None, "emotion_model", "open_until"),
    )
    bowl: Mapped[str]
    started_at: Mapped[datetime]
    ended_at: Mapped[datetime] = mapped_column(index=True)
    open_until: Mapped[datetime]
    pet: Mapped[str | None]
    confidence: Mapped[float | None]
    doubt: Mapped[str | None]
    release: Mapped[str]
    best: Mapped[str]
    """The sighting that shows the dog best."""
    review: Mapped[str | None]
    """`confirmed` if the owner gave the answer that the faces did, `corrected` if another."""
    frames: Mapped[int]
    rejections: Mapped[dict[str, int]] = mapped_column(JSON)
    emotion: Mapped[str | None]
    emotion_model: Mapped[str | None]
    """None until one has looked."""


class Change(Owned):
    """When each visit last changed, in the household's own count. The row stays after the visit has gone."""

    __tablename__ = "changes"
    __table_args__ = (UniqueConstraint("household", "number"),)
    visit: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(BigInteger)


class StoredSighting(Record):
    """One face in one frame, or a frame that had none."""

    __tablename__ = "sightings"
    __table_args__ = (
        belongs_to("captures", "capture"),
        belongs_to("visits", "visit"),
        Index(None, "household", "visit"),
        Index(None, "household", "capture"),
    )
    capture: Mapped[str]
    visit: Mapped[str]
    correction: Mapped[str | None]
    at: Mapped[datetime]
    release: Mapped[str]
    threshold: Mapped[float]
    margin: Mapped[float]
    rejected: Mapped[str | None]
    box: Mapped[Floats | None]
    embedding: Mapped[Floats | None]
    clarity: Mapped[float]
    night: Mapped[bool]
    doubt: Mapped[str | None]
    nearest: Mapped[str | None]
    similarity: Mapped[float | None]
    runner_up: Mapped[str | None]
    runner_up_similarity: Mapped[float | None]

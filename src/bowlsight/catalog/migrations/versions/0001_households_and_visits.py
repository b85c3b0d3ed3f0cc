"""Households, pets, galleries, captures and visits."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("of", sa.String(), nullable=False),
        sa.Column("name_digest", sa.String(), nullable=True),
        sa.Column("pending", sa.JSON(), nullable=False),
        sa.Column("removed", sa.JSON(), nullable=False),
        sa.Column("requested_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("completed_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_erasures"),
    )
    op.create_index("ix_erasures_completed_at", "erasures", ["completed_at"], unique=False)
    op.create_index("ix_erasures_name_digest", "erasures", ["name_digest"], unique=False)
    op.create_index("ix_erasures_requested_at", "erasures", ["requested_at"], unique=False)
    op.create_table(
        "households",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("training", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("last_change", sa.BigInteger(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_households"),
        sa.UniqueConstraint("name", name="uq_households_name"),
    )
    op.create_table(
        "live_release",
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("previous", sa.String(), nullable=True),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("kind", name="pk_live_release"),
    )
    op.create_table(
        "captures",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("bowl", sa.String(), nullable=False),
        sa.Column("captured_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_captures_households"),
        sa.PrimaryKeyConstraint("household", "id", name="pk_captures"),
        sa.UniqueConstraint(
            "household", "bowl", "captured_at", "digest", name="uq_captures_household_bowl_captured_at_digest"
        ),
    )
    op.create_table(
        "changes",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("visit", sa.String(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_changes_households"),
        sa.PrimaryKeyConstraint("household", "visit", name="pk_changes"),
        sa.UniqueConstraint("household", "number", name="uq_changes_household_number"),
    )
    op.create_table(
        "galleries",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("release", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("names", sa.JSON(), nullable=False),
        sa.Column("means", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_galleries_households"),
        sa.PrimaryKeyConstraint("household", "release", name="pk_galleries"),
    )
    op.create_table(
        "keys",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("household", sa.String(), nullable=True),
        sa.Column("bowl", sa.String(), nullable=True),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_keys_households"),
        sa.PrimaryKeyConstraint("id", name="pk_keys"),
        sa.UniqueConstraint("digest", name="uq_keys_digest"),
    )
    op.create_index("ix_keys_household", "keys", ["household"], unique=False)
    op.create_table(
        "pets",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_pets_households"),
        sa.PrimaryKeyConstraint("household", "id", name="pk_pets"),
        sa.UniqueConstraint("household", "name", name="uq_pets_household_name"),
    )
    op.create_table(
        "corrections",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("visit", sa.String(), nullable=False),
        sa.Column("pet", sa.String(), nullable=True),
        sa.Column("replaced", sa.String(), nullable=True),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("made_with", sa.String(), nullable=False),
        sa.Column("made_by", sa.String(), nullable=True),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("undone_with", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["household", "pet"], ["pets.household", "pets.id"], name="fk_corrections_pets"),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_corrections_households"),
        sa.PrimaryKeyConstraint("household", "id", name="pk_corrections"),
    )
    op.create_index("ix_corrections_household_visit", "corrections", ["household", "visit"], unique=False)
    op.create_table(
        "photos",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("pet", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("box", sa.LargeBinary(), nullable=False),
        sa.Column("night", sa.Boolean(), nullable=False),
        sa.Column("sighting", sa.String(), nullable=True),
        sa.Column("taken_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["household", "pet"], ["pets.household", "pets.id"], name="fk_photos_pets"),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_photos_households"),
        sa.PrimaryKeyConstraint("household", "id", name="pk_photos"),
        sa.UniqueConstraint("household", "digest", name="uq_photos_household_digest"),
    )
    op.create_table(
        "visits",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("bowl", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("open_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("pet", sa.String(), nullable=True),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("doubt", sa.String(), nullable=True),
        sa.Column("release", sa.String(), nullable=False),
        sa.Column("best", sa.String(), nullable=False),
        sa.Column("review", sa.String(), nullable=True),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("rejections", sa.JSON(), nullable=False),
        sa.Column("emotion", sa.String(), nullable=True),
        sa.Column("emotion_model", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["household", "pet"], ["pets.household", "pets.id"], name="fk_visits_pets"),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_visits_households"),
        sa.PrimaryKeyConstraint("household", "id", name="pk_visits"),
    )
    op.create_index("ix_visits_emotion_model_open_until", "visits", ["emotion_model", "open_until"], unique=False)
    op.create_index("ix_visits_ended_at", "visits", ["ended_at"], unique=False)
    op.create_index("ix_visits_household_bowl_open_until", "visits", ["household", "bowl", "open_until"], unique=False)
    op.create_index("ix_visits_household_started_at_id", "visits", ["household", "started_at", "id"], unique=False)
    op.create_table(
        "embeddings",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("photo", sa.String(), nullable=False),
        sa.Column("release", sa.String(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.Column("rejected", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["household", "photo"], ["photos.household", "photos.id"], name="fk_embeddings_photos"),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_embeddings_households"),
        sa.PrimaryKeyConstraint("household", "photo", "release", name="pk_embeddings"),
    )
    op.create_table(
        "sightings",
        sa.Column("household", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("capture", sa.String(), nullable=False),
        sa.Column("visit", sa.String(), nullable=False),
        sa.Column("correction", sa.String(), nullable=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("release", sa.String(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("margin", sa.Double(), nullable=False),
        sa.Column("rejected", sa.String(), nullable=True),
        sa.Column("box", sa.LargeBinary(), nullable=True),
        sa.Column("embedding", sa.LargeBinary(), nullable=True),
        sa.Column("clarity", sa.Double(), nullable=False),
        sa.Column("night", sa.Boolean(), nullable=False),
        sa.Column("doubt", sa.String(), nullable=True),
        sa.Column("nearest", sa.String(), nullable=True),
        sa.Column("similarity", sa.Double(), nullable=True),
        sa.Column("runner_up", sa.String(), nullable=True),
        sa.Column("runner_up_similarity", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["household", "capture"], ["captures.household", "captures.id"], name="fk_sightings_captures"
        ),
        sa.ForeignKeyConstraint(["household", "visit"], ["visits.household", "visits.id"], name="fk_sightings_visits"),
        sa.ForeignKeyConstraint(["household"], ["households.id"], name="fk_sightings_households"),
        sa.PrimaryKeyConstraint("household", "id", name="pk_sightings"),
    )
    op.create_index("ix_sightings_household_capture", "sightings", ["household", "capture"], unique=False)
    op.create_index("ix_sightings_household_visit", "sightings", ["household", "visit"], unique=False)

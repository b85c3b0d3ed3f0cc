"""What the tables have in common."""

import secrets
from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import ForeignKey, ForeignKeyConstraint, MetaData
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from bowlsight.catalog.columns import Instant, Vector
from bowlsight.vision.geometry import Floats


def new_id() -> str:
    return uuid4().hex


def new_secret() -> str:
    return f"bs_{secrets.token_urlsafe(32)}"


def now() -> datetime:
    return datetime.now(UTC)


def belongs_to(table: str, column: str) -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["household", column], [f"{table}.household", f"{table}.id"])


class Table(DeclarativeBase):
    type_annotation_map = {datetime: Instant, Floats: Vector}  # noqa: RUF012
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(referred_table_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


class Owned(Table):
    __abstract__ = True
    household: Mapped[str] = mapped_column(ForeignKey("households.id"), primary_key=True, sort_order=-2)


class Record(Owned):
    __abstract__ = True
    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-1)

"""Column types that behave the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime

import numpy as np
from sqlalchemy import DateTime, Dialect, LargeBinary, TypeDecorator

from bowlsight.vision.geometry import Floats


class Instant(TypeDecorator[datetime]):
    """Always in UTC. SQLite would drop an offset without applying it."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Vector(TypeDecorator[Floats]):
    """Little-endian float32."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Floats | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.astype("<f4").tobytes()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Floats | None:
        return None if value is None else np.frombuffer(value, "<f4")

    def compare_values(self, x: Floats | None, y: Floats | None) -> bool:
        return x is y

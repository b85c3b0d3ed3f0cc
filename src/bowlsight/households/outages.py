"""What it looks like when the catalog or the object store is away."""

from collections.abc import Iterator
from contextlib import contextmanager

from botocore.exceptions import BotoCoreError, ClientError
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.exc import TimeoutError as NoConnection

from bowlsight.errors import BowlsightError

OUTAGES = (OperationalError, NoConnection, BotoCoreError, ClientError, OSError)


@contextmanager
def outages_explained() -> Iterator[None]:
    try:
        yield
    except (*OUTAGES, ArgumentError) as error:
        raise BowlsightError(f"the catalog or the object store cannot be used: {error}") from None

"""Objects: a folder when embedded, S3 otherwise."""

from pathlib import Path

from bowlsight.storage.folder import FolderStorage
from bowlsight.storage.objects import Storage

__all__ = ["Storage", "open_storage"]


def open_storage(location: str) -> Storage:
    """`location` is a folder, or s3://bucket with an optional prefix."""
    if not location.startswith("s3://"):
        return FolderStorage(Path(location))
    from bowlsight.storage.s3 import S3Storage  # boto3 is slow to import

    bucket, _, prefix = location.removeprefix("s3://").partition("/")
    return S3Storage(bucket, prefix)

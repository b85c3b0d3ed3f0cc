"""Objects in an S3 bucket. Credentials and the endpoint come from boto3's usual settings."""

from collections.abc import Iterator
from pathlib import PurePosixPath

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

from bowlsight.errors import NotFound
from bowlsight.storage.objects import Entry, Stored

MISSING = {"404", "NoSuchKey"}


class S3Storage:
    def __init__(self, bucket: str, prefix: str = "") -> None:
        self._bucket, self._prefix = bucket, f"{PurePosixPath(prefix)}/" if prefix else ""
        self._client = boto3.Session().client("s3", config=Config(retries={"mode": "standard"}))

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        """A worker makes a client of its own."""
        return S3Storage, (self._bucket, self._prefix)

    def put(self, key: str, data: bytes) -> None:
        self._client.put_object(**self._address(key), Body=data)

    def get(self, key: str) -> Stored:
        try:
            response = self._client.get_object(**self._address(key))
        except self._client.exceptions.NoSuchKey:
            raise NotFound(f"there is no object {key}") from None
        return Stored(response["Body"].read(), response["ETag"])

    def exists(self, key: str) -> bool:
        try:
            self._client.head_object(**self._address(key))
        except ClientError as error:
            if error.response["Error"]["Code"] in MISSING:
                return False
            raise
        return True

    def list(self, prefix: str) -> Iterator[Entry]:
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=self._prefix + prefix
        )
        for page in pages:
            for found in page.get("Contents", []):
                if not found["Key"].endswith("/"):  # consoles make such objects to show empty folders
                    yield Entry(found["Key"].removeprefix(self._prefix), found["Size"], found["LastModified"])

    def move(self, key: str, new_key: str) -> None:
        version = self._client.head_object(**self._address(key))["ETag"]
        self._client.copy(self._address(key), **self._address(new_key))
        self.delete(key, version)

    def delete(self, key: str, version: str) -> None:
        try:
            self._client.delete_object(**self._address(key), IfMatch=version)
        except ClientError as error:
            if error.response["Error"]["Code"] not in {"PreconditionFailed", *MISSING}:
                raise

    def _address(self, key: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + key}

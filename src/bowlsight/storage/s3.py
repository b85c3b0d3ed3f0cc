"""Objects in an S3 bucket. Credentials and the endpoint come from boto3's usual settings."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import ClientError

from bowlsight.errors import NotFound
from bowlsight.storage.objects import Entry, Stored

MISSING = {"404", "NoSuchKey", "NoSuchVersion"}
SUPERSEDED = {"PreconditionFailed", *MISSING}


class S3Storage:
    def __init__(self, bucket: str, prefix: str = "") -> None:
        self._bucket, self._prefix = bucket, f"{PurePosixPath(prefix)}/" if prefix else ""
        self._client = boto3.Session().client(
            "s3", config=Config(retries={"mode": "standard"}, signature_version="s3v4")
        )

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        """A worker makes a client of its own."""
        return S3Storage, (self._bucket, self._prefix)

    def create_bucket(self) -> None:
        if self._bucket not in [found["Name"] for found in self._client.list_buckets()["Buckets"]]:
            self._client.create_bucket(Bucket=self._bucket)

    def put(self, key: str, data: bytes) -> None:
        self._client.put_object(**self._address(key), Body=data)

    def get(self, key: str) -> Stored:
        try:
            response = self._client.get_object(**self._address(key))
        except self._client.exceptions.NoSuchKey:
            raise NotFound(f"there is no object {key}") from None
        return Stored(response["Body"].read(), _version(response))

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
        version = _version(self._client.head_object(**self._address(key)))
        self._client.copy(self._address(key), **self._address(new_key))
        self.delete(key, version)

    def delete(self, key: str, version: str) -> None:
        """In a versioned bucket the version itself goes, or the inbox would keep a copy of every capture."""
        condition = {"IfMatch" if version.startswith('"') else "VersionId": version}
        try:
            self._client.delete_object(**self._address(key), **condition)
        except ClientError as error:
            if error.response["Error"]["Code"] not in SUPERSEDED:
                raise

    def delete_many(self, versions: Mapping[str, str]) -> None:
        listed = []
        for key, version in versions.items():
            if key.isprintable():
                listed.append({"Key": self._prefix + key, "ETag" if version.startswith('"') else "VersionId": version})
            else:  # the list is XML, which cannot hold every character that a key can
                self.delete(key, version)
        self._delete_listed(listed, but_for=SUPERSEDED)

    def erase(self, keys: Iterable[str]) -> int:
        folders: dict[str, set[str]] = defaultdict(set)
        for key in keys:
            folders[key.rpartition("/")[0]].add(self._prefix + key)
        return sum(map(self._erase_from_one_folder, folders.values()))

    def upload_url(self, key: str, size: int, seconds: int) -> str:
        return str(
            self._client.generate_presigned_url("put_object", self._address(key) | {"ContentLength": size}, seconds)
        )

    def _erase_from_one_folder(self, keys: set[str]) -> int:
        whole, erased = any(key.endswith("/") for key in keys), 0
        pages = self._client.get_paginator("list_object_versions")
        shared = min(keys) if len(keys) == 1 else min(keys).rpartition("/")[0] + "/"
        # Listed to the end first, since a page's marker must still exist when the next is asked for.
        for page in [*pages.paginate(Bucket=self._bucket, Prefix=shared)]:
            versions = [found for found in page.get("Versions", []) if whole or found["Key"] in keys]
            markers = [found for found in page.get("DeleteMarkers", []) if whole or found["Key"] in keys]
            doomed = [{"Key": found["Key"], "VersionId": found["VersionId"]} for found in versions + markers]
            self._delete_listed(doomed)
            erased += len(versions)
        return erased

    def _delete_listed(self, objects: Sequence[dict[str, str]], but_for: Container[str] = ()) -> None:
        answer = self._client.delete_objects(Bucket=self._bucket, Delete={"Objects": objects}) if objects else {}
        for error in answer.get("Errors", []):
            if error["Code"] not in but_for:
                raise OSError(f"{error['Key']} could not be removed: {error['Message']}")

    def _address(self, key: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": self._prefix + key}


def _version(response: dict[str, Any]) -> str:
    """An ETag, which is in quotes, where the bucket keeps no versions."""
    return str(response["ETag"] if response.get("VersionId", "null") == "null" else response["VersionId"])

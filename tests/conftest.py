import os
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import boto3
import pytest
from hypothesis import settings

from bowlsight.catalog import Catalog
from bowlsight.households.fleet import Fleet
from bowlsight.intake import inbox
from bowlsight.local.environment import NO_CALLS_OUT
from bowlsight.release import Release
from bowlsight.storage import open_storage
from bowlsight.vision.pipeline import Pipeline
from tests.builders import Home
from tests.servers import needs, new_database

os.environ.update(NO_CALLS_OUT, OMP_NUM_THREADS="1")  # the tests' own workers fill the cores
for name in [name for name in os.environ if name.startswith("BOWLSIGHT_")]:
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_photos():
    return Path(needs("TEST_PHOTOS", "the public photo sets")).resolve()


@pytest.fixture(scope="session")
def starter():
    return Release.load()


@pytest.fixture(scope="session")
def pipeline(starter):
    return Pipeline(starter)


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path / 'catalog.db'}"


@pytest.fixture
def postgres():
    with new_database() as url:
        yield url


@pytest.fixture
def folder(tmp_path):
    return str(tmp_path / "objects")


@pytest.fixture(scope="session")
def bucket():
    endpoint, name = needs("TEST_S3_URL", "an S3 server"), f"test-{uuid4().hex}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", endpoint)
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_ACCESS_KEY_ID", "test")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "test-secret")
        boto3.Session().client("s3").create_bucket(Bucket=name)
        yield name


@pytest.fixture
def s3(bucket):
    return f"s3://{bucket}/{uuid4().hex}"


@pytest.fixture
def versioned_s3(bucket):
    client, name = boto3.Session().client("s3"), f"{bucket}-versioned"
    if name not in [found["Name"] for found in client.list_buckets()["Buckets"]]:
        client.create_bucket(Bucket=name)
        client.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    return f"s3://{name}/{uuid4().hex}"


@pytest.fixture(params=["folder", "s3", "versioned_s3"])
def any_storage(request):
    return open_storage(request.getfixturevalue(request.param))


@pytest.fixture(params=[("sqlite", "folder"), ("postgres", "s3")], ids="+".join)
def fleet(request, starter, pipeline):
    database, objects = map(request.getfixturevalue, request.param)
    fleet = Fleet(Catalog(database), open_storage(objects))
    fleet.set_up(starter)
    load = fleet.pipeline  # loading the starter would be most of each test's time
    fleet.pipeline = lambda digest: pipeline if digest == starter.digest else load(digest)
    yield fleet
    fleet.catalog.close()


@pytest.fixture
def home(fleet, monkeypatch):
    monkeypatch.setattr(inbox, "SETTLING", timedelta(0))
    return Home(fleet)

"""What a test may need from outside."""

import os
from contextlib import contextmanager
from uuid import uuid4

import pytest
import sqlalchemy


def needs(variable, what):
    return os.environ.get(variable) or pytest.skip(f"needs {what}: set {variable}, as .ci/run does")


@contextmanager
def new_database():
    server, database = sqlalchemy.make_url(needs("TEST_POSTGRES_URL", "PostgreSQL")), f"test_{uuid4().hex}"
    engine = sqlalchemy.create_engine(server, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool)
    with engine.connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {database}")
        yield server.set(database=database).render_as_string(hide_password=False)
        admin.exec_driver_sql(f"DROP DATABASE {database} WITH (FORCE)")

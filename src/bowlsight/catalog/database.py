"""Connections, transactions and migrations."""

import sqlite3
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Executable, NullPool, Result, create_engine, event, make_url, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session, sessionmaker

MIGRATIONS = Path(__file__).with_name("migrations")


class Catalog:
    def __init__(self, url: str) -> None:
        self.engine = create_engine(url, pool_pre_ping=True)
        snapshots = self._single = self.engine
        if self.engine.dialect.name == "sqlite":
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")
            self._single = create_engine(url, isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True)
        self._writing_engine = self.engine.execution_options(writing=True)
        self._readers = sessionmaker(snapshots, expire_on_commit=False)
        self._writers = sessionmaker(self._writing_engine, expire_on_commit=False)

    def reading(self) -> Session:
        """All its queries see the catalog as it was at one moment."""
        return self._readers()

    def look_up(self, query: Executable, **values: object) -> Result[*tuple[Any, ...]]:
        """In one round trip, with no transaction and no test of the connection: for what every request asks."""
        with Session(self._single) as session:
            try:
                return session.execute(query, values).freeze()()
            except DBAPIError as error:
                if not error.connection_invalidated:
                    raise
                session.rollback()
                return session.execute(query, values).freeze()()

    def writing(self) -> AbstractContextManager[Session]:
        """A transaction that commits when its block ends."""
        return self._writers.begin()

    def scrub(self) -> None:
        """SQLite's log keeps the pages that deleted rows were on. PostgreSQL's vacuum does this in its own time."""
        if self.engine.dialect.name == "sqlite":
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        for engine in {self.engine, self._single}:
            engine.dispose()

    def migrate(self) -> None:
        from alembic import command, config  # slow to import, and only start-up needs it

        with self._writing_engine.begin() as connection:
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(alembic, "head")


def create_if_missing(url: str) -> None:
    """On a PostgreSQL server."""
    wanted = make_url(url)
    server = create_engine(wanted.set(database="postgres"), isolation_level="AUTOCOMMIT", poolclass=NullPool)
    with server.connect() as connection:
        if not connection.scalar(text("SELECT 1 FROM pg_database WHERE datname = :name"), {"name": wanted.database}):
            name = server.dialect.identifier_preparer.quote(wanted.database or "")
            connection.exec_driver_sql(f"CREATE DATABASE {name}")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    """A writer locks at once: a read lock that is upgraded later fails without waiting."""
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

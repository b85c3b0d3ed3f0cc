"""The SQL catalog: SQLite when embedded, PostgreSQL otherwise."""

from bowlsight.catalog.database import Catalog

__all__ = ["Catalog"]

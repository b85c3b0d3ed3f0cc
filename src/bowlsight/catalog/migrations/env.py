"""Alembic's entry point. `Catalog.migrate` supplies the connection."""

from alembic import context

from bowlsight.catalog.tables import Table

context.configure(context.config.attributes["connection"], target_metadata=Table.metadata, render_as_batch=True)
context.run_migrations()

"""Alembic's entry point. `Catalog.migrate` supplies the connection."""

from alembic import context

from bowlsight.catalog.tables import Household

context.configure(context.config.attributes["connection"], target_metadata=Household.metadata, render_as_batch=True)
context.run_migrations()

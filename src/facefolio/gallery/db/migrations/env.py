"""Alembic runs this, inside the caller's transaction."""

from alembic import context

from facefolio.gallery.db.tables import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()

"""Alembic's entry point. FinSent migrates a database when it opens it."""

from alembic import context

from finsent.store.schema import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()

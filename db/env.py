"""Alembic's entry point. FinSent migrates a database when it opens it."""

from alembic import context

from finsent.store import company_schema  # noqa: F401  # Its tables join those of `Base`.
from finsent.store.schema import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()

"""Datasets can be archived."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "datasets", sa.Column("archived", sa.Boolean(), server_default="0", nullable=False)
    )

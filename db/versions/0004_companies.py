"""Stored verdicts for companies, the watchlist, users' own names, and prices."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _owner(name: str, table: str, *, primary_key: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False, primary_key=primary_key)


def upgrade() -> None:
    op.create_table(
        "company_runs",
        sa.Column("id", sa.Integer(), primary_key=True),
        _owner("dataset_id", "datasets"),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("last_item", sa.Integer(), nullable=False),
        sa.Column("links", sa.Text(), nullable=False),
        sa.UniqueConstraint("dataset_id", "version", name="one_run_a_version"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mentions",
        _owner("item_id", "items", primary_key=True),
        _owner("run_id", "company_runs", primary_key=True),
        sa.Column("place", sa.SmallInteger(), primary_key=True),
        sa.Column("company", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("tags", sa.Text(), nullable=False),
        sa.Column("day", sa.Integer()),
        sa.Column("story", sa.BigInteger(), nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("tone", sa.Double()),
        sa.Column("aspect", sa.Text()),
    )
    op.create_index("mentions_by_company", "mentions", ["run_id", "company", "name", "day"])
    op.create_table("watchlist", sa.Column("ticker", sa.Text(), primary_key=True))
    op.create_table(
        "own_names",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("ticker", sa.Text(), nullable=False),
    )
    op.create_table(
        "prices",
        sa.Column("ticker", sa.Text(), primary_key=True),
        sa.Column("day", sa.Text(), primary_key=True),
        sa.Column("close", sa.Double(), nullable=False),
    )

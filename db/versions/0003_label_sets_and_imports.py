"""Label sets, imports that can be undone, company items, and one spelling for each annotator."""

import json
from itertools import groupby

import sqlalchemy as sa
from alembic import op

from finsent.store.history import derive
from finsent.tasks.events import undone
from finsent.tasks.labels import folded

revision = "0003"
down_revision = "0002"

_SENTIMENT = json.dumps([{"name": name} for name in ("negative", "neutral", "positive")])


def _altering(table: str):  # type: ignore[no-untyped-def]  # noqa: ANN202
    """Rows can now be erased, and without AUTOINCREMENT SQLite would give their ids to others."""
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    return op.batch_alter_table(
        table,
        recreate="always" if is_sqlite else "never",
        table_kwargs={"sqlite_autoincrement": True},
    )


def _change_tables() -> None:
    with _altering("datasets") as datasets:
        datasets.add_column(
            sa.Column("label_set", sa.Text(), server_default=_SENTIMENT, nullable=False)
        )
        datasets.add_column(sa.Column("revision", sa.Integer(), server_default="0", nullable=False))
    with _altering("items") as items:
        items.add_column(sa.Column("unmerged_label", sa.Text()))
        items.add_column(sa.Column("settled", sa.Boolean(), server_default="0", nullable=False))
        items.add_column(sa.Column("company", sa.Text()))
    reviewed = sa.text("votes > 0")
    op.create_index(
        "items_reviewed", "items", ["key"], sqlite_where=reviewed, postgresql_where=reviewed
    )
    op.drop_index("ix_events_target", "events")
    with _altering("events") as events:
        events.alter_column("target", new_column_name="undoes")
        events.add_column(sa.Column("import_id", sa.Integer()))
        events.add_column(sa.Column("undone", sa.Boolean(), server_default="0", nullable=False))
    op.create_index("ix_events_import_id", "events", ["import_id"])
    op.drop_index("scores_by_doubt", "scores")
    op.drop_column("scores", "doubt")
    op.drop_column("scores", "doubt_label")


def _create_tables() -> None:
    op.create_table(
        "annotators",
        sa.Column("folded", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
    )
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("dataset_id", sa.Integer(), sa.ForeignKey("datasets.id"), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("after_item", sa.Integer(), nullable=False),
        sa.Column("last_item", sa.Integer()),
        sa.Column("added", sa.Integer(), server_default="0", nullable=False),
        sa.Column("relabelled", sa.Integer(), server_default="0", nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "label_issues",
        sa.Column("item_id", sa.Integer(), sa.ForeignKey("items.id"), primary_key=True),
        sa.Column("dataset_id", sa.Integer(), nullable=False),
        sa.Column("error_probability", sa.Double(), nullable=False),
        sa.Column("suggestion", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
    )
    op.create_index(
        "label_issues_by_probability", "label_issues", ["dataset_id", "error_probability"]
    )


def _join_annotators(connection: sa.Connection) -> None:
    """Names that differ in case or spacing alone take the spelling that was used first."""
    by_first_use = "SELECT annotator FROM events GROUP BY annotator ORDER BY min(id)"
    spellings: dict[str, str] = {}
    for name in connection.scalars(sa.text(by_first_use)).all():
        values = {"name": name, "folded": folded(name)}
        if first := spellings.get(folded(name)):
            respell = sa.text("UPDATE events SET annotator = :first WHERE annotator = :name")
            connection.execute(respell, values | {"first": first})
        else:
            spellings[folded(name)] = name
            connection.execute(sa.text("INSERT INTO annotators VALUES (:folded, :name)"), values)


def _derive_again(connection: sa.Connection) -> None:
    every_event = sa.text(
        "SELECT events.*, items.original_label FROM events JOIN items ON items.id = item_id "
        "ORDER BY item_id, events.id"
    )
    states, taken_back = [], []
    for item, group in groupby(connection.execute(every_event), lambda event: event.item_id):
        events: list = list(group)
        states.append({"item": item, **derive(events[0].original_label, events)._asdict()})
        taken_back += [{"uuid": uuid} for uuid in undone(events)]
    if states:
        changes = "label = :label, votes = :votes, disputed = :disputed, settled = :settled"
        connection.execute(sa.text(f"UPDATE items SET {changes} WHERE id = :item"), states)
    if taken_back:
        mark = sa.text("UPDATE events SET undone = TRUE WHERE uuid = :uuid")
        connection.execute(mark, taken_back)


def upgrade() -> None:
    _change_tables()
    _create_tables()
    # A file's label was stored as a vote by `import`. A person's events always have a batch.
    op.execute(
        "UPDATE events SET kind = 'import' "
        "WHERE annotator = 'import' AND batch IS NULL AND kind IN ('label', 'settle')"
    )
    _join_annotators(op.get_bind())
    _derive_again(op.get_bind())

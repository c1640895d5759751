"""Stores the scores that order the queues. They can always be computed again."""

import pandas as pd
import sqlalchemy as sa

from finsent.store import database, datasets
from finsent.store.datasets import Dataset
from finsent.store.schema import LabelIssue, Score


def _replace(
    dataset: Dataset,
    table: type[Score] | type[LabelIssue],
    old: sa.ColumnElement[bool],
    rows: pd.DataFrame,
) -> None:
    with database.writing() as connection:
        # If an import was undone or a label renamed meanwhile, the rows are out of date.
        now = datasets.current(connection, dataset)
        if now.last_item and now.revision == dataset.revision:
            connection.execute(sa.delete(table).where(old))
            database.insert_many(connection, table, rows.assign(dataset_id=dataset.id))


def replace(dataset: Dataset, item_ids: pd.Series, scores: pd.DataFrame) -> None:
    """Scores for those of a run of consecutive items that have any."""
    in_run = Score.item_id.between(int(item_ids.min()), int(item_ids.max()))
    _replace(dataset, Score, (Score.dataset_id + 0 == dataset.id) & in_run, scores)


def replace_label_issues(dataset: Dataset, issues: pd.DataFrame) -> None:
    _replace(dataset, LabelIssue, LabelIssue.dataset_id == dataset.id, issues)

"""Stores the scores that order the queues."""

import pandas as pd
import sqlalchemy as sa

from finsent.store import database
from finsent.store.datasets import Dataset
from finsent.store.schema import Score

DOUBTED = 2 / 3  # Past this, some other label is likelier than the given one.


def replace(dataset: Dataset, scores: pd.DataFrame) -> None:
    """Scores for a run of consecutive items of the dataset."""
    first, last = int(scores["item_id"].min()), int(scores["item_id"].max())
    old = (Score.dataset_id + 0 == dataset.id) & Score.item_id.between(first, last)
    with database.writing() as connection:
        connection.execute(sa.delete(Score).where(old))
        database.insert_many(connection, Score, scores.assign(dataset_id=dataset.id))


def set_doubts(doubts: pd.DataFrame) -> None:
    """`doubt` and `doubt_label` by item. Only the doubted ones are kept."""
    doubted = doubts[doubts["doubt"] > DOUBTED].reset_index(names="item").to_dict("records")
    for chunk in database.chunks(doubted):
        with database.writing() as connection:
            connection.execute(sa.update(Score).where(Score.item_id == sa.bindparam("item")), chunk)

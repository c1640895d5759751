"""One pass over a whole file, for what its first rows cannot show."""

from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from finsent.files import dates
from finsent.files.table import Problems, Table
from finsent.files.tools.votes import objects

# A column with more values than this holds no labels, and counting on would only take memory.
_MOST_VALUES = 1000


@dataclass
class Survey:
    labels: Counter[str] = field(default_factory=Counter)
    order: dates.Evidence = field(default_factory=dates.Evidence)


def survey(table: Table, label_columns: list[str], history: str, date: str) -> Survey:
    seen = Survey()
    if not (label_columns or history or date):
        return seen
    for frame in table.frames(Problems()):
        if date:
            seen.order.add(frame[date])
        if len(seen.labels) > _MOST_VALUES:
            continue
        for column in label_columns:
            seen.labels.update(_counts(table.cleaned(frame[column])))
        for cell in frame[history][frame[history] != ""] if history else ():
            labels = (event.get("label") for event in objects(cell))
            seen.labels.update(label for label in labels if isinstance(label, str))
    return seen


def _counts(cells: pd.Series) -> dict[str, int]:
    return dict(cells.str.strip().value_counts(sort=False).to_dict())

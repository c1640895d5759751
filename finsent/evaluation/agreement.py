"""How far annotators agree, from a frame of `item_id`, `annotator` and `label`."""

from itertools import combinations

import numpy as np
import pandas as pd

from finsent.evaluation import metrics
from finsent.tasks.labels import Labels, to_indices


def alpha(votes: pd.DataFrame) -> float:
    """Krippendorff's alpha for nominal labels; NaN where it is not defined."""
    counts = votes.groupby(["item_id", "label"]).size().unstack(fill_value=0).to_numpy()
    counts = counts[counts.sum(axis=1) > 1]
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    expected = totals.sum() ** 2 - (totals**2).sum()
    if not expected:
        return np.nan
    observed = ((sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)).sum()
    return float(1 - (totals.sum() - 1) * observed / expected)


def pairwise(votes: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """Cohen's kappa for every two annotators who share items."""
    shared = votes[votes.duplicated("item_id", keep=False)]
    table = shared.pivot(index="item_id", columns="annotator", values="label")
    rows = []
    for pair in combinations(table.columns, 2):
        if len(both := table[list(pair)].dropna()):
            first, second = (to_indices(both[name], labels) for name in pair)
            matrix = metrics.confusion(first, second, len(labels))
            rows.append((*pair, len(both), np.trace(matrix) / len(both), metrics.kappa(matrix)))
    return pd.DataFrame(rows, columns=["annotator", "and", "items", "same label", "kappa"])

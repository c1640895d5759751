"""FiQA's scores and aspects, from the workspace."""

import pandas as pd

from finsent.store import datasets, items
from finsent.text import split

CORPORA = {"posts": "fiqa-posts", "headlines": "fiqa-headlines"}


def rows(*kinds: str) -> pd.DataFrame:
    """`text`, `score`, `aspect`, `kind` and `fold`."""
    parts = [items.with_extras(datasets.get(CORPORA[kind])).assign(kind=kind) for kind in kinds]
    scored = pd.concat(parts, ignore_index=True).dropna(subset="score").astype({"score": float})
    return scored.assign(fold=scored["text"].map(split.fold))

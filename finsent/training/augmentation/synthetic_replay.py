"""Nonsense in the style of financial news, for replaying what a model knows without its corpora.

The bundled `lr` lists its word pairs from commonest to rarest, which makes a rough language model.
"""

from typing import cast

import numpy as np
import pandas as pd

from finsent.models import versions
from finsent.models.linear import LinearModel

_PAIRS = 120_000
_FEWEST_WORDS, _MOST_WORDS = 6, 26


def synthetic_texts(count: int, seed: int) -> list[str]:
    lr = cast(LinearModel, versions.load(versions.bundled_version("lr")))
    ranked = [
        (*feature.split(" "), 1 / (rank + 200))
        for rank, feature in enumerate(lr.lexicon.features[:_PAIRS])
        if feature.count(" ") == 1 and not feature.startswith("[")
    ]
    pairs = pd.DataFrame(ranked, columns=["first", "second", "weight"]).sort_values("first")
    codes, stems = pd.factorize(pd.concat([pairs["first"], pairs["second"]]))
    firsts, seconds = np.split(codes, 2)
    # The pairs lie end to end on one line, on which those that begin with a stem are a stretch.
    edges = np.append(0, pairs["weight"].cumsum())
    bounds = edges[np.searchsorted(firsts, np.arange(len(stems) + 1))]
    rng, count = np.random.default_rng(seed), max(count, 0)
    low, high, columns = np.zeros(count), np.zeros(count), []
    for _ in range(_MOST_WORDS):
        is_stuck = low == high
        points = rng.uniform(np.where(is_stuck, 0, low), np.where(is_stuck, edges[-1], high))
        chosen = np.searchsorted(edges, points, side="right") - 1
        columns.append(column := np.where(is_stuck, firsts[chosen], seconds[chosen]))
        low, high = bounds[column], bounds[column + 1]
    words = np.array([lr.spellings.get(stem, stem) for stem in stems], dtype=object)
    lengths = rng.integers(_FEWEST_WORDS, _MOST_WORDS + 1, count)
    rows = words[np.column_stack(columns)]
    return [" ".join(row[:length]) for row, length in zip(rows, lengths, strict=True)]

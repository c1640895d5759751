"""Items like a given text: those that share its rarest words, ranked by sentence embedding."""

from typing import cast

import numpy as np
import pandas as pd

from finsent.inference.prediction import embed
from finsent.models import versions
from finsent.models.linear import LinearModel
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.text.tokens import tokens

_WORDS = 4
_CANDIDATES = 40


def _telling_words(text: str) -> dict[str, float]:
    """Weighted by rarity. Words that `lr` never met are names, and count as middling."""
    lr = cast(LinearModel, versions.load(versions.bundled_version("lr")))
    words = {
        word for word in tokens(text) if word.isalpha() and len(word) > 2 and word in text.lower()
    }
    ranks = {word: lr.index.get(lr.lexicon.stems.get(word, word), 300) for word in sorted(words)}
    weights = {word: float(np.log(min(rank, 5000) + 2)) for word, rank in ranks.items()}
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_WORDS])


def similar(dataset: Dataset, text: str) -> pd.DataFrame:
    """Most alike first, with their `similarity`."""
    found = items.holding_any([dataset], _telling_words(text) or {text: 1}, _CANDIDATES)
    vectors = embed([text[:500], *found["text"].str[:500]])
    found = found.assign(similarity=vectors[1:] @ vectors[0])
    return found.sort_values("similarity", ascending=False, ignore_index=True)

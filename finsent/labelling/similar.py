"""Items like a given text: those that share its rarest words, ranked by sentence embedding."""

import math
from typing import cast

import pandas as pd

from finsent.inference.prediction import embed
from finsent.models import registry, versions
from finsent.models.linear import LinearModel
from finsent.store import items
from finsent.store.datasets import Dataset
from finsent.text.tokens import tokens

# Each word is one more scan of the dataset, and each candidate one pass of the encoder.
_WORDS, _CANDIDATES = 4, 40
_MOST_CHARACTERS = 500
# A word that the lexicon lacks is a name, and ranks as middling; very rare words rank alike.
_RANK_OF_A_NAME, _RAREST_RANK = 300, 5000


def _lexicon_model() -> LinearModel:
    """A bundled linear model, whose features are listed commonest first."""
    name = next(n for n, r in registry.recipes().items() if r.word_weights and r.bundled)
    return cast(LinearModel, versions.load(versions.bundled_version(name)))


def _rarest_words(text: str) -> dict[str, float]:
    """Each with a weight for its rarity."""
    model, weights = _lexicon_model(), {}
    for word in sorted(set(tokens(text))):
        if word.isalpha() and len(word) > 2 and word in text.lower():
            rank = model.index.get(model.lexicon.stems.get(word, word), _RANK_OF_A_NAME)
            weights[word] = math.log(min(rank, _RAREST_RANK) + 2)
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_WORDS])


def similar(dataset: Dataset, text: str) -> pd.DataFrame:
    """Most alike first, with their `similarity`."""
    candidates = items.holding_any([dataset], _rarest_words(text) or {text: 1}, _CANDIDATES)
    vectors = embed([text[:_MOST_CHARACTERS], *candidates["text"].str[:_MOST_CHARACTERS]])
    candidates["similarity"] = vectors[1:] @ vectors[0]
    return candidates.sort_values("similarity", ascending=False, ignore_index=True)

"""Nonsense in the style of financial news, for replaying what a model knows without its corpora.

The bundled `lr` lists its word pairs from commonest to rarest, which makes a rough language model.
"""

import random
from collections import defaultdict
from itertools import accumulate
from typing import cast

from finsent.models import versions
from finsent.models.linear import LinearModel

_PAIRS = 120_000


def synthetic_texts(count: int, seed: int) -> list[str]:
    lr = cast(LinearModel, versions.load(versions.bundled_version("lr")))
    following: dict[str, dict[str, float]] = defaultdict(dict)
    for rank, feature in enumerate(lr.lexicon.features[:_PAIRS]):
        if feature.count(" ") == 1 and not feature.startswith("["):
            first, second = feature.split(" ")
            following[first][second] = 1 / (rank + 200)
    following[""] = {first: sum(nexts.values()) for first, nexts in following.items()}
    choices = {k: (list(v), list(accumulate(v.values()))) for k, v in following.items()}
    rng, texts = random.Random(seed), []
    for _ in range(count):
        stem, words = "", []
        for _ in range(rng.randint(6, 26)):
            stems, weights = choices.get(stem, choices[""])
            [stem] = rng.choices(stems, cum_weights=weights)
            words.append(lr.spellings.get(stem, stem))
        texts.append(" ".join(words))
    return texts

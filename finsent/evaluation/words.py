"""A linear model's weights and workings, in readable words."""

import numpy as np
import pandas as pd

from finsent.arrays import softmax
from finsent.models.linear import LinearModel
from finsent.text.features import NEGATED
from finsent.text.tokens import words


def readable(model: LinearModel, feature: str) -> str:
    if feature.startswith("["):
        return feature
    if feature.startswith(NEGATED):
        return f"not … {readable(model, feature.removeprefix(NEGATED))}"
    return " ".join(model.spellings.get(stem, stem) for stem in feature.split(" "))


def _table(model: LinearModel, columns: list[int]) -> pd.DataFrame:
    """Words stand in the index, since a label may have any name."""
    names = pd.Index([readable(model, model.lexicon.features[at]) for at in columns], name="word")
    return pd.DataFrame(model.weights[columns], names, list(model.labels))


def strongest(model: LinearModel, label: str, *, phrases: bool, count: int = 25) -> pd.DataFrame:
    """The `word`s most for the label, then those most against it, by falling `weight`."""
    order = np.argsort(-model.weights[:-1, model.labels.index(label)])
    order = order if phrases else order[model.is_word[order]]
    table = _table(model, list(dict.fromkeys([*order[:count], *order[-count:]])))
    return table[label].reset_index(name="weight")


def lookup(model: LinearModel, word: str, most: int = 40) -> pd.DataFrame:
    """The word's own weights first, then those of the strongest phrases that hold it."""
    stems = " ".join(model.lexicon.stems.get(token, token) for token in model.tokens(word))
    if not stems:
        return _table(model, [])
    holding = [
        at
        for at, name in enumerate(model.lexicon.features)
        if stems in name and f" {stems} " in f" {name.removeprefix(NEGATED)} "
    ]
    strength = np.abs(model.weights).max(axis=1)
    holding.sort(key=lambda at: (model.lexicon.features[at] != stems, -strength[at]))
    return _table(model, holding[:most])


def trace(model: LinearModel, text: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each feature's part, and the sums that lead from those parts to the probabilities."""
    written, terms = words(text), model.terms(text)
    origins = pd.DataFrame(
        {
            "words": [" ".join(written[at] for at in term.words) for term in terms],
            "tokens": [" ".join(term.tokens) for term in terms],
            "feature": [term.feature for term in terms],
            "index": [str(model.index.get(term.feature, "")) for term in terms],
            "value": [f"{term.value:.3f}" for term in terms],
        }
    )
    contributions = np.reshape([term.contribution for term in terms], (-1, len(model.labels)))
    parts = pd.DataFrame(contributions, pd.MultiIndex.from_frame(origins), list(model.labels))
    total = contributions.sum(axis=0)
    logits = total + model.bias
    [temperature] = model.temperatures(model.forward([text]))
    calibrated = logits / temperature
    steps = {
        "Sum of the features": total,
        "Bias": model.bias,
        "Logits": logits,
        f"Calibrated (divided by {temperature:.3f})": calibrated,
        "Probabilities (softmax)": softmax(calibrated),
    }
    return parts, pd.DataFrame.from_dict(steps, orient="index", columns=list(model.labels))

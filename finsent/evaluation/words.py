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
    table = pd.DataFrame(model.weights[columns], columns=list(model.labels))
    table.insert(0, "word", [readable(model, model.lexicon.features[at]) for at in columns])
    return table


def strongest(model: LinearModel, label: str, *, phrases: bool, count: int = 25) -> pd.DataFrame:
    """The words most for the label, then those most against it, by falling weight."""
    order = np.argsort(-model.weights[:-1, model.labels.index(label)])
    order = order if phrases else order[model.is_word[order]]
    return _table(model, list(dict.fromkeys([*order[:count], *order[-count:]])))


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
    parts = pd.DataFrame(
        [
            (
                " ".join(written[at] for at in term.words),
                " ".join(term.tokens),
                term.feature,
                model.index.get(term.feature),
                term.value,
                *term.contribution,
            )
            for term in terms
        ],
        columns=["words", "tokens", "feature", "index", "value", *model.labels],
    ).astype({"index": "Int64"})
    total = parts[list(model.labels)].to_numpy(dtype=float).sum(axis=0)
    logits = total + model.bias
    calibrated = logits / model.card.temperature
    steps = {
        "Sum of the features": total,
        "Bias": model.bias,
        "Logits": logits,
        f"Calibrated (divided by {model.card.temperature})": calibrated,
        "Probabilities (softmax)": softmax(calibrated),
    }
    return parts, pd.DataFrame.from_dict(steps, orient="index", columns=list(model.labels))

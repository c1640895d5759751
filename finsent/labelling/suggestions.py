"""What the models make of stored items."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from finsent.arrays import Floats
from finsent.models import companies, registry, versions
from finsent.models.base import Model
from finsent.store.datasets import Dataset
from finsent.tasks.labels import Labels, most_likely, same

# A model that reads fewer texts a second would keep a page, or a large dataset, waiting.
_QUICK_TEXTS_A_SECOND = 2000


def models_for(dataset: Dataset, *, quick_only: bool = False) -> list[str]:
    """The everyday models that have the dataset's labels, quickest first."""
    fitting = versions.active_for(dataset.labels)
    names = registry.quickest_first(name for name in registry.everyday() if name in fitting)
    least_speed = _QUICK_TEXTS_A_SECOND if quick_only else 0
    return [name for name in names if registry.recipe(name).texts_a_second >= least_speed]


def _in_order(probabilities: Floats, model: Model, labels: Labels) -> Floats:
    return probabilities[:, [model.labels.index(label) for label in labels]]


def probabilities(name: str, items: pd.DataFrame, labels: Labels) -> Floats:
    """For the items' whole texts, in the order of `labels`. An item for a company gets NaN."""
    model, is_text = versions.load(name), items["company"].isna().to_numpy()
    every = np.full((len(items), len(labels)), np.nan)
    every[is_text] = _in_order(model.probabilities(items["text"][is_text].tolist()), model, labels)
    return every


def _company_probabilities(items: pd.DataFrame, labels: Labels) -> dict[str, Floats]:
    """By the name of the model that judges companies, if any item is for one."""
    is_company = items["company"].notna().to_numpy()
    if not is_company.any() or not same((model := companies.model()).labels, labels):
        return {}
    given = items[is_company]
    judged = companies.judge(model, given["text"].tolist(), given["company"].tolist())
    every = np.full((len(items), len(labels)), np.nan)
    every[is_company] = _in_order(judged, model, labels)
    return {model.card.model: every}


def scores(items: pd.DataFrame, names: Sequence[str], labels: Labels) -> pd.DataFrame:
    """For the items on which any model has a verdict: the likeliest label over all, how sure that
    is, how far the models lie apart if their labels differ, and what each says."""
    answers = [(name, probabilities(name, items, labels)) for name in names]
    answers += _company_probabilities(items, labels).items()
    names, each = [name for name, _ in answers], np.ma.masked_invalid([one for _, one in answers])
    mean = each.mean(axis=0).filled(np.nan)
    verdicts = pd.DataFrame([most_likely(one.filled(np.nan), labels) for one in each], list(names))
    widest_gap = each.ptp(axis=0).max(axis=1).filled(0)
    spelt = [
        ", ".join(f"{name} {label}" for name, label in zip(names, row, strict=True) if label)
        for row in verdicts.fillna("").T.itertuples(index=False)
    ]
    labels_given = sum(verdicts.eq(label).any().to_numpy() for label in labels)
    scored = pd.DataFrame(
        {
            "item_id": items["id"].to_numpy(),
            "suggestion": most_likely(mean, labels),
            "confidence": mean.max(axis=1),
            "disagreement": np.where(labels_given > 1, widest_gap, 0),
            "verdicts": spelt,
        }
    )
    return scored.dropna(subset="confidence")

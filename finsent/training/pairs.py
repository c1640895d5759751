"""Fits the pair layer of an updated network."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from finsent.models import pairs
from finsent.models.neural import NeuralModel
from finsent.models.weights import Arrays
from finsent.training.examples import Examples

_MARGIN = 1.5
_CORRECTION_WEIGHT = 200


def fit(model: NeuralModel, corrections: Examples, others: Sequence[str]) -> Arrays:
    """Weights that give each correction a margin, and change nothing for the `others`."""
    if not corrections:
        return {}
    logits, chosen = model.forward(corrections.texts).logits, corrections.targets > 0.5
    lead = logits[chosen] - np.where(chosen, -np.inf, logits).max(axis=1)
    lacking = np.maximum(_MARGIN * model.card.temperature - lead, 0)
    windows = model.pieces.windows([*corrections.texts, *others])
    batches = [
        (rows, pairs.codes(windows.matrix(rows))) for rows in windows.equal_length_batches(10**6)
    ]
    shifts = np.zeros((len(corrections) + len(others), len(model.labels)))
    shifts[: len(corrections)] = chosen * lacking[:, None]
    needy = shifts.sum(axis=1)[windows.owners] > 0
    if not needy.any():
        return {}
    known = np.unique(np.concatenate([codes[needy[rows]].ravel() for rows, codes in batches]))
    x = sparse.csr_array((len(needy), len(known)))
    for rows, codes in batches:
        at, values = pairs.places(codes, known)
        x += sparse.csr_array((values.ravel(), (rows.repeat(at.shape[1]), at.ravel())), x.shape)
    row_weights = np.where(windows.owners < len(corrections), _CORRECTION_WEIGHT, 1)
    ridge = Ridge(0.1, fit_intercept=False, tol=1e-6).fit(x, shifts[windows.owners], row_weights)
    return {pairs.CODES: known, pairs.WEIGHTS: ridge.coef_.T.astype(np.float32)}

"""A linear layer on adjacent word pieces, whose output a network adds to its own.

Updates by 0.1.0 and 0.2.0 kept their corrections in one. It is served, and no longer trained.
"""

import numpy as np

from finsent.arrays import Floats, Ints
from finsent.models.weights import Arrays

CODES, WEIGHTS = "pairs.codes", "pairs.weights"


def _codes(ids: Ints) -> Ints:
    """One number for each two neighbours in rows of equal length."""
    return (ids[:, :-1].astype(np.int64) << 32) + ids[:, 1:]


def _places(pair_codes: Ints, known: Ints) -> tuple[Ints, Floats]:
    """Where each code stands among the sorted `known` ones, and its value: 0 if it is not there."""
    at = np.searchsorted(known, pair_codes).clip(max=len(known) - 1)
    return at, (known[at] == pair_codes) / pair_codes.shape[1] ** 0.5


def logits(ids: Ints, arrays: Arrays) -> Floats:
    at, values = _places(_codes(ids), arrays[CODES])
    return np.asarray((arrays[WEIGHTS][at] * values[..., None]).sum(axis=1))

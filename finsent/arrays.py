"""Array types, and the softmax that every layer shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def softmax(logits: Floats) -> Floats:
    # Not SciPy's: importing it would delay the first prediction.
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)

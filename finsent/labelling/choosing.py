"""Which texts a model would learn most from.

The least certain texts alone tend to be alike, or odd ones out. So each next text is the one that
lies near most uncertain texts that no labelled one lies near: "uncertainty herding" (Bae, Oliveira
and Sutherland, 2025).
"""

import numpy as np

from finsent.arrays import Floats, Ints

_DOUBT_POWER = 3  # Chosen on non-test rows of fomc and FiQA's aspects.
# Of the least certain texts: so many are to be covered, and so many may be chosen to do it.
_MOST_COVERED, _MOST_CANDIDATES = 2000, 500
_CHOSEN = 40  # The model is fitted again long before these are used up.


def _nearness(some: Floats, others: Floats) -> Floats:
    return np.square(np.maximum(some @ others.T, 0))


def most_instructive(probabilities: Floats, directions: Floats, labelled: Floats) -> Ints:
    """An order of the texts. `directions` and `labelled` are embeddings of unit length."""
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    doubt = (1 - (first - second)).astype(np.float32)
    by_doubt = np.argsort(-doubt, kind="stable")
    covered = by_doubt[:_MOST_COVERED]
    candidates = by_doubt[: min(len(by_doubt) // 3, _MOST_CANDIDATES)]
    nearness = _nearness(directions[candidates], directions[covered])
    coverage = _nearness(directions[covered], labelled).max(axis=1, initial=0)
    weights = doubt[covered] ** _DOUBT_POWER
    chosen: list[int] = []
    for _ in range(min(_CHOSEN, len(candidates))):
        gains = np.maximum(nearness - coverage, 0) @ weights
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        coverage = np.maximum(coverage, nearness[chosen[-1]])
    return np.append(candidates[chosen], np.delete(by_doubt, chosen))

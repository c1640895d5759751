"""A temperature for each text: a model errs more on some kinds, such as traders' posts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from finsent.arrays import Floats, Ints

DOUBT_FILE = "doubt.npz"
_CLEAR = 5  # Few validation rows lead by more, so nothing is fitted beyond.


class Entries(NamedTuple):
    """A sparse matrix of texts by features, one entry for each occurrence."""

    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, sizes: Ints, columns: Ints) -> Self:
        """Each text has `sizes` of the columns. Values shrink as texts grow longer."""
        rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        return cls(rows, columns, (np.maximum(sizes, 1) ** -0.5).astype(np.float32)[rows])


@dataclass(frozen=True)
class Doubt:
    """A logistic regression tells the hard kinds, whose temperature is `ratio` times the rest's.

    Close calls are doubted more too: each unit by which the top logit leads multiplies the
    temperature by `easing`, which is at most 1.
    """

    kernel: Floats
    bias: float
    ratio: float = 1
    easing: float = 1

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        if not (folder / DOUBT_FILE).exists():
            return None
        with np.load(folder / DOUBT_FILE) as saved:
            kernel = saved["kernel"].astype(np.float32)
            return cls(kernel, *(float(saved[name]) for name in ("bias", "ratio", "easing")))

    def write(self, folder: Path) -> None:
        arrays: dict[str, Any] = vars(self) | {"kernel": self.kernel.astype(np.float16)}
        np.savez_compressed(folder / DOUBT_FILE, **arrays)

    def hardness(self, entries: Entries, count: int) -> Floats:
        """For each of `count` texts, the chance that it is of a hard kind."""
        rows, columns, values = entries
        known = (columns >= 0) & (columns < len(self.kernel))
        terms = self.kernel.take(columns, mode="clip") * values * known
        return np.asarray((1 + np.tanh((np.bincount(rows, terms, count) + self.bias) / 2)) / 2)

    def factors(self, hardness: Floats, logits: Floats) -> Floats:
        second, first = np.sort(logits, axis=1)[:, -2:].T
        return np.asarray(self.ratio**hardness * self.easing ** np.minimum(first - second, _CLEAR))

    def of_texts(self, entries: Entries, logits: Floats) -> Floats:
        return self.factors(self.hardness(entries, len(logits)), logits)

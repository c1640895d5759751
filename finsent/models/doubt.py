"""A temperature for each text: a model errs more on some kinds, such as traders' posts."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from finsent.arrays import Floats, Ints

DOUBT_FILE = "doubt.npz"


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
    """A logistic regression tells the hard kinds, whose temperature is `ratio` times the rest's."""

    kernel: Floats
    bias: float
    ratio: float

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        if not (folder / DOUBT_FILE).exists():
            return None
        with np.load(folder / DOUBT_FILE) as saved:
            kernel = saved["kernel"].astype(np.float32)
            return cls(kernel, float(saved["bias"]), float(saved["ratio"]))

    def write(self, folder: Path) -> None:
        kernel = self.kernel.astype(np.float16)
        np.savez_compressed(folder / DOUBT_FILE, kernel=kernel, bias=self.bias, ratio=self.ratio)

    def hardness(self, entries: Entries, count: int) -> Floats:
        """For each of `count` texts, the chance that it is of a hard kind."""
        rows, columns, values = entries
        known = (columns >= 0) & (columns < len(self.kernel))
        terms = self.kernel.take(columns, mode="clip") * values * known
        return np.asarray((1 + np.tanh((np.bincount(rows, terms, count) + self.bias) / 2)) / 2)

    def factors(self, entries: Entries, count: int) -> Floats:
        return np.asarray(self.ratio ** self.hardness(entries, count))

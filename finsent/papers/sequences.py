"""Word sequences of a fixed length, as both papers' networks read them."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from finsent.arrays import Ints

HEADLINE_LENGTH, POST_LENGTH = 50, 30
_FILE = "words.json"


class Vocabulary:
    """Id 0 is padding. Unknown words are left out, as Keras's tokenizer does."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: at for at, word in enumerate(words, 1)}

    def __len__(self) -> int:
        return len(self.words) + 1

    @classmethod
    def of(cls, rows: Sequence[list[str]], size: int | None = None, least: int = 1) -> Self:
        counts = Counter(word for row in rows for word in row).most_common(size and size - 1)
        return cls([word for word, count in counts if count >= least])

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.words), encoding="ascii")

    def windows(self, rows: Sequence[list[str]], length: int, *, left: bool) -> tuple[Ints, Ints]:
        """Ids padded on the `left` or right, and the row that each window belongs to."""
        parts = []
        for owner, row in enumerate(rows):
            ids = [self._ids[word] for word in row if word in self._ids]
            parts += [(owner, ids[at : at + length]) for at in range(0, len(ids) or 1, length)]
        matrix = np.zeros((len(parts), length), dtype=np.int32)
        for line, (_, ids) in zip(matrix, parts, strict=True):
            start = length - len(ids) if left else 0
            line[start : start + len(ids)] = ids
        return matrix, np.array([owner for owner, _ in parts])

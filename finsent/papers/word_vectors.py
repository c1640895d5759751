"""word2vec through gensim: from a file, or trained on the workspace's text."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from finsent.errors import FinSentError
from finsent.models import untuned
from finsent.papers.headline_text import content_words
from finsent.store import datasets, items
from finsent.text.split import TRAIN

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

WIDTH = 300
_LENGTH = 3
_MOST_READ = 1_000_000


def require_file(path: str) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        raise FinSentError(f"There is no word vector file {path}. Check the path.")
    return file


def from_file(path: str) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    file = require_file(path)
    try:
        binary = ".bin" in file.suffixes
        return KeyedVectors.load_word2vec_format(
            str(file.resolve()), binary=binary, limit=_MOST_READ, unicode_errors="ignore"
        )
    except (ValueError, EOFError, OSError, MemoryError):
        raise FinSentError(
            f"{path} is not a whole word2vec file. Binary files need .bin in their name."
        ) from None


def from_workspace(most: int, width: int, seed: int) -> tuple["KeyedVectors", int]:
    """Vectors, and the number of texts behind them: training rows alone, `most` a dataset."""
    from gensim.models import Word2Vec

    parts = [items.in_split(dataset, TRAIN, most) for dataset in datasets.every().values()]
    rows = [content_words(text) for part in parts for text in part["text"]]
    model = Word2Vec(vector_size=width, min_count=2, sg=1, window=3, seed=seed, workers=1)
    model.build_vocab(rows)
    # A workspace holds too little text to learn from nothing, so words start as their pieces' sum.
    pieces, vectors = untuned.piece_vectors(width)
    windows = pieces.windows(model.wv.index_to_key)
    ends = windows.starts + windows.lengths
    for row, start, end in zip(windows.owners, windows.starts, ends, strict=True):
        total = vectors[windows.ids[start:end]].sum(axis=0)
        model.wv.vectors[row] = total * _LENGTH / max(np.linalg.norm(total), 1e-6)
    model.train(rows, total_examples=len(rows), epochs=3)
    model.wv.vectors -= model.wv.vectors.mean(axis=0)
    return model.wv, len(rows)


@lru_cache(maxsize=1)
def for_browsing(state: object) -> "KeyedVectors":
    """Small, quick vectors. They are trained again when `state` changes."""
    return from_workspace(5000, 128, 0)[0]

"""Keeps a dataset's sentence embeddings on disk. They can always be computed again."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from finsent.models import registry, versions
from finsent.models.base import Model
from finsent.models.quick import Encoded
from finsent.progress import Progress
from finsent.store import keys
from finsent.store.datasets import Dataset

_TEXTS_A_FILE = 1000


def encoder() -> Model:
    return versions.load(registry.embedder())


def encode(model: Model, texts: Sequence[str]) -> Encoded:
    return Encoded.of(texts, model, model.forward(texts))


class Stored:
    """By the text itself, in files that are each written whole, so that any process may add."""

    def __init__(self, dataset: Dataset, model: Model) -> None:
        self._model, self._folder = model, dataset.cache / model.card.version

    def _files(self) -> Iterator[Path]:
        return self._folder.glob("[!.]*.npz")

    def missing(self, texts: Sequence[str]) -> list[str]:
        known: set[int] = set()
        for path in self._files():
            try:
                with np.load(path) as arrays:
                    known.update(arrays["keys"].tolist())
            except (BadZipFile, EOFError, ValueError):  # As a power cut can leave it.
                path.unlink(missing_ok=True)
        return [text for text in dict.fromkeys(texts) if keys.number(text.encode()) not in known]

    def add(self, texts: Sequence[str], progress: Progress | None = None) -> None:
        """Those that are missing. Other versions' embeddings go."""
        texts = self.missing(texts)
        self._folder.mkdir(parents=True, exist_ok=True)
        for stale in set(self._folder.parent.iterdir()) - {self._folder}:
            shutil.rmtree(stale, ignore_errors=True)
        for start in range(0, len(texts), _TEXTS_A_FILE):
            if progress:
                progress.step("Reading the texts to learn from", start / len(texts))
            part = encode(self._model, texts[start : start + _TEXTS_A_FILE])
            numbers = [keys.number(text.encode()) for text in part.texts]
            scratch = self._folder / f".{secrets.token_hex(8)}.npz"
            np.savez(scratch, keys=numbers, embeddings=part.embeddings, logits=part.logits)
            scratch.replace(scratch.with_name(scratch.name[1:]))

    def read(self, texts: Sequence[str]) -> Encoded:
        self.add(texts)
        wanted = [keys.number(text.encode()) for text in texts]
        needed = set(wanted)
        rows: dict[int, list[np.ndarray]] = {}
        for path in self._files():
            with np.load(path) as arrays:
                stored = zip(
                    arrays["keys"].tolist(), arrays["embeddings"], arrays["logits"], strict=True
                )
                rows |= {key: row for key, *row in stored if key in needed}
        embeddings, logits = map(np.stack, zip(*map(rows.__getitem__, wanted), strict=True))
        return Encoded(texts, embeddings, logits)

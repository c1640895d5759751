"""A dataset's items on a plane, from their embeddings. A thread computes the missing ones."""

import contextlib
import threading
import time
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster import vq

from finsent.evaluation import projection
from finsent.evaluation.themes import Themes
from finsent.inference.background import FORGOTTEN_SECONDS
from finsent.labelling import embeddings
from finsent.models import registry, versions
from finsent.progress import Progress
from finsent.store import datasets, items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import Labels, most_likely
from finsent.text import language

# Finding neighbours takes the square of the items, and a screen shows no more points apart.
LEAST_ITEMS, MOST_ITEMS = 10, 10_000
# A few seconds of embedding. With more to do than this, a map of what is ready comes first.
_PREVIEW_ITEMS = 1000
_MOST_AREAS, _ITEMS_AN_AREA, _WORDS_A_NAME = 10, 40, 2


def drawn(dataset: Dataset) -> pd.DataFrame:
    """The same items whatever their labels. An embedding cannot tell a text's companies apart."""
    rows = items.spread(dataset, MOST_ITEMS)
    return rows[rows["company"].isna()].reset_index(drop=True)


class DatasetMap:
    """Each array has a row for each of `ids`, and `areas` one for each value of `area_of`."""

    def __init__(self, texts: pd.Series, stored: embeddings.Stored, encoder_labels: Labels) -> None:
        listed = texts.tolist()
        encoded = stored.read(listed)
        self.ids, self.points = texts.index.to_numpy(), projection.layout(encoded.embeddings)
        self._texts, self._logits, self._encoder_labels = listed, encoded.logits, encoder_labels
        self.themes = Themes(listed)
        count = min(_MOST_AREAS, 2 + len(listed) // _ITEMS_AN_AREA)
        centres, _ = vq.kmeans(self.points, count, iter=2, rng=0)
        self.area_of = vq.vq(self.points, centres)[0]
        groups = [self.area_of == at for at in range(len(centres))]
        names = self.themes.of_each(groups, _WORDS_A_NAME)
        self.areas = pd.DataFrame(centres, columns=["x", "y"])
        self.areas["name"] = [", ".join(words) for words in names]

    @cached_property
    def encoder_verdicts(self) -> NDArray[np.object_]:
        """The answers that came with the embeddings, which would take as long to compute again."""
        is_readable = language.readable(self._texts)[:, None]
        return most_likely(np.where(is_readable, self._logits, np.nan), self._encoder_labels)


class _ForgottenError(Exception):
    pass


class Mapping(Progress):
    """Work that nobody asks about pauses, and goes on from the stored embeddings."""

    def __init__(self, dataset: Dataset, texts: pd.Series, encoder: str) -> None:
        super().__init__()
        self.encoder, self.fraction, self.is_done = encoder, 0.0, False
        self.latest: DatasetMap | None = None
        self._dataset, self._texts = dataset, texts
        self._asked = 0.0
        self._error: Exception | None = None
        self._running = threading.Lock()
        self._has_a_map = threading.Event()

    def wait(self, seconds: float = 0) -> None:
        """Start or resume, and wait for a first map. A failure is raised once, then tried again."""
        self._asked = time.monotonic()
        if not (self.is_done or self._error) and self._running.acquire(blocking=False):
            threading.Thread(target=self._run, daemon=True).start()
        self._has_a_map.wait(seconds)
        if error := self._error:
            self._error = None
            raise error

    def step(self, stage: str, fraction: float) -> None:
        self.fraction = fraction
        if time.monotonic() - self._asked > FORGOTTEN_SECONDS:
            raise _ForgottenError

    def _run(self) -> None:
        try:
            with contextlib.suppress(_ForgottenError):
                self._draw()
        except Exception as error:
            self._error = error
        finally:
            self._running.release()

    def _draw(self) -> None:
        encoder = versions.load(self.encoder)
        stored = embeddings.Stored(self._dataset, encoder)
        missing = stored.missing(self._texts.tolist())
        if len(missing) > _PREVIEW_ITEMS and not self.latest:
            is_ready = ~self._texts.isin(missing)
            if is_ready.sum() < _PREVIEW_ITEMS:
                is_ready |= self._texts.isin(missing[:: 1 + len(missing) // _PREVIEW_ITEMS])
            self.latest = DatasetMap(self._texts[is_ready], stored, encoder.labels)
            self._has_a_map.set()
        stored.add(missing, self)
        self.latest = DatasetMap(self._texts, stored, encoder.labels)
        self.is_done = True
        self._has_a_map.set()


@lru_cache(maxsize=4)
def _mapping(_cache: Path, dataset_id: int, ids: tuple[int, ...], encoder: str) -> Mapping:
    texts = items.by_ids(ids).set_index("id")["text"]
    return Mapping(datasets.by_id(dataset_id), texts, encoder)


def mapping(dataset: Dataset, rows: pd.DataFrame) -> Mapping:
    """For rows that were `drawn`. Every tab gets the same one."""
    encoder = versions.resolve(registry.embedder())
    return _mapping(dataset.cache, dataset.id, tuple(rows["id"].tolist()), encoder)

"""Refits `quick` on a thread while people label. Nothing ever waits for it."""

import itertools
import logging
import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from finsent.errors import FinSentError, cause
from finsent.models import registry, versions
from finsent.store import events, items
from finsent.store.datasets import Dataset
from finsent.tasks.labels import most_likely

if TYPE_CHECKING:
    from finsent.labelling.pool import Pool

_EVENTS_A_REFIT = 4
# More than this is the scoring job's to embed, in its own process and at low priority.
_MOST_EMBEDDED_HERE = 200
_MOST_RANKED = 2000
_stamps = itertools.count(1)


class Advice(NamedTuple):
    """What the latest fit says of the unlabelled items. Its `stamp` differs from every other's."""

    stamp: int = 0
    note: str = ""
    suggestions: dict[int, tuple[str, float]] = {}  # noqa: RUF012
    most_useful: list[int] = []  # noqa: RUF012


class _Learner:
    def __init__(self) -> None:
        self.advice = Advice()
        self.running = threading.Lock()
        self._pool: Pool | None = None
        self._drawn: pd.DataFrame | None = None
        self._event: int | None = None

    def _open(self, dataset: Dataset) -> "Pool | None":
        from finsent.labelling import embeddings, pool

        if self._drawn is None:
            self._drawn = pool.drawn(dataset)
        missing = embeddings.Stored(dataset, embeddings.encoder()).missing(
            self._drawn["text"].tolist()
        )
        return pool.Pool(dataset, self._drawn) if len(missing) <= _MOST_EMBEDDED_HERE else None

    def _fit(self, pool: "Pool") -> Advice:
        pool.catch_up()
        pool.check()
        probabilities = pool.fit(learnt := pool.learnable).probabilities(pool.x)
        ids, is_open = pool.rows.index, ~pool.is_labelled
        answers = zip(
            most_likely(probabilities[is_open], pool.labels),
            probabilities[is_open].max(axis=1).tolist(),
            strict=True,
        )
        note = f"Suggestions have learnt from {len(learnt):,} labels."
        if unseen := [
            name for name in pool.labels if name not in set(pool.rows["label"].iloc[learnt])
        ]:
            note += f" They still need an example of: {', '.join(unseen)}."
        ranking = ids[pool.most_useful(probabilities)[:_MOST_RANKED]].tolist()
        return Advice(
            next(_stamps), note, dict(zip(ids[is_open].tolist(), answers, strict=True)), ranking
        )

    def _refit(self, dataset: Dataset) -> None:
        latest = events.latest()
        if self._event is not None and latest - self._event < _EVENTS_A_REFIT:
            return
        # With nothing left to suggest for, a fit would only repeat the labels that it was given.
        if not items.find(dataset, status="unlabelled", limit=1).empty:
            self._pool = self._pool or self._open(dataset)
            if self._pool is None:
                return
            self._event = latest
            self.advice = self._fit(self._pool)
        self._event = latest

    def run(self, dataset: Dataset) -> None:
        try:
            self._refit(dataset)
        except Exception as error:
            if not isinstance(error, FinSentError):
                logging.getLogger(__name__).exception("quick failed")
            self._event, self.advice = events.latest(), Advice(next(_stamps), cause(error))
        finally:
            self.running.release()


@lru_cache(maxsize=4)
def _learner(cache: Path, revision: int, version: str | None) -> _Learner:
    return _Learner()


def follow(dataset: Dataset) -> Advice:
    """The latest advice, at once. Starts a refit if none is running."""
    version = versions.active().get(registry.embedder())
    learner = _learner(dataset.cache, dataset.revision, version)
    if learner.running.acquire(blocking=False):
        threading.Thread(target=learner.run, args=(dataset,), daemon=True).start()
    return learner.advice

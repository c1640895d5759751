"""Keeps a dataset's stored mentions up to date, a step at a time, scoring only what is new."""

import math
import time
from typing import NamedTuple

import pandas as pd
from filelock import FileLock

from finsent.analysis import mentions
from finsent.inference.prediction import Predictor, probabilities_of
from finsent.models import companies
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import company_runs, datasets, watchlist
from finsent.store.company_runs import Run
from finsent.store.datasets import Dataset
from finsent.tasks import sentiment
from finsent.text.linking import Linker
from finsent.text.stories import Stories

# About half a second's work, after which results are stored and another worker may have a turn.
_ITEMS_A_STEP = 500
_CHARACTERS_A_STEP = 60_000
# A new text may be a rewrite of one of so many items that came before it.
_ITEMS_RECALLED = 5000


class Standing(NamedTuple):
    """Whose results there are to show, and how far the version in use has come."""

    shown: Run | None
    version: str
    # The items that the version in use has yet to score, and those that `shown` lacks.
    waiting: int
    missing: int

    @property
    def is_superseded(self) -> bool:
        return self.shown is not None and self.shown.version != self.version


def standing(dataset: Dataset) -> Standing:
    """An earlier version's results stay on show until the version in use has come as far."""
    version, runs = companies.model().card.version, company_runs.of(dataset)
    current = next((run for run in runs if run.version == version), None)

    def lacks(run: Run | None) -> int:
        return company_runs.count_items(dataset, after=run.last_item if run else 0)

    shown = min(runs, key=lambda run: (lacks(run), run != current), default=None)
    return Standing(shown, version, lacks(current), lacks(shown))


def _lock(dataset: Dataset) -> FileLock:
    return FileLock(settings().folder("locks") / f"companies-{dataset.id}")


def _relink(run: Run, linker: Linker) -> None:
    links = company_runs.links(run)
    spelt = links[["name", "tags"]].to_numpy(dtype=object, na_value=None)
    links["moved_to"] = [mentions.company_of(name, tags, linker) for name, tags in spelt]
    company_runs.relink(run, links[links["moved_to"] != links["company"]], linker.digest)


def relink(dataset: Dataset) -> None:
    """Brings stored results into line with the names as they are now, without scoring again."""
    if {run.links for run in company_runs.of(dataset)} <= {watchlist.linker().digest}:
        return
    with _lock(dataset):
        linker = watchlist.linker()
        for run in company_runs.of(dataset):
            if run.links != linker.digest:
                _relink(run, linker)


def _recalled(run: Run) -> Stories:
    told, latest = Stories(), company_runs.latest(run, _ITEMS_RECALLED)
    for text, day, company, label, story in latest.to_numpy(dtype=object, na_value=None):
        told.remember(text, day, (company, label), story)
    return told


def _scored(texts: pd.DataFrame, version: str, linker: Linker, told: Stories) -> pd.DataFrame:
    results = Predictor([version], score=True, companies=True)(texts["text"].tolist())
    results = results.set_axis(texts.index[results.index])
    own = results[~results.index.duplicated()]
    texts = texts.assign(
        verdict=own[f"{version}_label"],
        tone=sentiment.tone(probabilities_of(own, version)),
        aspect=own["aspect"],
    )
    return mentions.of(texts, results, linker, told)


def _next_texts(dataset: Dataset, run: Run) -> pd.DataFrame:
    texts = company_runs.texts(dataset, _ITEMS_A_STEP, after=run.last_item)
    characters_before = texts["text"].str.len().cumsum().shift(fill_value=0)
    return texts[characters_before < _CHARACTERS_A_STEP]


def catch_up(dataset: Dataset, progress: Progress, seconds: float = math.inf) -> None:
    """Safe to interrupt, and to run twice at once. No step begins after `seconds`."""
    deadline, version = time.monotonic() + seconds, companies.model().card.version
    waiting, done = standing(dataset).waiting, 0
    told, told_until = Stories(), 0
    while time.monotonic() < deadline and companies.model().card.version == version:
        relink(dataset)
        with _lock(dataset):
            dataset, linker = datasets.by_id(dataset.id), watchlist.linker()
            run = company_runs.begin(dataset, version, linker.digest)
            if run.links != linker.digest:
                continue
            if (texts := _next_texts(dataset, run)).empty:
                for other in set(company_runs.of(dataset)) - {run}:
                    company_runs.erase(other)
                return
            progress.step("Reading the new rows", done / max(waiting, done + len(texts)))
            if told_until != run.last_item:
                told = _recalled(run)
            told_until, done = int(texts.index[-1]), done + len(texts)
            company_runs.append(run, told_until, _scored(texts, version, linker, told))

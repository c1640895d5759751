"""Scores many texts on a thread, one model after another, while a page shows what is ready."""

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from finsent.inference.prediction import Predictor
from finsent.models import registry, versions

if TYPE_CHECKING:
    from finsent.store.datasets import Dataset

# An open page asks twice a second, so a silence this long means that it was closed.
FORGOTTEN_SECONDS = 20
# Steps grow until one takes this long, which keeps the progress bar and Cancel responsive.
_STEP_SECONDS = 0.5
_FIRST_STEP_TEXTS = 128


def model_of(name: str) -> str:
    """The model that a model's or a version's name belongs to."""
    return name if name in registry.recipes() else versions.card(name).model


def _speed(name: str) -> int:
    return registry.recipe(model_of(name)).texts_a_second


class Scoring:
    def __init__(
        self,
        texts: Sequence[str],
        models: Sequence[str],
        *,
        whole: bool = False,
        tickers: Sequence[object] = (),
        dataset: "Dataset | None" = None,
    ) -> None:
        """With `whole`, the leading model's pass also gives scores, aspects and `companies`.

        With a `dataset`, the models are its own, which give none of those.
        """
        self.texts, self.models, self._tickers = texts, list(models), tickers
        self._quickest_first = sorted(models, key=_speed, reverse=True)
        self.ready: list[str] = []
        self.cancelled = False
        self.error: Exception | None = None
        # One row for each company in each text, indexed by the text's position.
        self.companies: pd.DataFrame | None = None
        self._whole, self._dataset = whole and not dataset, dataset
        self._done = 0
        self._finished: dict[str, pd.DataFrame] = {}
        self._parts: list[pd.DataFrame] = []
        self._thread: threading.Thread | None = None
        self._asked = 0.0
        self._starting = threading.Lock()
        self._answered = threading.Event()

    @property
    def waiting_for(self) -> str | None:
        pending = (name for name in self._quickest_first if name not in self._finished)
        return None if self.cancelled or self.error else next(pending, None)

    @property
    def fraction(self) -> float:
        return self._done / len(self.texts)

    def wait(self, seconds: float = 0) -> None:
        """Start or resume. Work that nobody asks about pauses, so a closed tab costs nothing."""
        self._asked = time.monotonic()
        with self._starting:
            if self.waiting_for and not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
        if self._thread:
            self._thread.join(seconds)
        if self.error:
            raise self.error

    def wait_for_first(self, seconds: float) -> None:
        self.wait()
        self._answered.wait(seconds)

    def results(self) -> pd.DataFrame:
        """`text`, and the columns of the models that are `ready`."""
        frames = [self._finished[name] for name in self.ready]
        return pd.concat([pd.DataFrame({"text": self.texts}), *frames], axis=1)

    def _run(self) -> None:
        try:
            while (name := self.waiting_for) and self._is_wanted():
                self._advance(name)
        except Exception as error:
            self.error = error
            self._answered.set()

    def _is_wanted(self) -> bool:
        return not self.cancelled and time.monotonic() - self._asked < FORGOTTEN_SECONDS

    def _advance(self, name: str) -> None:
        whole = self._whole and name == registry.leader()
        predictor = Predictor([name], score=whole, companies=whole, dataset=self._dataset)
        size = _FIRST_STEP_TEXTS
        while self._done < len(self.texts):
            if not self._is_wanted():
                return
            started = time.monotonic()
            step = slice(self._done, self._done + size)
            part = predictor(self.texts[step], self._tickers[step]).drop(columns="text")
            self._parts.append(part.set_axis(part.index + self._done))
            self._done += size
            if time.monotonic() - started < _STEP_SECONDS:
                size *= 2
        rows = pd.concat(self._parts)
        if whole:
            self.companies = rows.filter(regex=r"^company(_|$)")
            rows = rows[~rows.index.duplicated()].drop(columns=self.companies.columns)
        self._finished[name], self._parts, self._done = rows, [], 0
        self.ready = [model for model in self.models if model in self._finished]
        self._answered.set()

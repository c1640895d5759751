"""Scores many texts on a thread, one model after another, while a page shows what is ready."""

import threading
import time
from collections.abc import Sequence

import pandas as pd

from finsent.inference.prediction import Predictor
from finsent.models.registry import BEST

_FORGOTTEN_SECONDS = 20
_STEP_SECONDS = 0.5


class Scoring:
    def __init__(self, texts: Sequence[str], models: Sequence[str], *, score: bool = False) -> None:
        self.texts, self.models = texts, list(models)
        self.ready: list[str] = []
        self.cancelled = False
        self.error: Exception | None = None
        self._score = score
        self._finished: dict[str, pd.DataFrame] = {}
        self._parts: list[pd.DataFrame] = []
        self._thread: threading.Thread | None = None
        self._asked = 0.0
        self._starting = threading.Lock()
        self._answered = threading.Event()

    @property
    def waiting_for(self) -> str | None:
        pending = [name for name in self.models if name not in self._finished]
        pending.sort(key=lambda name: name.startswith(BEST))
        return None if self.cancelled or self.error else next(iter(pending), None)

    @property
    def fraction(self) -> float:
        return sum(map(len, self._parts)) / len(self.texts)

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

    def _is_wanted(self) -> bool:
        return not self.cancelled and time.monotonic() - self._asked < _FORGOTTEN_SECONDS

    def _advance(self, name: str) -> None:
        predictor = Predictor([name], score=self._score and name == BEST)
        done, size = sum(map(len, self._parts)), 128
        while done < len(self.texts):
            if not self._is_wanted():
                return
            started = time.monotonic()
            self._parts.append(predictor(self.texts[done : done + size]).drop(columns="text"))
            done += size
            size *= 2 if time.monotonic() - started < _STEP_SECONDS else 1
        self._finished[name], self._parts = pd.concat(self._parts, ignore_index=True), []
        self.ready = [model for model in self.models if model in self._finished]
        self._answered.set()

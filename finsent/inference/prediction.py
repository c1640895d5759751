"""Texts to verdicts. Pages, the CLI, the API and clusters all come through here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from finsent.arrays import Floats
from finsent.errors import FinSentError
from finsent.models import score_aspect, versions
from finsent.models.base import Model, ModelOutput, has_opinion
from finsent.models.registry import BEST, EVERYDAY
from finsent.settings import MAX_TEXT_LENGTH
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS

if TYPE_CHECKING:
    from finsent.files.reader import Reader

SURE = 0.7
_CHUNK = 10_000


def columns(name: str, probabilities: Floats) -> dict[str, np.ndarray]:
    rounded = probabilities.round(4)
    shares = {f"{name}_{label}": rounded[:, at] for at, label in enumerate(LABELS)}
    return {f"{name}_label": most_likely(probabilities, LABELS), **shares}


def checked(texts: str | Iterable[str]) -> list[str]:
    found = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(found, 1):
        if not isinstance(text, str) or not text.strip():
            raise FinSentError(f"Text {number} is empty or not a string. Leave it out.")
        if len(text) > MAX_TEXT_LENGTH:
            raise FinSentError(f"Text {number} is over {MAX_TEXT_LENGTH:,} characters. Split it.")
    return found


class Predictor:
    """Holds its versions, so that one file is scored by one set even if another is activated."""

    def __init__(self, models: Sequence[str] | None = None, *, score: bool = False) -> None:
        self.models = {name: versions.load(name) for name in models or EVERYDAY}
        self.lead = (self.models.get(BEST) or versions.load(BEST)) if score else None

    def __call__(self, texts: Sequence[str]) -> pd.DataFrame:
        readings: dict[Model, ModelOutput] = {}

        def read(model: Model) -> ModelOutput:
            if model not in readings:
                readings[model] = model.forward(texts)
            return readings[model]

        found: dict[str, np.ndarray] = {}
        for name, model in self.models.items():
            found |= columns(name, model.calibrated(read(model)))
        if self.lead:
            head = score_aspect.load()
            found |= head.estimate(texts, read(head.encoder), self.lead.calibrated(read(self.lead)))
        return pd.DataFrame({"text": texts, **found})


def predict(
    texts: str | Iterable[str], models: str | Sequence[str] | None = None, *, score: bool = False
) -> pd.DataFrame:
    """One row a text: `text`, then each model's label and its three probabilities.

    `models` names models or versions; the default is the four everyday models.
    `score` adds `score`, `aspect` and `aspect_confidence`.
    """
    found = checked(texts)
    predictor = Predictor([models] if isinstance(models, str) else models, score=score)
    if not found:
        return predictor(["-"]).iloc[:0]
    parts = [predictor(found[start : start + _CHUNK]) for start in range(0, len(found), _CHUNK)]
    return pd.concat(parts, ignore_index=True)


def embed(texts: str | Iterable[str]) -> Floats:
    """The active transformer's sentence embeddings, of unit length."""
    found = checked(texts)
    vectors = versions.load(BEST).forward(found or ["-"]).embeddings
    assert vectors is not None
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True))[: len(found)]


def probabilities_of(results: pd.DataFrame, name: str) -> Floats:
    return results[[f"{name}_{label}" for label in LABELS]].to_numpy()


def overall(results: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """`verdict`, `confidence`, `certainty`, `tone` and `disagree` from the named models' columns.

    The best model leads; until it has answered, the everyday models that have are averaged.
    """
    everyday = [name for name in names if name in EVERYDAY] or list(names)
    each = {name: probabilities_of(results, name) for name in everyday}
    lead = each[BEST] if BEST in each else np.mean(list(each.values()), axis=0)
    verdict = most_likely(lead, LABELS)
    labels = results[[f"{name}_label" for name in names]].to_numpy()
    backing = np.mean([found.argmax(axis=1) == lead.argmax(axis=1) for found in each.values()], 0)
    known = np.mean([has_opinion(found) for found in each.values()], axis=0)
    certainty = np.select(
        [known < 0.5, (lead.max(axis=1) < SURE) | (backing < 0.5) | (known < 1)],
        ["unreadable", "uncertain"],
        "confident",
    )
    found = {"verdict": verdict, "confidence": lead.max(axis=1).round(4), "certainty": certainty}
    tone = (lead[:, 2] - lead[:, 0]).round(4)
    return pd.DataFrame(found | {"tone": tone, "disagree": (labels != labels[:, :1]).any(axis=1)})


def beside(own: pd.DataFrame, results: pd.DataFrame, text_column: str) -> pd.DataFrame:
    """The input's own columns, then the results. A name that both use becomes `input_NAME`."""
    own = own.reset_index(drop=True)
    if text_column == "text":
        own = own.drop(columns="text", errors="ignore")
    for name in own.columns.intersection(results.columns):
        renamed = f"input_{name}"
        while renamed in own:
            renamed = f"input_{renamed}"
        own = own.rename(columns={name: renamed})
    return pd.concat([own, results], axis=1)


def scored_frames(
    reader: "Reader", predictor: Predictor, on_rows: Callable[[int], None] = lambda count: None
) -> Iterator[pd.DataFrame]:
    """A file's rows with their results, a part at a time."""
    done = 0
    for own, read in reader.chunks():
        for start in range(0, len(own), _CHUNK):
            part = slice(start, start + _CHUNK)
            results = predictor(read["text"].iloc[part].tolist())
            yield beside(own.iloc[part], results, reader.choices.text or "")
            on_rows(done := done + len(results))

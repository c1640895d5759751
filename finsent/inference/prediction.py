"""Texts to verdicts. Pages, the CLI, the API and clusters all come through here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from finsent.arrays import Floats
from finsent.errors import FinSentError
from finsent.inference import dataset_models
from finsent.models import companies as company_head
from finsent.models import registry, score_aspect, versions
from finsent.models.base import Model, ModelOutput, has_verdict
from finsent.models.companies import CompanyVerdict
from finsent.settings import MAX_TEXT_LENGTH
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, most_likely, same
from finsent.text import language

if TYPE_CHECKING:
    from finsent.files.reader import Reader
    from finsent.store.datasets import Dataset
    from finsent.text.linking import Linker

NO_VERDICT = "no verdict"
# A verdict less likely than this is called uncertain.
SURE = 0.7
_DECIMALS = 4
# Enough rows to keep the models' batches full, and few enough to bound their memory.
_CHUNK = 10_000


def _label_column(probabilities: Floats, labels: Labels) -> ExtensionArray:
    """Typed as text even where no row has a verdict, so that all parts of a file agree."""
    return pd.array(most_likely(probabilities, labels), dtype="str")


def _probability_columns(name: str, labels: Labels) -> list[str]:
    """A label that is called "label" must leave that column to the verdict."""
    return [
        f"{name}_{label}_probability" if label == "label" else f"{name}_{label}" for label in labels
    ]


def _columns(name: str, probabilities: Floats, labels: Labels) -> dict[str, Any]:
    shares = zip(_probability_columns(name, labels), probabilities.round(_DECIMALS).T, strict=True)
    return {f"{name}_label": _label_column(probabilities, labels), **dict(shares)}


def _linker() -> "Linker":
    from finsent.store import watchlist  # Slow to import, and only companies need it.

    return watchlist.linker()


def _company_columns(
    verdicts: list[list[CompanyVerdict]],
    labels: Labels,
    ticker_of: Callable[[str, int], str | None],
) -> pd.DataFrame:
    nobody = None, None, np.full(len(labels), np.nan)
    by_text: list[list[tuple[str | None, str | None, Floats]]] = [
        [(each.name, ticker_of(each.name, at) or None, each.probabilities) for each in of_text]
        or [nobody]
        for at, of_text in enumerate(verdicts)
    ]
    names, tickers, probabilities = zip(*chain.from_iterable(by_text), strict=True)
    named = {"company": pd.array(names, "str"), "company_ticker": pd.array(tickers, "str")}
    owners = np.repeat(np.arange(len(by_text)), list(map(len, by_text)))
    return pd.DataFrame(named | _columns("company", np.array(probabilities), labels), owners)


def checked(texts: str | Iterable[str]) -> list[str]:
    listed = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str) or not text.strip():
            raise FinSentError(f"Text {number} is empty or not a string. Leave it out.")
        if len(text) > MAX_TEXT_LENGTH:
            raise FinSentError(f"Text {number} is over {MAX_TEXT_LENGTH:,} characters. Split it.")
    return listed


class Predictor:
    """Holds its versions, so that one file is scored by one set even if another is activated."""

    def __init__(
        self,
        models: Sequence[str] | None = None,
        *,
        score: bool = False,
        companies: bool = False,
        dataset: "Dataset | None" = None,
    ) -> None:
        """With a `dataset`, the models are its own. Scores and companies are always general."""
        names = models or (dataset_models.names(dataset) if dataset else registry.everyday())
        self.models = {name: dataset_models.load(name, dataset) for name in names}
        general = {name: each for name, each in self.models.items() if not each.card.specialised}
        leader = registry.leader()
        self.lead = (general.get(leader) or versions.load(leader)) if score else None
        self.finder = company_head.model(general.values()) if companies else None
        self.linker = _linker() if companies else None

    def __call__(self, texts: Sequence[str], tickers: Sequence[object] = ()) -> pd.DataFrame:
        """Indexed by the position of each row's text, which repeats for each of its companies.

        `tickers` are the rows' own, which help to link the companies.
        """
        readable = language.readable(texts)

        @cache
        def output(model: Model) -> ModelOutput:
            return model.forward(texts)

        columns: dict[str, Any] = {"text": list(texts)}
        for name, model in self.models.items():
            columns |= _columns(name, model.verdicts(output(model), readable), model.labels)
        if self.lead:
            head = score_aspect.load()
            probabilities = self.lead.verdicts(output(self.lead), readable)
            for name, values in head.estimate(texts, output(head.encoder), probabilities).items():
                columns[name] = pd.Series(values).where(has_verdict(probabilities))
        results = pd.DataFrame(columns)
        if not self.finder or not (linker := self.linker):
            return results

        def ticker_of(name: str, at: int) -> str | None:
            return linker.ticker(name, texts[at], tickers[at] if tickers else None)

        verdicts = company_head.find(self.finder, texts, output(self.finder))
        by_company = _company_columns(verdicts, self.finder.labels, ticker_of)
        own = results.loc[by_company.index]
        return pd.concat([own[["text"]], by_company, own.drop(columns="text")], axis=1)


def predict(
    texts: str | Iterable[str],
    models: str | Sequence[str] | None = None,
    *,
    score: bool = False,
    companies: bool = False,
    for_dataset: str | None = None,
) -> pd.DataFrame:
    """One row a text: `text`, then each model's label and its probabilities.

    `models` names models or versions; the default is the everyday models.
    `for_dataset` names a dataset whose own models answer instead, with its labels.
    `score` adds `score`, `aspect` and `aspect_confidence`.
    `companies` gives one row for each company in each text, with its name, ticker, label and
    probabilities; a text that names none has one row with those empty.
    All of these are empty for a text that is not English or holds nothing readable.
    """
    listed = checked(texts)
    predictor = Predictor(
        [models] if isinstance(models, str) else models,
        score=score,
        companies=companies,
        dataset=dataset_models.dataset_named(for_dataset),
    )
    if not listed:
        return predictor(["-"]).iloc[:0]
    parts = [predictor(listed[start : start + _CHUNK]) for start in range(0, len(listed), _CHUNK)]
    return pd.concat(parts, ignore_index=True)


def embed(texts: str | Iterable[str]) -> Floats:
    """The active transformer's sentence embeddings, of unit length."""
    listed = checked(texts)
    vectors = versions.load(registry.embedder()).forward(listed or ["-"]).embeddings
    assert vectors is not None
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True))[: len(listed)]


def probabilities_of(results: pd.DataFrame, name: str, labels: Labels = sentiment.LABELS) -> Floats:
    return np.column_stack([results[column] for column in _probability_columns(name, labels)])


def overall(
    results: pd.DataFrame,
    names: Sequence[str],
    labels: Labels = sentiment.LABELS,
    leader: str | None = None,
) -> pd.DataFrame:
    """`verdict`, `confidence`, `certainty`, `tone` and `disagree` from the named models' columns.

    The leading model decides; until it has answered, the everyday models that have are averaged.
    """
    leader = leader or registry.leader()
    voters = [name for name in names if name in (*registry.everyday(), leader)] or list(names)
    votes = np.ma.masked_invalid([probabilities_of(results, name, labels) for name in voters])
    lead = votes[voters.index(leader)] if leader in names else votes.mean(0)
    lead = lead.filled(np.nan)
    verdict, confidence = _label_column(lead, labels), lead.max(axis=1)

    given = {name: results[f"{name}_label"].to_numpy(object, na_value=None) for name in names}
    answers, cast = (np.array([given[name] for name in chosen]) for chosen in (names, voters))
    is_backed = (cast == most_likely(lead, labels)).mean(axis=0) >= 0.5
    is_sure = (confidence >= SURE) & is_backed & pd.notna(cast).all(axis=0)
    labels_given = sum((answers == label).any(axis=0) for label in labels)
    tone = np.full(len(lead), np.nan)
    if same(labels, sentiment.LABELS):
        tone = sentiment.tone(lead[:, [labels.index(label) for label in sentiment.LABELS]])
    return pd.DataFrame(
        {
            "verdict": verdict,
            "confidence": confidence.round(_DECIMALS),
            "certainty": np.select(
                [verdict.isna(), is_sure], [NO_VERDICT, "confident"], "uncertain"
            ),
            "tone": tone.round(_DECIMALS),
            "disagree": labels_given > 1,
        }
    )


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
            tickers = read["ticker"].iloc[part].tolist() if "ticker" in read else []
            results = predictor(read["text"].iloc[part].tolist(), tickers)
            repeated = own.iloc[start + results.index]
            yield beside(repeated, results.reset_index(drop=True), reader.choices.text or "")
            done += len(own.iloc[part])
            on_rows(done)

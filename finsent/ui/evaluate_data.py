"""Chooses what Evaluate measures: a dataset's test rows, or the matrices stored in the cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from finsent.arrays import Floats, Ints
from finsent.corpora.catalogue import CORPORA
from finsent.evaluation import report
from finsent.inference.background import Scoring
from finsent.inference.prediction import probabilities_of
from finsent.models import registry, versions
from finsent.models.base import has_verdict
from finsent.models.card import Card
from finsent.store.datasets import SAMPLE, Dataset
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, most_likely, to_indices
from finsent.ui import frame, memory, model_choice, pickers, waiting

_AGAINST = {"Original labels": "original", "Corrected labels": "corrected"}
_CAUTION = {
    "original": "Scored against the labels as first imported, so corrections change nothing here.",
    "corrected": "Scored against corrected labels. Corrections made while looking at a model's "
    "errors flatter that model.",
}
_STORED = " (stored figures)"
_FIRST_WAIT_SECONDS = 0.8
_PROGRESS_WIDTH = 260


@dataclass
class Region:
    """The items that were picked on a dataset's map."""

    ids: list[int] = field(default_factory=list)
    is_evaluated: bool = False

    def take(self, ids: list[int]) -> None:
        self.ids, self.is_evaluated = ids, False


def region(dataset: Dataset) -> Region:
    return memory.on_this_page(f"region/{dataset.id}", Region)


@lru_cache(maxsize=8)
def _scoring(texts: tuple[str, ...], chosen: tuple[str, ...], _labels: Labels) -> Scoring:
    """The labels are in the key, since a dataset's can be renamed."""
    return Scoring(texts, chosen)


def answers(texts: pd.Series, models: Mapping[str, str], labels: Labels) -> dict[str, Floats]:
    """The probabilities of the models that have finished. The page is drawn again as others do."""
    scoring = _scoring(tuple(texts.tolist()), tuple(dict.fromkeys(models.values())), labels)
    scoring.wait_for_first(_FIRST_WAIT_SECONDS)
    with st.container(width=_PROGRESS_WIDTH if scoring.waiting_for else "content"):
        waiting.for_scoring(scoring)
    ready, results = list(scoring.ready), scoring.results()
    return {
        name: probabilities_of(results, version, labels)
        for name, version in models.items()
        if version in ready
    }


@dataclass(frozen=True)
class Live:
    """A dataset's test rows, with their `truth` and each model's probabilities.

    `rows` are indexed by their place among `texts`, which do not change as labels do.
    """

    dataset: Dataset
    texts: pd.Series
    rows: pd.DataFrame
    probabilities: dict[str, Floats] = field(default_factory=dict)

    def scored_by(self, models: Mapping[str, str]) -> "Live":
        ready = answers(self.texts, models, self.labels)
        more = {name: each[self.rows.index] for name, each in ready.items()}
        return replace(self, probabilities=self.probabilities | more)

    @property
    def labels(self) -> Labels:
        return self.dataset.labels

    def judged(self, name: str) -> tuple[Floats, Ints]:
        """The model's probabilities and the true labels, for the rows that it has a verdict on."""
        answered = has_verdict(self.probabilities[name])
        truth = to_indices(self.rows["truth"][answered], self.labels)
        return self.probabilities[name][answered], truth

    def matrices(self) -> dict[str, Ints]:
        return {
            name: report.matrix_of(probabilities, self.rows["truth"], self.labels)
            for name, probabilities in self.probabilities.items()
            if has_verdict(probabilities).any()
        }

    def with_answers(self, *names: str) -> pd.DataFrame:
        given = {name: most_likely(self.probabilities[name], self.labels) for name in names}
        return self.rows.assign(**given)


class Measured(NamedTuple):
    """`models` has every version that is measured, and `matrices` those that have finished."""

    name: str
    labels: Labels
    models: dict[str, str]
    matrices: dict[str, Ints]
    live: Live | None = None


def against(dataset: Dataset, rows: pd.DataFrame) -> pd.Series:
    """Asks which of the rows' labels count as true, and gives those."""
    start = 0 if rows["original_label"].notna().any() else 1
    title = "Score against"
    asked = st.radio(title, _AGAINST, start, horizontal=True, label_visibility="collapsed")
    choice = _AGAINST[asked]
    notes = [_CAUTION[choice]]
    if dataset.name == SAMPLE:
        notes.append(pickers.SAMPLE_NOTE)
    if len(rows) == report.MOST_ROWS:
        notes.append(f"A fixed draw of {len(rows):,} test rows.")
    st.container().caption(" ".join(notes))
    return rows[report.AGAINST[choice]]


def _in_the_region(dataset: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
    def widen() -> None:
        picked.is_evaluated = False

    if not (picked := region(dataset)).is_evaluated:
        return rows
    st.button("Only the map's region", icon=":material/close:", type="primary", on_click=widen)
    return rows[rows["id"].isin(picked.ids)]


def _live(dataset: Dataset, models: dict[str, str]) -> Live | None:
    if not models:
        labels = ", ".join(dataset.labels)
        advice = "Train models of its own on Train."
        st.info(frame.plain(f"No model has the labels of {dataset.name} ({labels}). {advice}"))
        return None
    rows = memory.of_items("held_out", dataset, report.held_out)
    rows = rows[rows["company"].isna()].reset_index(drop=True)
    if rows.empty:
        st.info("No test text has a label yet. Labels for companies are measured under Companies.")
        return None
    measured = _in_the_region(dataset, rows.assign(truth=against(dataset, rows)))
    if (measured := measured.dropna(subset="truth")).empty:
        st.info("No test row has such labels.")
        return None
    return Live(dataset, rows["text"], measured).scored_by(models)


def _measured_cards() -> dict[str, Card]:
    """An update is not measured on test rows, so the bundled version stands in, by name."""
    cards = {}
    for name, version in versions.active_for(sentiment.LABELS).items():
        cards[name] = versions.card(version)
        if cards[name].parent and registry.recipe(name).bundled:
            cards[name] = versions.card(versions.bundled_version(name))
    return cards


def _from_cards(corpus: str, cards: dict[str, Card]) -> Measured:
    cards = {name: card for name, card in cards.items() if corpus in card.test_matrices}
    models = {name: card.version for name, card in cards.items()}
    pickers.add_corpus(corpus, f"Add {corpus} to see its rows")
    st.container().caption(
        f"From the cards of {', '.join(models.values())}, against original labels."
    )
    matrices: dict[str, Ints] = {n: np.array(c.test_matrices[corpus]) for n, c in cards.items()}
    return Measured(corpus, sentiment.LABELS, models, matrices)


def pick(stored: list[str]) -> Dataset | str:
    """The chosen dataset, or one of the `stored` corpora, which the workspace lacks."""
    present = pickers.in_use()
    stored = [corpus for corpus in stored if corpus not in present]

    def note_the_choice() -> None:
        picked = st.session_state["evaluated"]
        st.session_state["figures"] = picked if picked in stored else None
        if picked in present:
            pickers.choose(picked)

    name = pickers.chosen_name(present) or next(iter(report.evaluable()))
    if st.session_state.get("figures") in stored:
        name = st.session_state["figures"]
    options = [*present, *stored]
    st.session_state["evaluated"] = name if name in options else None
    model_choice.box(
        "Dataset",
        options,
        240,
        format_func=lambda option: option if option in present else option + _STORED,
        key="evaluated",
        on_change=note_the_choice,
    )
    if name not in options:
        raise pickers.not_found(name)
    if name in stored:
        return name
    pickers.confirm(present[name])
    return present[name]


def pick_present() -> Dataset:
    picked = pick([])
    assert isinstance(picked, Dataset)
    return picked


def choose() -> Measured:
    cards = _measured_cards()
    stored = [name for name in CORPORA if any(name in c.test_matrices for c in cards.values())]
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(picked := pick(stored), str):
            return _from_cards(picked, cards)
        live = _live(picked, models := model_choice.fitting(picked))
    return Measured(picked.name, picked.labels, models, live.matrices() if live else {}, live)

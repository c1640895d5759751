"""Chooses what Evaluate measures: a dataset's test rows, or the matrices stored in the cards."""

from dataclasses import dataclass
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
from finsent.ui import frame, pickers, waiting

_AGAINST = {"Original labels": "original", "Corrected labels": "corrected"}
_CAUTION = {
    "original": "Scored against the labels as first imported, so corrections change nothing here.",
    "corrected": "Scored against corrected labels. Corrections made while looking at a model's "
    "errors flatter that model.",
}
_STORED = " (stored figures)"
_FIRST_WAIT_SECONDS = 0.8


@dataclass(frozen=True)
class Live:
    """A dataset's test rows, with their `truth` and each model's probabilities."""

    dataset: Dataset
    rows: pd.DataFrame
    probabilities: dict[str, Floats]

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
        answers = {name: most_likely(self.probabilities[name], self.labels) for name in names}
        return self.rows.assign(**answers)


class Measured(NamedTuple):
    name: str
    labels: Labels
    matrices: dict[str, Ints]
    live: Live | None = None


@lru_cache(maxsize=8)
def _scoring(texts: tuple[str, ...], chosen: tuple[str, ...]) -> Scoring:
    return Scoring(texts, chosen)


def against(dataset: Dataset, rows: pd.DataFrame) -> pd.Series:
    """Asks which of the rows' labels count as true, and gives those."""
    start = 0 if rows["original_label"].notna().any() else 1
    choice = _AGAINST[st.radio("Score against", _AGAINST, start, horizontal=True)]
    notes = [_CAUTION[choice]]
    if dataset.name == SAMPLE:
        notes.append(pickers.SAMPLE_NOTE)
    if len(rows) == report.MOST_ROWS:
        notes.append(f"A fixed draw of {len(rows):,} test rows.")
    st.caption(" ".join(notes))
    return rows[report.AGAINST[choice]]


def _live(dataset: Dataset) -> Live | None:
    if not (active := versions.active_for(dataset.labels)):
        labels = ", ".join(dataset.labels)
        st.info(
            frame.plain(
                f"No model has the labels of {dataset.name} ({labels}), so none is scored on it."
            )
        )
        return None
    rows = report.held_out(dataset)
    rows = rows[rows["company"].isna()]
    if rows.empty:
        st.info("No test text has a label yet. Labels for companies are measured under Companies.")
        return None
    rows = rows.assign(truth=against(dataset, rows))
    scoring = _scoring(tuple(rows["text"].tolist()), tuple(active.values()))
    scoring.wait_for_first(_FIRST_WAIT_SECONDS)
    with st.container():
        waiting.for_scoring(scoring)
    known, ready = rows["truth"].notna().to_numpy(), list(scoring.ready)
    if not known.any():
        st.info("No test row has such labels.")
        return None
    results = scoring.results()[known]
    probabilities = {
        name: probabilities_of(results, version, dataset.labels)
        for name, version in active.items()
        if version in ready
    }
    return Live(dataset, rows[known], probabilities)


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
    with st.container(horizontal=True, vertical_alignment="center"):
        named = ", ".join(card.version for card in cards.values())
        st.caption(f"From the cards of {named}, against original labels.")
        pickers.add_corpus(corpus, f"Add {corpus} to see its rows")
    matrices: dict[str, Ints] = {n: np.array(c.test_matrices[corpus]) for n, c in cards.items()}
    return Measured(corpus, sentiment.LABELS, matrices)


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
    st.selectbox(
        "Dataset",
        options,
        format_func=lambda option: option if option in present else option + _STORED,
        key="evaluated",
        on_change=note_the_choice,
        width=420,
    )
    if name not in options:
        raise pickers.not_found(name)
    if name in stored:
        return name
    pickers.confirm(present[name])
    return present[name]


def choose() -> Measured:
    cards = _measured_cards()
    picked = pick([n for n in CORPORA if any(n in card.test_matrices for card in cards.values())])
    if isinstance(picked, str):
        return _from_cards(picked, cards)
    live = _live(picked)
    return Measured(picked.name, picked.labels, live.matrices() if live else {}, live)

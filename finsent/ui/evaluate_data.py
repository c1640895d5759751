"""Chooses what Evaluate measures: a dataset's test rows, or the matrices stored in the cards."""

from functools import lru_cache

import numpy as np
import streamlit as st

from finsent.arrays import Ints
from finsent.corpora.catalogue import CORPORA
from finsent.evaluation import report
from finsent.inference.background import Scoring
from finsent.inference.prediction import probabilities_of
from finsent.models import versions
from finsent.store.datasets import SAMPLE, Dataset
from finsent.ui import pickers, waiting
from finsent.ui.evaluate_views import Live

_AGAINST = {"Original labels": "original", "Corrected labels": "corrected"}
_CAUTION = {
    "original": "Scored against the labels as imported, so corrections change nothing here.",
    "corrected": "Scored against corrected labels. Corrections made while looking at a model's "
    "errors flatter that model.",
}


@lru_cache(maxsize=8)
def _scoring(texts: tuple[str, ...], chosen: tuple[str, ...]) -> Scoring:
    return Scoring(texts, chosen)


def _live(dataset: Dataset) -> Live | None:
    rows, active = report.held_out(dataset), versions.active()
    has_original = bool(rows["original_label"].notna().any())
    choice = st.radio("Score against", _AGAINST, 0 if has_original else 1, horizontal=True)
    against = _AGAINST[choice]
    notes = [_CAUTION[against], *[pickers.SAMPLE_NOTE] * (dataset.name == SAMPLE)]
    notes += [f"A fixed draw of {len(rows):,} test rows."] * (len(rows) == report.MOST_ROWS)
    st.caption(" ".join(notes))
    scoring = _scoring(tuple(rows["text"].tolist()), tuple(active.values()))
    scoring.wait_for_first(0.8)
    with st.container():
        waiting.for_scoring(scoring)
    rows["truth"] = rows[report.AGAINST[against]]
    known, ready = rows["truth"].notna().to_numpy(), scoring.ready
    if not known.any():
        st.info(f"No test row has {against} labels.")
        return None
    results = scoring.results()[known]
    found = {n: probabilities_of(results, v) for n, v in active.items() if v in ready}
    return Live(dataset, rows[known], found)


def choose() -> tuple[str, dict[str, Ints], Live | None]:
    """The dataset's name, each model's matrix, and the rows if the workspace has them."""
    present = report.evaluable()
    cards = {}
    for name, version in versions.active().items():
        card = versions.card(version)
        # An update is not measured on test rows, so the bundled version stands in, by name.
        cards[name] = versions.card(versions.bundled_version(name)) if card.parent else card
    stored = [
        n for n in CORPORA if n not in present and any(n in c.test_matrices for c in cards.values())
    ]
    names = {n: n for n in present} | {n: f"{n} (stored figures)" for n in stored}
    wanted = st.session_state.get("dataset")
    start = list(names).index(wanted) if wanted in names else 0
    name = st.selectbox("Dataset", list(names), start, format_func=names.__getitem__, width=420)
    if name in present:
        live = _live(present[name])
        return name, live.matrices() if live else {}, live
    with st.container(horizontal=True, vertical_alignment="center"):
        measured = ", ".join(c.version for c in cards.values() if name in c.test_matrices)
        st.caption(f"From the cards of {measured}, against original labels.")
        pickers.add_corpus(name, f"Add {name} to see its rows")
    found: dict[str, Ints] = {
        n: np.array(c.test_matrices[name]) for n, c in cards.items() if name in c.test_matrices
    }
    return name, found, None

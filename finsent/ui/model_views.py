"""Views of the models themselves, whatever the dataset."""

from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import metrics, phrasing
from finsent.inference.background import Scoring
from finsent.models import score_aspect, versions
from finsent.models.card import Card, Comparison
from finsent.ui import charts, frame, tables, waiting


@lru_cache(maxsize=2)
def _phrasing_run(chosen: tuple[str, ...]) -> Scoring:
    return Scoring(phrasing.texts(), chosen)


def phrasing_checks() -> None:
    active = versions.active()
    scoring = _phrasing_run(tuple(active.values()))
    scoring.wait(0.5)
    waiting.for_scoring(scoring)
    ready, answers = list(scoring.ready), scoring.results().set_index("text")
    results = {
        name: phrasing.judge(answers[f"{version}_label"].to_dict())
        for name, version in active.items()
        if version in ready
    }
    if not results:
        return
    st.caption("Model-written, model-labelled minimal pairs that no model is trained on.")
    rates = pd.DataFrame(
        {n: r.groupby("kind", sort=False)["passed"].mean() for n, r in results.items()}
    )
    rates.loc["All checks"] = [found["passed"].mean() for found in results.values()]
    st.dataframe(rates.map("{:.0%}".format))
    failed = results[st.selectbox("Failures of", list(results))]
    tables.show(failed.loc[~failed["passed"], ["kind", "text", "expected", "answer"]])


def curves() -> None:
    for name, version in versions.active().items():
        if epochs := versions.card(version).curves:
            st.markdown(f"**{name}**")
            charts.show_curves(epochs, version)
    st.caption("Logistic regression is solved in one go, so it has no curve.")


def score_and_aspect() -> None:
    card = score_aspect.card()
    st.caption("Five-fold on FiQA's 1,111 texts: no part of the model saw the fold that it scored.")
    left, right = st.columns([2, 3])
    with left:
        st.markdown(f"**Score**: mean squared error {metrics.Estimate(*card.errors['all'])}")
        charts.show(charts.against_truth(np.array(card.score_counts)), 460)
    with right:
        kind = frame.views(list(card.aspect_matrices), "aspect_kind")
        matrix = np.array(card.aspect_matrices[kind])
        st.markdown(f"**Aspect**: accuracy {metrics.accuracy(matrix)}")
        seen = np.flatnonzero(matrix.sum(axis=0) + matrix.sum(axis=1))
        names = [card.aspects[at] for at in seen]
        charts.show(charts.confusion(matrix[np.ix_(seen, seen)], names, shares=False), 640)


def before_and_after(found: Comparison, key: str) -> None:
    st.markdown(f"Against `{found.previous}`:")
    st.markdown("\n".join(f"- {line}" for line in found.lines()))
    if found.objection:
        st.warning(frame.plain(f"Clearly worse: {found.objection}."))
    if found.flipped and st.toggle(f"Show {len(found.flipped)} flipped predictions", key=key):
        tables.show(pd.DataFrame([flip.model_dump() for flip in found.flipped]))


def card_details(card: Card) -> None:
    settings = ", ".join(f"{name} {value}" for name, value in card.options.items())
    facts = [f"{card.parameters:,} parameters. Trained in {card.seconds:,.0f} s on {card.device}."]
    facts += [f"Continues {card.parent}."] * bool(card.parent)
    st.text(" ".join([*facts, f"Settings: {settings}.", *card.notes]))
    if card.non_commercial:
        st.caption("It learnt from data licensed for non-commercial use only.")
    sources = [(source.name, f"{source.rows:,}", source.licence) for source in card.sources]
    st.dataframe(pd.DataFrame(sources, columns=["learnt from", "rows", "licence"]), hide_index=True)
    if card.curves:
        charts.show_curves(card.curves, f"card_{card.version}")

"""Views of the models themselves, whatever the dataset."""

from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import metrics, phrasing
from finsent.inference.background import Scoring
from finsent.models import score_aspect, versions
from finsent.models.card import Card
from finsent.tasks.sentiment import LABELS
from finsent.ui import charts, frame, html_charts, model_choice, tables, waiting

_MIDDLING = 0.8  # Shading turns from orange to green here.
_CURVES_ABREAST = 3


@lru_cache(maxsize=2)
def _phrasing_run(chosen: tuple[str, ...]) -> Scoring:
    return Scoring(phrasing.texts(), chosen)


def phrasing_checks() -> None:
    active = versions.active_for(LABELS)
    scoring = _phrasing_run(tuple(active.values()))
    scoring.wait(0.5)
    waiting.for_scoring(scoring)
    ready, answers = list(scoring.ready), scoring.results().set_index("text")
    results = {
        name: phrasing.graded(answers[f"{version}_label"].to_dict())
        for name, version in active.items()
        if version in ready
    }
    if not results:
        return
    rates = pd.DataFrame(
        {n: r.groupby("kind", sort=False)["passed"].mean() for n, r in results.items()}
    )
    rates.loc["All checks"] = [checks["passed"].mean() for checks in results.values()]
    left, right = st.columns(2, gap="medium")
    left.caption(
        "The share passed, of model-written, model-labelled pairs that no model trains on."
    )
    left.html(html_charts.grid(rates, lambda rate, _: html_charts.rate_cell(rate, _MIDDLING)))
    with right:
        failed = results[model_choice.box("Failures of", list(results), 200)]
        columns = ["text", "answer", "expected", "kind"]
        tables.show(failed.loc[~failed["passed"], columns], text_width=360, height=500)


def curves() -> None:
    models = model_choice.every()
    trained = {name: epochs for name, v in models.items() if (epochs := versions.card(v).curves)}
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = model_choice.one_group("Models", [list(trained)], _CURVES_ABREAST)
        st.caption("Logistic regression is solved in one go, so it has no curve.")
    for place, name in zip(st.columns(_CURVES_ABREAST), shown, strict=False):
        with place:
            st.html(html_charts.title(name))
            for measure in ("loss", "accuracy"):
                charts.show(charts.curves(trained[name], measure), 230, key=f"{name}/{measure}")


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
        charts.show(charts.confusion(matrix[np.ix_(seen, seen)], names, shares=False), 480)


def card_details(card: Card) -> None:
    settings = ", ".join(f"{name} {value}" for name, value in card.options.items())
    facts = [f"{card.parameters:,} parameters. Trained in {card.seconds:,.0f} s on {card.device}."]
    if card.parent:
        facts.append(f"Continues {card.parent}.")
    st.text(" ".join([*facts, f"Settings: {settings}.", *card.notes]))
    if card.non_commercial:
        st.caption("It learnt from data licensed for non-commercial use only.")
    sources = [(each.name, f"{each.rows:,}", each.credit, each.licence) for each in card.sources]
    headings = ["learnt from", "texts", "credit", "licence"]
    st.dataframe(pd.DataFrame(sources, columns=headings), hide_index=True)
    if card.curves:
        charts.show_curves(card.curves, f"card_{card.version}")

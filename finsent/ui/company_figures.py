"""Evaluate's Companies view: finding companies, and judging given ones, measured apart."""

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import companies as measuring
from finsent.evaluation import metrics, report
from finsent.models import companies
from finsent.models.base import Model
from finsent.models.card import CompanyFigures
from finsent.store.datasets import Dataset
from finsent.ui import charts, evaluate_data, memory


def _accuracy(counts: list[list[int]]) -> str:
    matrix = np.array(counts)
    return f"{metrics.accuracy(matrix)}, of {matrix.sum():,}" if matrix.sum() else ""


def _table(figures: dict[str, CompanyFigures]) -> None:
    rows = [
        {
            "dataset": name,
            "judging: accuracy": _accuracy(each.judged),
            "judging, where a text's companies differ": _accuracy(each.conflicting),
            "finding: F1": str(metrics.Estimate(*each.finding.f1)) if each.finding else "",
        }
        for name, each in figures.items()
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True)


def _measure(model: Model, dataset: Dataset, rows: pd.DataFrame) -> tuple[CompanyFigures, str]:
    complete = measuring.names_every_company(dataset)
    figures = measuring.evaluate(model, rows, complete=complete)
    named = {str(text): set(names) for text, names in rows.groupby("text")["company"]}
    finding = figures.finding or measuring.finding(model, named)
    note = f"It finds {finding.right:,} of the {finding.labelled:,} labelled companies by itself."
    if not complete:
        note += " Its other finds may be right too, so there is no F1."
    return figures, note


def _live(model: Model, dataset: Dataset) -> None:
    is_measured = dataset.is_sentiment and not dataset.train_only
    rows = report.held_out(dataset).dropna(subset="company") if is_measured else pd.DataFrame()
    if not rows.empty:
        rows = rows.assign(label=evaluate_data.against(dataset, rows)).dropna(subset="label")
    if rows.empty:
        st.info("This dataset has no test item with a sentiment label for a company.")
        return
    identity = model.card.version, rows["id"].tolist(), rows["label"].tolist()
    with st.spinner("Judging the companies"):
        figures, note = memory.remembered(
            "company_figures", identity, lambda: _measure(model, dataset, rows)
        )
    _table({dataset.name: figures})
    st.caption(note)
    matrices = {"All companies": figures.judged, "Where they differ": figures.conflicting}
    for place, (title, counts) in zip(st.columns(3), matrices.items(), strict=False):
        figure = charts.confusion(np.array(counts), model.labels, shares=False)
        with place:
            charts.show(figure.update_layout(title=title), 300, key=title)


def show() -> None:
    model = companies.model()
    st.caption(
        "Finding counts a company only if it is spelt exactly as labelled. Judging is given the "
        "company, so that a missed one costs it nothing. Intervals are 95%."
    )
    picked = evaluate_data.pick([])
    if isinstance(picked, Dataset):
        _live(model, picked)
    if model.card.company_figures:
        st.markdown(f"From the card of `{model.card.version}`, on test rows:")
        _table(model.card.company_figures)

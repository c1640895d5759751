"""Compare's views of many scored texts."""

import pandas as pd
import streamlit as st

from finsent.analysis import aggregates, documents
from finsent.tasks import sentiment
from finsent.ui import (
    charts,
    compare_tickers,
    document_views,
    frame,
    picked_text,
    tables,
    two_documents,
)
from finsent.ui.compare_results import Results
from finsent.ui.palette import SIGNED

_TONE = "Tone is the probability of positive less that of negative."
_NO_VERDICT = "Not English, or with nothing to read. They count in no other figure."
_MOST_EXTREMES = 10


def summary(every: pd.DataFrame, unit: str) -> None:
    rows = documents.spoken(every)
    left_out = "The operator's sentences are left out." if len(rows) < len(every) else None
    counts, tone = rows["verdict"].value_counts(), rows["tone"].mean()
    with st.container(horizontal=True):
        st.metric(unit, f"{len(rows):,}", help=left_out)
        for label, shown in SIGNED.items():
            st.metric(shown, f"{counts.get(label, 0):,}")
        if unjudged := rows["verdict"].isna().sum():
            st.metric("No verdict", f"{unjudged:,}", help=_NO_VERDICT)
        st.metric("Mean tone", "none" if pd.isna(tone) else f"{tone:+z.2f}", help=_TONE)
        st.metric("Models disagree on", f"{rows['disagree'].sum():,}")


def _brief(rows: pd.DataFrame) -> None:
    columns = ["text", "verdict", "tone", "score", "date"]
    if rows["corrected_by"].notna().any():
        columns.insert(2, "corrected_by")
    tables.show(rows.filter(columns))


def _companies_spelt(companies: pd.DataFrame, texts: pd.Index) -> pd.Series:
    """Such as "Acme ▲, Beta ▼", by text."""
    named = companies[companies.index.isin(texts) & companies["company"].notna()]
    signs = named["company_verdict"].map({label: shown[0] for label, shown in SIGNED.items()})
    return (named["company"] + " " + signs.astype(str)).groupby(level=0).agg(", ".join)


def table(results: Results) -> None:
    rows, models = results.rows, results.models
    if st.toggle("Only where the models disagree"):
        rows = rows[rows["disagree"]]
    if rows.empty:
        st.info("The models agree on every text.")
        return
    rows = rows.sort_values("disagree", ascending=False, kind="stable")
    rows = rows.assign(**{name: rows[f"{name}_label"] for name in models})
    rows["certainty"] = ("corrected by " + rows["corrected_by"]).fillna(rows["certainty"])
    if results.companies is not None:
        rows["companies"] = _companies_spelt(results.companies, rows.index[: tables.MOST_SHOWN])
    wanted = "text", "verdict", "certainty", "companies", *models, "score", "aspect"
    columns = [column for column in wanted if column in rows]
    st.caption("Disagreements come first. Click a row to see why, or to correct it.")
    picked_text.show(
        results, tables.pick_one(rows, columns, tables.picks(f"texts/{results.source.key}"))
    )


def over_time(results: Results) -> None:
    periods = aggregates.summed(results.rows, aggregates.periods(results.rows["date"]))
    charts.show(charts.over_time(periods), 260)
    charts.show(charts.stacked(periods, sentiment.LABELS, categories=False), 260)


def extremes(results: Results) -> None:
    rows = documents.spoken(results.rows)
    measure = "score" if "score" in rows else "tone"
    for label in (sentiment.POSITIVE, sentiment.NEGATIVE):
        st.markdown(f"**Most {label}**")
        alike = rows[rows["verdict"] == label]
        strength = alike[measure] * sentiment.POLARITY[label]
        _brief(alike.loc[strength.nlargest(_MOST_EXTREMES).index])


def by_aspect(results: Results) -> None:
    rows = documents.spoken(results.rows)
    aspects = aggregates.summed(rows, rows["aspect"]).sort_values("texts", ascending=False)
    charts.show(charts.stacked(aspects, sentiment.LABELS))
    _brief(rows[rows["aspect"] == st.selectbox("Aspect", aspects.index, key="aspect")])


def agreement(results: Results) -> None:
    models = results.models
    shares = aggregates.agreement(results.rows, models).to_numpy()
    st.caption("The share of texts on which two models give the same label.")
    cells = [[f"{share:.0%}" for share in row] for row in shares]
    with st.columns(2)[0]:
        charts.show(charts.matrix(shares, cells, models, ("", "")))


def many(results: Results) -> None:
    """Only the views that this input can fill are offered."""
    rows, models = results.rows, results.models
    judged = documents.judged(rows)
    is_document = bool(results.source.reader.document) and not judged.empty
    offered = {
        "Document": (document_views.document, is_document),
        "Speakers" if "speaker" in rows else "Sections": (
            document_views.parts,
            is_document and not judged.filter(["section", "speaker"]).empty,
        ),
        "Against another": (two_documents.show, is_document),
        "Texts": (table, True),
        "Over time": (over_time, "date" in rows and judged["date"].notna().any()),
        "By ticker": (compare_tickers.show, compare_tickers.can_show(results)),
        "Extremes": (extremes, len(judged)),
        "By aspect": (by_aspect, "aspect" in rows and rows["aspect"].notna().any()),
        "Agreement": (agreement, len(models) > 1 and len(judged)),
    }
    views = {name: view for name, (view, can_fill) in offered.items() if can_fill}
    summary(rows, "Sentences" if is_document else "Texts")
    views[frame.views(list(views), f"compare_view_{is_document}")](results)

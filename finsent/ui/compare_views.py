"""Compare's views of many scored texts."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from finsent.analysis import aggregates
from finsent.files import writer
from finsent.tasks.sentiment import LABELS
from finsent.ui import charts, corrections, frame, tables, verdicts
from finsent.ui.palette import SIGNED

_TONE = "Tone is the probability of positive less that of negative."
_MOST_TICKERS = 30


def one(row: pd.DataFrame, models: Sequence[str]) -> None:
    verdicts.show(row, models)
    corrections.for_text(row["text"].item(), row["verdict"].item())


def summary(rows: pd.DataFrame) -> None:
    counts = rows["verdict"].value_counts()
    with st.container(horizontal=True):
        st.metric("Texts", f"{len(rows):,}")
        for label in LABELS:
            st.metric(SIGNED[label], f"{counts.get(label, 0):,}")
        st.metric("Mean tone", f"{rows['tone'].mean():+.2f}", help=_TONE)
        st.metric("Models disagree on", f"{rows['disagree'].sum():,}")


def _brief(rows: pd.DataFrame) -> None:
    tables.show(rows[[c for c in ("text", "verdict", "tone", "score", "date") if c in rows]])


def table(rows: pd.DataFrame, models: Sequence[str]) -> None:
    if st.toggle("Only where the models disagree"):
        rows = rows[rows["disagree"]]
    if rows.empty:
        st.info("The models agree on every text.")
        return
    rows = rows.sort_values("disagree", ascending=False, kind="stable")
    rows = rows.assign(**{name: rows[f"{name}_label"] for name in models})
    columns = ["text", "verdict", "certainty", *models, "score", "aspect"]
    st.caption("Disagreements come first. Pick a row to see why, or to correct it.")
    picked = tables.pick(rows, [c for c in columns if c in rows], "texts", "single-row")
    one(picked if len(picked) else rows.head(1), models)


def article(rows: pd.DataFrame, models: Sequence[str]) -> None:
    shown = rows.head(tables.MOST_SHOWN)
    st.html(verdicts.shaded(shown["text"].tolist(), shown["tone"].to_numpy(), 1))
    st.caption(f"Solid blue sentences are positive, and dotted orange ones negative. {_TONE}")


def over_time(rows: pd.DataFrame, models: Sequence[str]) -> None:
    periods = aggregates.summed(rows, aggregates.periods(rows["date"]))
    charts.show(charts.over_time(periods), 260)
    charts.show(charts.stacked(periods, categories=False), 260)


def by_ticker(rows: pd.DataFrame, models: Sequence[str]) -> None:
    tickers = aggregates.tickers(rows)
    ranking = aggregates.summed(rows, tickers)
    ranking = ranking.nlargest(_MOST_TICKERS, "texts").sort_values("tone", ascending=False)
    left, right = st.columns([1, 2])
    with left:
        st.caption(f"Mean tone of the {len(ranking)} most mentioned. Click a bar for its texts.")
        notes = [f"{count:,} text{'s' * (count != 1)}" for count in ranking["texts"]]
        figure = charts.signed_bars(list(ranking.index), ranking["tone"].to_numpy(), notes=notes)
        point = charts.clicked(figure, "tickers", 60 + 24 * len(ranking))
    with right:
        names = [*ranking.index, *sorted(set(tickers) - set(ranking.index))]
        chosen = st.selectbox("Ticker", names, point["y"] if point else 0)
        _brief(rows.loc[tickers.index[tickers == chosen]].sort_values("tone"))


def extremes(rows: pd.DataFrame, models: Sequence[str]) -> None:
    measure = "score" if "score" in rows else "tone"
    for label in (LABELS[2], LABELS[0]):
        st.markdown(f"**Most {label}**")
        alike = rows[rows["verdict"] == label]
        _brief(alike.loc[alike[measure].abs().nlargest(10).index])


def by_aspect(rows: pd.DataFrame, models: Sequence[str]) -> None:
    aspects = aggregates.summed(rows, rows["aspect"]).sort_values("texts", ascending=False)
    charts.show(charts.stacked(aspects))
    _brief(rows[rows["aspect"] == st.selectbox("Aspect", aspects.index)])


def agreement(rows: pd.DataFrame, models: Sequence[str]) -> None:
    shares = aggregates.agreement(rows, models).to_numpy()
    st.caption("The share of texts on which two models give the same label.")
    cells = [[f"{share:.0%}" for share in row] for row in shares]
    with st.columns(2)[0]:
        charts.show(charts.matrix(shares, cells, models, ("", "")))


def many(rows: pd.DataFrame, models: Sequence[str], *, is_article: bool) -> None:
    """Only the views that this input can fill are offered."""
    has_tickers = "ticker" in rows and rows["ticker"].notna().any()
    offered = {
        "Article": is_article and article,
        "Texts": table,
        "Over time": "date" in rows and rows["date"].notna().any() and over_time,
        "By ticker": (has_tickers or aggregates.has_cashtags(rows)) and by_ticker,
        "Extremes": extremes,
        "By aspect": "aspect" in rows and by_aspect,
        "Agreement": len(models) > 1 and agreement,
    }
    views = {name: view for name, view in offered.items() if callable(view)}
    summary(rows)
    views[frame.views(list(views), f"compare_view_{is_article}")](rows, models)


def downloads(results: Callable[[], pd.DataFrame]) -> None:
    for name, suffix in (("CSV", ".csv"), ("Excel", ".xlsx")):
        st.download_button(
            f"Download {name}",
            lambda suffix=suffix: writer.to_bytes([results()], suffix),  # type: ignore[misc]
            f"finsent{suffix}",
            icon=":material/download:",
            on_click="ignore",
        )

"""One company: its tone over time, by aspect and beside its price, and the headlines behind it."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from finsent.analysis import aggregates, brief, mentions, tone
from finsent.analysis.coverage import Coverage, with_texts
from finsent.store import corrections as stored_corrections
from finsent.store import prices, watchlist
from finsent.text import figures
from finsent.ui import (
    charts,
    company_chart,
    company_data,
    company_verdicts,
    corrections,
    frame,
    memory,
    price_view,
    tables,
)

_SPANS = {"Month": tone.MONTH_DAYS, "Year": 365, "All": None}
_MOST_OFFERED = 3000
_MOST_LISTED = 1000
_HEIGHT = 250
_EVERY_ASPECT = ""
_PERIOD_NAMES = {
    "D": "{:%Y-%m-%d}",
    "W": "the week from {:%Y-%m-%d}",
    "M": "{:%B %Y}",
    "Y": "{:%Y}",
}


@dataclass
class _Focus:
    """What the user has narrowed one company's stories to."""

    aspect: str = _EVERY_ASPECT
    moment: pd.Timestamp | None = None
    times_widened: int = 0

    def widen(self) -> None:
        self.moment = None
        self.times_widened += 1


def _company_box(coverage: Coverage) -> str | None:
    chosen = st.session_state.get("company")
    known = [*watchlist.tickers(), *coverage.companies()[:_MOST_OFFERED]]
    offered = list(dict.fromkeys([*known, chosen] if chosen else known))
    if not offered:
        return None
    names = coverage.names(list(filter(mentions.is_linked, offered)))
    shown = {each: f"{each} · {name}" for each, name in names.items() if name}
    chosen = st.session_state["company_box"] = chosen or offered[0]
    st.session_state["company"] = st.query_params["company"] = chosen
    st.selectbox(
        "Company",
        offered,
        format_func=lambda each: shown.get(each, each),
        key="company_box",
        on_change=lambda: company_data.open_company(st.session_state["company_box"]),
        label_visibility="collapsed",
        width=300,
    )
    return str(chosen)


def _days(day: int | None) -> tuple[int, int] | None:
    if day is None:
        return None
    span = st.segmented_control(
        "Span",
        list(_SPANS),
        default="Year",
        required=True,
        key="span",
        label_visibility="collapsed",
        persist_state="session",
    )
    length = _SPANS[span or "All"]
    return day - length + 1 if length else mentions.FIRST_DAY, day


def _of_an_aspect(told: pd.DataFrame, focus: _Focus, key: str) -> pd.DataFrame:
    sums = tone.summed(told, ["aspect"]).sort_values("stories", ascending=False)
    every = [(_EVERY_ASPECT, len(told), told["tone"].mean())]
    every += zip(sums.index, sums["stories"], sums["tone"], strict=True)
    shown = {
        aspect: f"{frame.plain(aspect) or 'Every aspect'} **{figures.signed(mean)}** ({count:,})"
        for aspect, count, mean in every
    }
    focus.aspect = focus.aspect if focus.aspect in shown else _EVERY_ASPECT
    box = f"{key}/aspects/{hash(tuple(shown.values()))}"

    def choose() -> None:
        focus.aspect = st.session_state[box]
        focus.widen()

    st.pills(
        "Aspect",
        list(shown),
        default=focus.aspect,
        required=True,
        format_func=shown.__getitem__,
        key=box,
        on_change=choose,
        label_visibility="collapsed",
        wrap=False,
    )
    return told[told["aspect"] == focus.aspect] if focus.aspect else told


def _chart(told: pd.DataFrame, company: str, focus: _Focus, key: str) -> pd.DataFrame:
    """Returns the stories of the period that was clicked, or else all."""
    unit = aggregates.period_unit(told["date"], finest="D")
    told = told.assign(period=told["date"].dt.to_period(unit))

    def choose(_height: float, moment: str) -> None:
        focus.moment = pd.Timestamp(moment)

    figure = company_chart.figure(tone.summed(told, ["period"]), prices.of(company))
    charts.clickable(figure, f"{key}/chart/{focus.times_widened}", _HEIGHT, choose)
    if focus.moment is None:
        return told
    within = told[told["period"] == focus.moment.to_period(unit)]
    return told if within.empty else within


def _say_which(listed: pd.DataFrame, told: pd.DataFrame, focus: _Focus) -> None:
    if focus.moment is None or len(listed) == len(told):
        st.caption("Click a point for its headlines, and a headline to see why.", width="stretch")
        return
    period = listed["period"].iloc[0]
    name = _PERIOD_NAMES[period.freqstr[0]].format(period.start_time)
    st.caption(f"Stories of {name}: {len(listed):,}.", width="content")
    st.button("Show all", type="tertiary", on_click=focus.widen)


def _headlines(told: pd.DataFrame, key: str) -> pd.DataFrame:
    """Returns the row that is picked."""
    latest = told.sort_values(["day", "item_id"], ascending=False).head(_MOST_LISTED)
    rows = with_texts(latest).rename(columns={"item_id": "id", "label": "verdict"})
    rows["told"] = rows["tellings"]
    columns = ["date", "verdict", "text", "tone", "aspect", "told", "corrected_by"]
    columns = [column for column in columns if rows[column].notna().any()]
    picked = tables.pick_one(rows, columns, tables.picks(f"{key}/headlines"), height=_HEIGHT)
    if len(told) > _MOST_LISTED:
        st.caption(f"The latest {_MOST_LISTED:,} of {len(told):,} stories.")
    return picked


def _explain(story: pd.Series) -> None:
    text = story["text"]
    labelled = stored_corrections.of_texts([text])
    if pd.isna(story["name"]):
        st.caption("This row is only tagged with the company, so the whole text's verdict counts.")
        corrections.for_text(text, None if len(labelled) else story["verdict"], labelled)
    company_verdicts.show(text, labelled)


def show(coverage: Coverage, day: int | None) -> None:
    left, right = st.columns(2, vertical_alignment="center")
    with left.container(horizontal=True):
        if (company := _company_box(coverage)) is None:
            company_data.say_there_are_none(coverage)
            return
        days = _days(day)
        if days and mentions.is_linked(company):
            price_view.button(company)
    told, key = coverage.stories([company], days), f"company/{coverage.dataset.id}/{company}"
    if told.empty:
        fix = "" if coverage.tagged else " Rows that are only tagged with it are not counted."
        st.info(frame.plain(f"There is no story about {company} in this span.{fix}"))
        return
    focus = memory.on_this_page(key, _Focus)
    told = listed = _of_an_aspect(told, focus, key)
    if days:
        chart, table = st.columns(2)
        with chart:
            listed = _chart(told, company, focus, key)
        with right.container(horizontal=True, vertical_alignment="center"):
            _say_which(listed, told, focus)
    else:
        right.caption(brief.NEEDS_DATES)
        table = st.container()
    with table:
        picked = _headlines(listed, key)
    if len(picked):
        _explain(picked.iloc[0])

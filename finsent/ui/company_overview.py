"""The Companies page's overview, and its files."""

from functools import partial
from html import escape

import streamlit as st

from finsent.analysis import brief, company_scoring, overview
from finsent.analysis.coverage import Coverage
from finsent.errors import FinSentError
from finsent.store import datasets
from finsent.ui import company_data, downloads, pickers

_STYLE = f"""{brief.STYLE}
.fs-overview tbody tr {{ cursor: pointer; }}
.fs-overview tbody tr:hover {{ background: #8881; }}
.fs-overview p, .fs-overview .who > * {{ max-width: 100%; overflow: hidden; white-space: nowrap;
  text-overflow: ellipsis; }}
.fs-overview button {{ display: block; padding: 0; border: 0; background: none; font: inherit;
  font-weight: 700; color: var(--st-primary-color); }}
.fs-note.fs-small-print {{ margin: 0; font-size: 0.75rem; line-height: 1.3; }}
.fs-scrolls {{ overflow-x: auto; }}
.fs-scrolls table {{ min-width: 56rem; }}
"""
_SCRIPT = """export default function ({ parentElement, data, setTriggerValue }) {
  const place = parentElement.querySelector(".fs-scrolls");
  place.innerHTML = data;
  place.onclick = (click) => {
    const row = click.target.closest("[data-company]");
    if (row && getSelection().isCollapsed) setTriggerValue("open", row.dataset.company);
  };
}"""


def _table(html: str) -> None:
    """A component, since `st.html` takes no clicks and drops the trend lines."""

    def note_the_click() -> None:
        if company := st.session_state["overview"]["open"]:
            company_data.open_company(str(company))

    component = st.components.v2.component(
        "finsent_overview",
        html='<div class="fs-scrolls"></div>',
        css=_STYLE,
        js=_SCRIPT,
        isolate_styles=False,
    )
    component(key="overview", data=html, on_open_change=note_the_click)


def _file(shown: Coverage, day: int | None, suffix: str) -> bytes:
    # Read again: the button may be pressed long after it was drawn.
    dataset = datasets.by_id(shown.dataset.id)
    standing = company_scoring.standing(dataset)
    if standing.missing or not standing.shown:
        raise FinSentError("Some rows have not been read yet. Try again when they have.")
    company_scoring.relink(dataset)
    coverage = Coverage.of(dataset, standing.shown, tagged=shown.tagged)
    return brief.FORMATS[suffix](overview.of(coverage, day))


def show(coverage: Coverage, day: int | None) -> None:
    figures = overview.of(coverage, day)
    if figures.rows.empty:
        company_data.say_there_are_none(coverage)
        return
    if day is None:
        st.markdown(f"These texts have no dates, so this is a ranking. {brief.NEEDS_DATES}")
    _table(brief.table(figures))
    stem = "companies" if figures.date is None else f"companies-{figures.date:%Y-%m-%d}"
    notes = brief.notes(figures)
    if coverage.dataset.name == datasets.SAMPLE:
        notes.append(pickers.SAMPLE_NOTE)
    buttons, small_print = st.columns([2, 5])
    small_print.html(f'<p class="fs-note fs-small-print">{escape(" ".join(notes))}</p>')
    with buttons.container(horizontal=True):
        for label, suffix in (("Download the brief", ".html"), ("Download Excel", ".xlsx")):
            downloads.button(label, partial(_file, coverage, day, suffix), stem + suffix)

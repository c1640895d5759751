"""What the Companies page's views share: the stored results, their freshness, and the choices."""

from collections.abc import Hashable
from datetime import date

import pandas as pd
import streamlit as st

from finsent.analysis import company_scoring, mentions
from finsent.analysis.company_scoring import Standing
from finsent.analysis.coverage import Catalogue, Coverage, peoples_mentions
from finsent.jobs import companies as company_jobs
from finsent.jobs import control
from finsent.models import versions
from finsent.store import corrections, datasets, jobs
from finsent.store.datasets import Dataset
from finsent.store.schema import Job
from finsent.ui import frame, memory

VIEW, ONE_COMPANY = "companies_view", "One company"
_TAGGED_HELP = (
    "A company counts where a text names it, with its own verdict. This adds the rows that only "
    "have its ticker, with the verdict of the whole text."
)
_WATCH_SECONDS = 1
_FIRST_DATE, _LAST_DATE = date(1900, 1, 1), date(2200, 12, 31)  # As far as dates are read.


def tagged_switch(key: str) -> bool:
    label = "Count rows that are only tagged"
    return st.toggle(label, key=key, help=_TAGGED_HELP, persist_state="session")


def open_company(company: str) -> None:
    st.session_state.update({VIEW: ONE_COMPANY, "company": company})
    st.query_params["company"] = company


def follow_the_address() -> None:
    """A link or a reload that names a company opens it."""
    linked = st.query_params.get("company", "").replace("\0", "")
    if linked and linked != st.session_state.get("company"):
        open_company(linked)


def _state(dataset: Dataset) -> Hashable:
    """Changes with an import, its undoing, or the activation of a version."""
    return dataset.revision, tuple(versions.active().values())


def _watch(dataset: Dataset, job: Job | None) -> None:
    """Draws the page again when its results are out of date, or when the job has ended."""
    drawn_with = _state(dataset)

    @st.fragment(run_every=_WATCH_SECONDS)
    def watch() -> None:
        with frame.plain_errors():
            if _state(datasets.by_id(dataset.id)) != drawn_with:
                st.rerun()
            if job and job.state in jobs.OPEN:
                if not control.is_running(jobs.COMPANIES, dataset):
                    st.rerun()
                st.progress(jobs.get(job.id).fraction, "Reading the new rows. You can leave.")

    watch()


def _say_what_is_missing(standing: Standing) -> None:
    said = []
    if standing.shown and standing.is_superseded:
        said.append(
            f"These are the results of {standing.shown.version}, "
            f"until {standing.version} has read every row."
        )
    if standing.shown and standing.missing:
        said.append(f"The last {standing.missing:,} rows are not in these figures yet.")
    if said:
        st.warning(frame.plain(" ".join(said)))


def coverage(dataset: Dataset, *, tagged: bool) -> Coverage | None:
    """None until the first rows have been scored."""
    with st.spinner("Reading the new rows"):
        job = company_jobs.keep_up(dataset)
    standing = company_scoring.standing(dataset)
    _watch(dataset, job)
    if job and job.state in (jobs.FAILED, jobs.CANCELLED):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(frame.plain(f"Reading the new rows stopped. {job.message or ''}"))
            if st.button("Carry on"):
                company_jobs.keep_up(dataset, again=True)
                st.rerun()
    _say_what_is_missing(standing)
    if (run := standing.shown) is None:
        return None
    stored = run, dataset.revision
    catalogue = memory.remembered("catalogue", stored, lambda: Catalogue.of(run))
    peoples = memory.remembered(
        "peoples_mentions", (stored, corrections.stamp()), lambda: peoples_mentions(dataset, run)
    )
    return Coverage(dataset, run, catalogue, peoples, tagged)


def day_box(shown: Coverage) -> int | None:
    """It moves on to the last day whenever the dataset has a new one."""
    if (last_day := shown.catalogue.last_day) is None:
        return None
    chosen = st.date_input(
        "Look back from",
        mentions.date_of(last_day),
        _FIRST_DATE,
        _LAST_DATE,
        key=f"day/{shown.dataset.id}/{last_day}",
        format="YYYY-MM-DD",
        persist_state="session",
    )
    return mentions.day_of(pd.Timestamp(chosen)) if chosen else last_day


def say_there_are_none(shown: Coverage) -> None:
    is_tagged = not shown.tagged and len(shown.catalogue.companies)
    fix = "Count the rows that are only tagged" if is_tagged else "Choose another dataset"
    st.info(frame.plain(f"No text in {shown.dataset.name} names a company. {fix}."))

"""What Compare has worked out about its input so far, and the files that hold it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from finsent.analysis.corrected import with_peoples_company_labels, with_peoples_labels
from finsent.files import writer
from finsent.inference import prediction
from finsent.inference.background import Scoring
from finsent.store import corrections
from finsent.ui import downloads, memory
from finsent.ui.compare_input import Source
from finsent.ui.lineups import Lineup

# A few texts are scored within this, and so never show a progress bar.
_FIRST_WAIT_SECONDS = 0.6
_OVERALL = ["verdict", "certainty", "corrected_label", "corrected_by"]


class Results(NamedTuple):
    source: Source
    lineup: Lineup
    # Those of its models that have finished.
    models: list[str]
    # `text` and the models' own columns.
    scored: pd.DataFrame
    # The models' overall verdict, whatever people have said.
    overall: pd.DataFrame
    # Those, an `id`, the overall verdict with people's labels in it, and what the reader knows.
    rows: pd.DataFrame
    labelled: pd.DataFrame
    # One row for each company in each text, once the leading model has read them all.
    companies: pd.DataFrame | None

    @property
    def is_provisional(self) -> bool:
        return self.lineup.leader not in self.models


def scoring_of(source: Source, lineup: Lineup, models: Sequence[str] | None = None) -> Scoring:
    """With all of the lineup's models, unless `models` names some."""

    def start() -> Scoring:
        texts, tickers = source.read["text"].tolist(), list(source.read.get("ticker", ()))
        names = models or list(lineup.versions)
        return Scoring(texts, names, whole=True, tickers=tickers, dataset=lineup.dataset)

    scoring = memory.remembered(f"{source.slot}/scoring", (source.key, lineup.identity), start)
    if (earlier := st.session_state.get(f"{source.slot}/running", scoring)) is not scoring:
        earlier.cancelled = True
    st.session_state[f"{source.slot}/running"] = scoring
    scoring.wait(_FIRST_WAIT_SECONDS if scoring.fraction == 0 and not scoring.ready else 0)
    return scoring


def _peoples_labels(texts: Sequence[str], lineup: Lineup) -> pd.DataFrame:
    """People's labels are of sentiment, and say nothing about any other label set."""
    return corrections.of_texts(texts if lineup.is_sentiment else ())


def of(source: Source, scoring: Scoring, lineup: Lineup) -> Results:
    scored = scoring.results()
    models = [name for name in scoring.models if f"{name}_label" in scored]
    overall = memory.remembered(
        f"{source.slot}/overall",
        (scoring, models),
        lambda: prediction.overall(scored, models, lineup.labels, lineup.leader),
    )
    labelled = memory.remembered(
        f"{source.slot}/labelled",
        (source.key, lineup.is_sentiment, corrections.stamp()),
        lambda: _peoples_labels(scoring.texts, lineup),
    )
    rows = pd.concat([scored, overall, source.read.drop(columns="text")], axis=1)
    rows = with_peoples_labels(rows.assign(id=rows.index), labelled)
    companies = None
    if scoring.companies is not None:
        companies = with_peoples_company_labels(scoring.companies, rows["text"], labelled)
    return Results(source, lineup, models, scored, overall, rows, labelled, companies)


def _file(results: Results, suffix: str) -> bytes:
    source, lineup, texts = results.source, results.lineup, results.rows["text"]
    # Looked up again: the button may be pressed long after it was drawn.
    labelled = _peoples_labels(texts.tolist(), lineup)
    overall = with_peoples_labels(results.overall.assign(text=texts), labelled)[_OVERALL]
    if results.is_provisional:
        overall = overall.rename(columns={"verdict": "provisional_verdict"})
    whole = pd.concat([results.scored, overall], axis=1)
    table = prediction.beside(source.own, whole, source.reader.choices.text or "")
    return writer.to_bytes([table], suffix)


def _company_file(results: Results, by_the_model: pd.DataFrame) -> bytes:
    source, texts = results.source, results.rows["text"]
    rows = with_peoples_company_labels(by_the_model, texts, corrections.of_texts(texts.tolist()))
    whole = pd.concat(
        [texts[rows.index].reset_index(drop=True), rows.reset_index(drop=True)], axis=1
    )
    table = prediction.beside(source.own.iloc[rows.index], whole, source.reader.choices.text or "")
    return writer.to_bytes([table], ".csv")


def download_buttons(results: Results, scoring: Scoring) -> None:
    """Until the leading model has finished, the button, the file and its column all say so."""
    mark = "provisional " if results.is_provisional else ""
    for kind, suffix in (("CSV", ".csv"), ("Excel", ".xlsx")):
        name = "-".join(["finsent", *mark.split()]) + suffix
        downloads.button(f"Download {mark}{kind}", partial(_file, results, suffix), name, key=kind)
    if scoring.companies is not None:
        content = partial(_company_file, results, scoring.companies)
        downloads.button("Download by company", content, "finsent-companies.csv")

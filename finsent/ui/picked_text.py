"""The text that is picked on Compare: its verdicts, its companies, and their corrections."""

from html import escape

import pandas as pd
import streamlit as st

from finsent.ui import company_verdicts, corrections, verdicts, what_if_view
from finsent.ui.compare_results import Results


def _show(results: Results, row_id: int, layout: verdicts.Layout) -> None:
    row, lead = results.rows.loc[row_id], results.overall.loc[row_id]
    text, lineup = row["text"], results.lineup
    suggestion = lead["verdict"] if pd.notna(lead["verdict"]) else None
    what_if_view.offer(results.source.key, text)
    labelled = results.labelled[results.labelled["text"] == text]
    has_companies, is_narrow = lineup.dataset is None, layout == "rows"
    marked = company_verdicts.marked(text, labelled) if has_companies else escape(text)
    top, buttons = (st.container(), st.container()) if is_narrow else st.columns([3, 2])
    with top:
        verdicts.headline(row, lead, lineup.labels, labelled, marked)
    with buttons:
        if lineup.is_sentiment:
            corrections.buttons_for(corrections.text_slot(), text, suggestion, labelled)
    # Where the last models may be out of sight, the one that decides comes first.
    names = sorted(results.models, key=lambda name: is_narrow and name != lineup.leader)
    answers = verdicts.answers_in(row, names, lineup.labels)
    verdicts.of_each_model(text, answers, lineup, layout=layout)
    if suggestion and has_companies:
        company_verdicts.cards(text, labelled, 1 if is_narrow else company_verdicts.ABREAST)


def alone(results: Results) -> None:
    _show(results, 0, "cards")


def beside_a_list(results: Results, row_id: int) -> None:
    with st.container(key="pane_picked", gap="xsmall"):
        _show(results, row_id, "rows")

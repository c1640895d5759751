"""A document's text in its paragraphs, shaded by sentence. A click picks a sentence."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path

import pandas as pd
import streamlit as st

from finsent.files.documents.paragraph import Paragraph
from finsent.ui import verdicts

_FOLDER = Path(__file__).with_name("prose")
_CSS, _JS = ((_FOLDER / f"prose.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))
# A long call fits in one part, and the browser draws a part at once.
_SENTENCES_A_PART = 800


def _sentences_marked(paragraph: Paragraph, rows: pd.DataFrame | None) -> Iterator[str]:
    rest = paragraph.text
    # A row's text is its sentence tidied, so they are paired by order unless some were left out.
    if rows is not None:
        paired = len(rows) == len(paragraph.sentences)
        written = paragraph.sentences if paired else rows["text"]
        for sentence, row, tone in zip(written, rows["id"], rows["tone"].fillna(0), strict=True):
            if sentence in rest:
                before, _, rest = rest.partition(sentence)
                yield escape(before) + verdicts.shade(sentence, tone, 1, f'data-sentence="{row}"')
    yield escape(rest)


def _html(document: Sequence[Paragraph], rows: pd.DataFrame, places: range) -> Iterator[str]:
    by_paragraph, speaker = dict(list(rows.groupby("paragraph"))), ""
    for place in places:
        paragraph = document[place - 1]
        if paragraph.speaker and paragraph.speaker != speaker and not paragraph.is_heading:
            speaker = paragraph.speaker
            yield f"<h4>{escape(speaker)} <small>{escape(paragraph.role)}</small></h4>"
        if paragraph.is_heading:
            yield f"<h4>{escape(paragraph.text)}</h4>"
        else:
            kind = "fs-shaded" if place in by_paragraph else "unscored"
            marked = "".join(_sentences_marked(paragraph, by_paragraph.get(place)))
            yield f'<p class="{kind}">{marked}</p>'


def show(
    document: Sequence[Paragraph],
    rows: pd.DataFrame,
    picked: int,
    key: str,
    choose: Callable[[int], None],
) -> None:
    """The part of the document that holds the `picked` row. A click gives `choose` a row's id."""
    starts = rows.iloc[::_SENTENCES_A_PART].drop_duplicates("paragraph")
    edges = [1, *starts["paragraph"].iloc[1:], len(document) + 1]
    part = int((starts["paragraph"] <= rows.loc[picked, "paragraph"]).sum()) - 1
    places = range(edges[part], edges[part + 1])
    inside = rows[rows["paragraph"].between(places[0], places[-1])]
    if len(starts) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, other in (("Earlier", part - 1), ("Later", part + 1)):
                exists = 0 <= other < len(starts)
                first = int(starts["id"].iloc[other]) if exists else picked
                st.button(label, disabled=not exists, on_click=choose, args=(first,))
            st.caption(f"Part {part + 1:,} of {len(starts):,}")
    key = f"prose{abs(hash(key))}"

    def note_the_click() -> None:
        if (clicked := st.session_state[key].get("clicked")) in rows.index:
            choose(clicked)

    component = st.components.v2.component(
        "finsent_prose", html='<div class="fs-prose"></div>', css=_CSS, js=_JS, isolate_styles=False
    )
    data = {"html": "".join(_html(document, inside, places)), "picked": picked}
    component(key=key, data=data, on_clicked_change=note_the_click)

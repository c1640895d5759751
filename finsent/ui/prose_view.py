"""A document's text in its paragraphs, shaded by sentence. A click picks a sentence."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from finsent.analysis import documents
from finsent.files.documents.paragraph import Paragraph
from finsent.tasks.sentiment import NEGATIVE, NEUTRAL, POSITIVE
from finsent.text import figures
from finsent.ui import marks, palette, pickable
from finsent.ui.compare_results import Results
from finsent.ui.lineups import Lineup
from finsent.ui.text_list import Listing

# A long call fits in one part, and the browser draws a part at once.
_SENTENCES_A_PART = 800
_SHADED_BY = ["id", "paragraph", "text", "verdict", "confidence", "tone"]
_MOST_STRETCHES = 100
_QUOTED_CHARACTERS = 90


def _shaded(sentence: str, row: Any, lineup: Lineup) -> str:
    pick = f'data-pick="{row.id}"'
    if lineup.is_sentiment:
        return marks.shade(sentence, row.tone, 1, pick)
    if row.verdict == NEUTRAL:
        return f"<span {pick}>{escape(sentence)}</span>"
    colour = palette.of(lineup.labels)[row.verdict].colour
    return marks.tinted(
        sentence, colour, row.confidence, f'{pick} data-label="{escape(row.verdict)}"'
    )


def _sentences_marked(
    paragraph: Paragraph, rows: pd.DataFrame | None, lineup: Lineup
) -> Iterator[str]:
    rest = paragraph.text
    # A row's text is its sentence tidied, so they are paired by order unless some were left out.
    if rows is not None:
        paired = len(rows) == len(paragraph.sentences)
        written = paragraph.sentences if paired else rows["text"]
        for sentence, row in zip(written, rows.itertuples(), strict=True):
            if sentence in rest:
                before, _, rest = rest.partition(sentence)
                yield escape(before) + _shaded(sentence, row, lineup)
    yield escape(rest)


def _html(
    document: Sequence[Paragraph], rows: pd.DataFrame, places: range, lineup: Lineup
) -> Iterator[str]:
    by_paragraph, speaker = dict(list(rows[_SHADED_BY].groupby("paragraph"))), ""
    for place in places:
        paragraph = document[place - 1]
        if paragraph.speaker and paragraph.speaker != speaker and not paragraph.is_heading:
            speaker = paragraph.speaker
            yield f"<h4>{escape(speaker)} <small>{escape(paragraph.role)}</small></h4>"
        if paragraph.is_heading:
            yield f"<h4>{escape(paragraph.text)}</h4>"
        else:
            kind = "fs-shaded" if place in by_paragraph else "unscored"
            marked = "".join(_sentences_marked(paragraph, by_paragraph.get(place), lineup))
            yield f'<p class="{kind}">{marked}</p>'


def _tone_strip(rows: pd.DataFrame) -> str:
    """A bar for each stretch of the document, which leads to its strongest sentence."""
    bars = []
    for stretch in documents.along(rows, _MOST_STRETCHES).itertuples():
        side = POSITIVE if stretch.tone > 0 else NEGATIVE
        title = escape(f"{figures.signed(stretch.tone)} {stretch.text[:_QUOTED_CHARACTERS]}")
        style = f"--colour:{palette.COLOURS[side]};height:{abs(stretch.tone) / 2:.1%}"
        bar = f'<i class="{side}" style="{style}"></i>'
        bars.append(f'<span data-pick="{stretch.id}" title="{title}">{bar}</span>')
    caption = '<small class="fs-note">Tone from start to end</small>'
    return f'<div class="fs-strip">{caption}<div>{"".join(bars)}</div></div>'


def _turn_parts(starts: pd.DataFrame, part: int, state: Listing) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, other in (("Earlier", part - 1), ("Later", part + 1)):
            exists = 0 <= other < len(starts)
            first = int(starts["id"].iloc[other]) if exists else state.picked
            st.button(label, size="medium", disabled=not exists, on_click=state.pick, args=(first,))
        st.caption(f"Part {part + 1:,} of {len(starts):,}")


def show(results: Results, rows: pd.DataFrame, state: Listing) -> None:
    """The part of the document that holds the picked sentence. `rows` are those to be shaded."""
    document, lineup = results.source.reader.document or [], results.lineup
    starts = rows.iloc[::_SENTENCES_A_PART].drop_duplicates("paragraph")
    edges = [1, *starts["paragraph"].iloc[1:], len(document) + 1]
    paragraph = results.rows.loc[state.picked, "paragraph"]
    part = int((starts["paragraph"].iloc[1:] <= paragraph).sum())
    places = range(edges[part], edges[part + 1])
    inside = rows[rows["paragraph"].between(places[0], places[-1])]
    has_parts = len(starts) > 1
    if has_parts:
        _turn_parts(starts, part, state)
    strip = _tone_strip(rows) if lineup.is_sentiment else ""
    prose = "".join(_html(document, inside, places, lineup))
    html = f'{strip}<div class="fs-scroll fs-prose">{prose}</div>'
    with st.container(key="under_filters" if has_parts else None):
        pickable.show("Document", html, state.picked, state.pick, subject=state.subject)

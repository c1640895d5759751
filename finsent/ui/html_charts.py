"""Bars and shaded tables as HTML, which a browser draws at once. Every figure is also written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation.metrics import Estimate

GOOD, BAD = "#009E73", "#E69F00"
_STYLE = Path(__file__).with_name("html_charts.css").read_text(encoding="utf-8")
_FULL_SHADE = 0.55  # Any darker, and the figure is hard to read.


def style() -> None:
    st.html(f"<style>{_STYLE}</style>")


def title(name: str, note: str = "") -> str:
    return f'<div class="fs-title">{escape(name)}<small>{escape(note)}</small></div>'


def section(heading: str, body: str, colour: str = "#8886") -> str:
    return f'<section class="fs-section" style="--colour:{colour}">{heading}{body}</section>'


def columns(parts: Iterable[str]) -> str:
    return f'<div class="fs-columns">{"".join(parts)}</div>'


def ranking(heading: str, rows: pd.DataFrame, colour: str) -> str:
    """Rows of `name`, `figure`, `share` of the width, and `hint`. Negative shares are hatched."""
    bars = "".join(
        f'<div class="{"against" if row.share < 0 else ""}" style="--share:{abs(row.share):.0%}" '
        f'title="{escape(row.hint)}"><span>{escape(row.name)}</span><span>{row.figure}</span></div>'
        for row in rows.itertuples()
    )
    header = f"<header>{escape(heading)}</header>"
    return f'<div class="fs-ranking" style="--colour:{colour}">{header}{bars}</div>'


def cell(figure: str, colour: str, strength: float) -> str:
    """Strengths run from -1, which is hatched, to 1."""
    shade = f"--colour:{colour};--share:{min(abs(strength), 1) * _FULL_SHADE:.0%}"
    return f'<td class="{"against" if strength < 0 else ""}" style="{shade}">{figure}</td>'


def rate_cell(rate: float, middle: float) -> str:
    """Green above the `middle`, and orange below it."""
    if np.isnan(rate):
        return "<td></td>"
    if rate >= middle:
        return cell(f"{rate:.0%}", GOOD, (rate - middle) / (1 - middle))
    return cell(f"{rate:.0%}", BAD, np.sqrt(1 - rate / middle))


def grid(
    table: pd.DataFrame, as_cell: Callable[[float, int], str], headings: Sequence[str] = ()
) -> str:
    """The index as text, then `as_cell(value, column)` for each value."""
    names = "".join(f"<th>{escape(name or '')}</th>" for name in table.index.names)
    values = "".join(f'<th class="value">{escape(name)}</th>' for name in headings or table.columns)
    lines = []
    for texts, row in zip(table.index.to_frame().to_numpy(), table.to_numpy(), strict=True):
        cells = [f"<th>{escape(text)}</th>" for text in texts]
        cells += [as_cell(value, column) for column, value in enumerate(row)]
        lines.append(f"<tr>{''.join(cells)}</tr>")
    parts = f"<thead><tr>{names}{values}</tr></thead><tbody>{''.join(lines)}</tbody>"
    return f'<div class="fs-overflow"><table class="fs-grid">{parts}</table></div>'


def interval(estimate: Estimate, level: float, scale: tuple[float, float]) -> str:
    """A dot on its interval, beside a dashed line at the `level` to beat."""
    places = np.interp([*estimate, level], scale, (0, 1))
    names = (*Estimate._fields, "level")
    style = ";".join(f"--{name}:{place:.1%}" for name, place in zip(names, places, strict=True))
    return f'<div class="fs-interval" style="{style}"><u></u><i></i><b></b></div>'


def board(headings: Sequence[str], rows: Mapping[str, Sequence[str]]) -> str:
    """A table of rows by name. Their cells are HTML already."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(f'<td>{each}</td>' for each in cells)}</tr>"
        for name, cells in rows.items()
    )
    table = f'<table class="fs-board"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="fs-overflow">{table}</div>'

"""Plotly figures. Plotly reads HTML in its texts, so users' strings are escaped here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from finsent.arrays import Floats, Ints
from finsent.evaluation.metrics import Estimate
from finsent.progress import Epoch
from finsent.tasks.labels import Labels
from finsent.tasks.sentiment import NEGATIVE, POSITIVE
from finsent.text import figures
from finsent.ui import palette
from finsent.ui.palette import COLOURS, SERIES, Style

_MOST_WITH_ZEROS = 4  # In a larger matrix, zeros would crowd out the counts.
_MOST_IN_A_LEGEND_ROW = 5
_MOST_TICK_CHARACTERS = 18
_MOST_SMALL_TICK_CHARACTERS = 9
_SHADES = [
    [0, "rgba(230,159,0,0.95)"],
    [0.5, "rgba(230,159,0,0.03)"],
    [0.5, "rgba(0,158,115,0.04)"],
    [1, "rgba(0,158,115,0.7)"],
]


def _ink() -> str:
    return "#fafafa" if st.context.theme.type == "dark" else "#31333f"


def _texts(values: Iterable[object]) -> list[str]:
    return [escape(str(value), quote=False) for value in values]


def _cut(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def show(figure: go.Figure, height: int = 320, *, left: int = 0, **options: Any) -> Any:
    top = 36 if figure.layout.title.text else 20
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 1, "xanchor": "right"}
    if len(figure.data) > _MOST_IN_A_LEGEND_ROW:
        legend = {}
    margin = {"l": left, "r": 10, "t": top, "b": 25}
    figure.update_layout(height=height, margin=margin, legend=legend)
    return st.plotly_chart(figure, config={"displayModeBar": False}, **options)


def clickable(figure: go.Figure, key: str, height: int, choose: Callable[[Any, Any], None]) -> None:
    """A click calls `choose(y, x)`. A second one clears Plotly's mark, and chooses nothing else."""

    def note_the_click() -> None:
        for point in st.session_state[key].selection.points[:1]:
            choose(point["y"], point["x"])

    figure.update_layout(xaxis_fixedrange=True, yaxis_fixedrange=True)
    show(figure, height, key=key, on_select=note_the_click, selection_mode="points")


def _marker(style: Style) -> dict[str, Any]:
    return {
        "color": style.colour,
        "pattern": {"shape": style.pattern, "solidity": 0.08, "fillmode": "overlay"},
    }


def stacked(
    counts: pd.DataFrame, labels: Labels, x_title: str = "", *, categories: bool = True
) -> go.Figure:
    """A bar for each row, divided by label."""
    x = _texts(counts.index) if categories else counts.index
    counts = counts.reindex(columns=list(labels), fill_value=0)
    bars = [
        go.Bar(x=x, y=counts[label], name=escape(style.shown, quote=False), marker=_marker(style))
        for label, style in palette.of(labels).items()
    ]
    axis = {"title": x_title, "type": "category" if categories else None}
    layout = {"barmode": "stack", "xaxis": axis, "yaxis_title": "texts"}
    return go.Figure(bars, layout | {"legend_traceorder": "normal"})


def over_time(periods: pd.DataFrame) -> go.Figure:
    line = go.Scatter(
        x=periods.index,
        y=figures.rounded(periods["tone"]),
        mode="lines+markers",
        line_color=SERIES[0],
        customdata=periods["texts"],
        hovertemplate="%{x}<br>tone %{y:+.2f} over %{customdata} texts<extra></extra>",
    )
    return go.Figure(line, {"yaxis": {"title": "mean tone", "zeroline": True, "zerolinewidth": 2}})


def signed_bars(names: Sequence[str], values: Floats, *, notes: Sequence[str] = ()) -> go.Figure:
    """Horizontal bars, the first on top. Each is addressed by its place, so names may repeat."""
    places = list(range(len(names)))
    colours = [COLOURS[POSITIVE if value > 0 else NEGATIVE] for value in values]
    bar = go.Bar(
        x=values,
        y=places,
        orientation="h",
        marker_color=colours,
        text=list(notes) or None,
        customdata=_texts(names),
        hovertext=[figures.signed(value) for value in values],
        hovertemplate="%{customdata}: %{hovertext}<extra></extra>",
    )
    axis = {"tickvals": places, "ticktext": _texts(names), "range": [len(names) - 0.5, -0.5]}
    return go.Figure(bar, {"yaxis": axis | {"showgrid": False, "zeroline": False}})


def intervals(names: Sequence[str], values: pd.Series, margins: pd.Series, title: str) -> go.Figure:
    """A point for each name, the first on top, with a line for its interval."""
    places = list(range(len(names)))
    points = go.Scatter(
        x=figures.rounded(values),
        y=places,
        mode="markers",
        marker={"size": 10, "color": [COLOURS[POSITIVE if v > 0 else NEGATIVE] for v in values]},
        error_x={"array": margins, "color": "#888", "thickness": 1.5},
        customdata=_texts(names),
        hovertemplate="%{customdata}: %{x:+.2f}<extra></extra>",
    )
    y = {"tickvals": places, "ticktext": _texts(names), "range": [len(names) - 0.5, -0.5]}
    # A wide interval may run off the chart; it must not squeeze the others.
    reach = max(1.0, float(values.abs().max()) + 0.1)
    x = {"title": title, "range": [-reach, reach], "zeroline": True, "zerolinewidth": 2}
    return go.Figure(points, {"xaxis": x, "yaxis": y | {"zeroline": False}})


def matrix(
    shades: Floats,
    cells: Sequence[Sequence[str]],
    names: Sequence[str],
    axes: tuple[str, str],
    *,
    small: bool = False,
) -> go.Figure:
    """Shades run from -1 to 1. A click gives a point whose `y` is its row and `x` its column."""
    places = list(range(len(names)))
    heat = go.Heatmap(z=shades, zmin=-1, zmax=1, colorscale=_SHADES, xgap=2, ygap=2)
    heat.update(showscale=False, hoverinfo="skip", text=cells, texttemplate="%{text}")
    heat.update(textfont={"size": 15 if len(names) < 8 else 11, "color": _ink()})
    rows, columns = np.divmod(np.arange(len(names) ** 2), len(names))
    # Heatmap cells cannot be selected, so unseen markers lie over them.
    targets = go.Scatter(
        x=columns.tolist(),
        y=rows.tolist(),
        mode="markers",
        marker={"symbol": "square", "color": "rgba(0,0,0,0)"},
        hovertext=_texts(f"{row} → {column}" for row in names for column in names),
        hoverinfo="text",
    )
    most = _MOST_SMALL_TICK_CHARACTERS if small else _MOST_TICK_CHARACTERS
    axis: dict[str, Any] = {"tickvals": places, "ticktext": _texts(_cut(n, most) for n in names)}
    axis |= {"showgrid": False, "zeroline": False, "ticklabeloverflow": "allow"}
    edge = [-0.5, len(names) - 0.5]
    x: dict[str, Any] = {"title": {"text": axes[0], "standoff": 6}, "range": edge}
    y: dict[str, Any] = {"title": {"text": axes[1], "standoff": 8}, "range": edge[::-1]}
    if small:
        axis |= {"tickfont": {"size": 11}, "ticklen": 0}
        x["tickangle"], y["tickangle"] = 0, -90
    elif len(names) > _MOST_WITH_ZEROS:
        x["tickangle"] = -35
    # The nearest marker answers, however far it is, so that all of a cell can be clicked.
    layout = {"xaxis": axis | x, "yaxis": axis | y, "hoverdistance": -1}
    return go.Figure([heat, targets], layout)


def confusion(
    counts: Ints, names: Sequence[str], *, shares: bool, small: bool = False
) -> go.Figure:
    by_row = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    cells = [
        [f"{v:.0%}" if shares else f"{v:,}" for v in r] for r in (by_row if shares else counts)
    ]
    if len(names) > _MOST_WITH_ZEROS:
        cells = np.where(counts > 0, cells, "").tolist()
    # Mistakes are the smaller shares, so the root makes them easier to see.
    shades = np.where(np.eye(len(names), dtype=bool), by_row, -np.sqrt(by_row))
    return matrix(shades, cells, names, ("predicted", "true"), small=small)


def outline_cell(figure: go.Figure, row: int, column: int) -> None:
    corners = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    figure.add_shape(type="rect", line={"color": _ink(), "width": 2.5}, **corners)


def curves(epochs: Sequence[Epoch], measure: str) -> go.Figure:
    x = list(range(1, len(epochs) + 1))
    parts = {"training": measure, "validation": f"validation_{measure}"}
    lines = [
        go.Scatter(x=x, y=[getattr(e, field) for e in epochs], name=name, mode="lines+markers")
        for name, field in parts.items()
    ]
    for line, colour, dash in zip(lines, SERIES, ("solid", "dash"), strict=False):
        line.update(line={"color": colour, "dash": dash})
    axis = {"title": "epoch", "dtick": max(len(x) // 10, 1)}
    return go.Figure(lines, {"xaxis": axis, "yaxis_title": measure})


def learning_curve(curve: Mapping[int, Estimate], levels: Mapping[str, float]) -> go.Figure:
    """Accuracy by the number of labels, with intervals, beside levels to beat."""
    sizes, points = list(curve), list(curve.values())
    above, below = [p.high - p.value for p in points], [p.value - p.low for p in points]
    lines = [
        go.Scatter(
            x=sizes,
            y=[point.value for point in points],
            error_y={"array": above, "arrayminus": below, "thickness": 1},
            name="quick",
            mode="lines+markers",
            line_color=SERIES[0],
        )
    ]
    ends = [sizes[0] * 0.8, sizes[-1] * 1.25]
    for (name, level), colour, dash in zip(
        levels.items(), SERIES[1:], ("dot", "dash"), strict=False
    ):
        style = {"color": colour, "dash": dash}
        lines.append(go.Scatter(x=ends, y=[level] * 2, name=name, mode="lines", line=style))
    x = {"title": "labels learnt from", "type": "log", "tickvals": sizes}
    return go.Figure(lines, {"xaxis": x, "yaxis": {"title": "accuracy", "tickformat": ".0%"}})


def _diagonal(low: float) -> go.Scatter:
    line = {"color": "#888", "dash": "dot", "width": 1}
    return go.Scatter(x=[low, 1], y=[low, 1], mode="lines", line=line, name="perfect")


def reliability(bins: Mapping[str, pd.DataFrame]) -> go.Figure:
    lines = [
        go.Scatter(
            x=curve["confidence"],
            y=curve["accuracy"],
            name=name,
            line_color=SERIES[at % len(SERIES)],
            marker={"symbol": at, "size": 9},
            customdata=curve["rows"],
            hovertemplate="%{x:.0%} sure, %{y:.0%} right, %{customdata} rows",
        )
        for at, (name, curve) in enumerate(bins.items())
    ]
    axes = {"xaxis_title": "confidence", "yaxis_title": "share right"}
    return go.Figure([_diagonal(0.3), *lines], axes)


def against_truth(counts: Ints) -> go.Figure:
    """`counts` has true scores down and predicted ones across, each from -1 to 1."""
    truth, predicted = np.nonzero(counts)
    middles, sizes = (np.arange(len(counts)) + 0.5) * 2 / len(counts) - 1, counts[truth, predicted]
    marker = {"color": SERIES[0], "size": 3 * np.sqrt(sizes) + 2, "line_width": 0}
    points = go.Scatter(x=middles[truth], y=middles[predicted], mode="markers", marker=marker)
    points.update(name="texts", customdata=sizes, hovertemplate="%{customdata} texts")
    axes = {"xaxis_title": "true score", "yaxis_title": "predicted score"}
    return go.Figure([_diagonal(-1), points], axes)


def show_curves(epochs: Sequence[Epoch], key: str) -> None:
    for column, measure in zip(st.columns(2), ("loss", "accuracy"), strict=True):
        with column:
            show(curves(epochs, measure), 240, key=f"{key}_{measure}")

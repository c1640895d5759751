"""One company's tone, volume and price, on one time axis."""

import pandas as pd
import plotly.graph_objects as go

from finsent.tasks.sentiment import LABELS
from finsent.text import figures
from finsent.ui import charts
from finsent.ui.palette import SERIES

_BAR_SHARE = 0.8
_LEAST_PERIODS = 7  # With fewer on the axis, a bar would be a wall.


def figure(periods: pd.DataFrame, closes: pd.Series) -> go.Figure:
    """`periods` has `stories`, `tone` and each label's count, by period."""
    index = pd.PeriodIndex(periods.index)
    starts = index.start_time
    length = (index[-1] + 1).start_time - starts[-1]
    drawn = charts.stacked(periods.set_axis(starts), LABELS, categories=False)
    milliseconds = length / pd.Timedelta(milliseconds=1)
    drawn.update_traces(width=_BAR_SHARE * milliseconds, unselected_marker_opacity=0.5)
    drawn.add_scatter(
        x=starts,
        y=figures.rounded(periods["tone"]),
        yaxis="y2",
        name="tone",
        mode="lines+markers",
        line_color=SERIES[0],
        marker_size=8,
        unselected_marker_opacity=0.5,
        customdata=periods["stories"],
        hovertemplate="%{x|%e %b %Y}<br>tone %{y:+.2f}, stories: %{customdata}<extra></extra>",
    )
    span = [min(starts[0], starts[-1] - (_LEAST_PERIODS - 1) * length) - length / 2]
    span.append(starts[-1] + length)
    if len(closes := closes.loc[span[0] : span[1]]):
        line = {"color": SERIES[1], "width": 1.5, "dash": "dot"}
        price = {"name": "close", "line": line, "hoverinfo": "skip"}
        mode = "lines" if len(closes) > 1 else "markers"
        drawn.add_scatter(x=closes.index, y=closes, yaxis="y3", mode=mode, **price)
    fixed = {"fixedrange": True, "automargin": True}
    return drawn.update_layout(
        xaxis={"range": span, "hoverformat": "%e %b %Y"},
        yaxis={"title": "stories", "domain": [0, 0.3], "nticks": 3},
        yaxis2={"title": "tone", "domain": [0.36, 1], "range": [-1.1, 1.1], **fixed},
        yaxis3={"title": "close", "overlaying": "y2", "side": "right", "showgrid": False, **fixed},
        yaxis3_tickmode="auto",
    )

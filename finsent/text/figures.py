"""Signed figures as every page, chart and report writes them. None is ever "-0.00"."""

from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import pandas as pd

    from finsent.arrays import Floats

Values = TypeVar("Values", "Floats", "pd.Series", "pd.DataFrame")


def signed(value: float, decimals: int = 2) -> str:
    return f"{value:+z.{decimals}f}"


def rounded(values: Values, decimals: int = 2) -> Values:
    """For a table or a chart, whose own format would keep the sign of a tiny negative."""
    return values.round(decimals) + 0.0  # Adding zero turns -0.0 into 0.0.

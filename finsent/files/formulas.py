"""In CSV, an apostrophe keeps a spreadsheet from running a user's text as a formula."""

import pandas as pd

from finsent.files.roles import NUMBER

_FORMULA = r"'*[=+\-@\t\r]"


def guarded(cells: pd.Series) -> pd.Series:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    risky = cells.str.match(_FORMULA)
    if not risky.any():
        return cells
    return cells.mask(risky & ~cells.str.fullmatch(NUMBER.pattern), "'" + cells)


def unguarded(cells: pd.Series) -> pd.Series:
    marked = cells.str.match("'" + _FORMULA)
    return cells.mask(marked, cells.str[1:]) if marked.any() else cells

"""The text that is picked on Compare: its verdicts, its companies, and their corrections."""

import pandas as pd

from finsent.ui import company_verdicts, corrections, verdicts
from finsent.ui.compare_results import Results


def show(results: Results, row: pd.DataFrame, *, abreast: int = company_verdicts.ABREAST) -> None:
    text = row["text"].item()
    labelled = results.labelled[results.labelled["text"] == text]
    marked = company_verdicts.marked(text, labelled)
    suggestion = verdicts.show(row, results.models, labelled, marked)
    corrections.for_text(text, suggestion, labelled)
    if suggestion:
        company_verdicts.cards(text, labelled, abreast)

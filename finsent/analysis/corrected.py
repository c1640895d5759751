"""Puts people's labels in place of the models' verdicts."""

import pandas as pd

from finsent.tasks.sentiment import POLARITY

CORRECTED = "corrected"


def with_peoples_labels(rows: pd.DataFrame, labelled: pd.DataFrame) -> pd.DataFrame:
    """Adds `corrected_label` and `corrected_by`; `verdict`, `certainty` and `tone` follow them.

    `labelled` is what `store.corrections.of_texts` gives. The models' own columns stay as they are.
    """
    of_texts = labelled[labelled["company"].isna()].set_index("text")
    label = rows["text"].map(of_texts["label"]).astype(str)
    is_corrected = label.notna()
    return rows.assign(
        verdict=rows["verdict"].mask(is_corrected, label),
        certainty=rows["certainty"].mask(is_corrected, CORRECTED),
        tone=rows["tone"].mask(is_corrected, label.map(POLARITY)),
        corrected_label=label,
        corrected_by=rows["text"].map(of_texts["annotator"]).astype(str),
    )

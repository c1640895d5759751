"""Puts people's labels in place of the models' verdicts."""

import pandas as pd

from finsent.tasks.sentiment import POLARITY

CORRECTED = "corrected"


def with_peoples_labels(rows: pd.DataFrame, labelled: pd.DataFrame) -> pd.DataFrame:
    """Adds `corrected_label` and `corrected_by`; `verdict`, `certainty` and `tone` follow them.

    `labelled` is what `store.corrections.of_texts` gives. The models' own columns stay as they are.
    """
    if labelled.empty:  # The usual case, which every paste waits for.
        nobody = pd.Series(index=rows.index, dtype=str)
        return rows.assign(corrected_label=nobody, corrected_by=nobody)
    of_texts = labelled[labelled["company"].isna()].set_index("text")
    label = rows["text"].map(of_texts["label"]).astype(str)
    is_corrected = label.notna()
    return rows.assign(
        verdict=rows["verdict"].mask(is_corrected, label),
        certainty=rows["certainty"].mask(is_corrected, CORRECTED),
        tone=rows["tone"].mask(is_corrected, label.map(POLARITY).astype(float)),
        corrected_label=label,
        corrected_by=rows["text"].map(of_texts["annotator"]).astype(str),
    )


def with_peoples_company_labels(
    companies: pd.DataFrame, texts: pd.Series, labelled: pd.DataFrame
) -> pd.DataFrame:
    """Adds `company_verdict`, which is a person's label if there is one, and `corrected_by`.

    `companies` is indexed by its `texts`. A labelled company that the model missed gets a row.
    """
    if labelled.empty:
        nobody = pd.Series(index=companies.index, dtype=str)
        return companies.assign(corrected_by=nobody, company_verdict=companies["company_label"])
    known = texts[texts.isin(labelled["text"])].rename_axis("position").rename("text").reset_index()
    given = known.merge(labelled.dropna(subset="company"), on="text")
    given = given[["position", "company", "label", "annotator"]]
    rows = companies.rename_axis("position").reset_index().assign(order=range(len(companies)))
    is_placeholder = rows["company"].isna() & rows["position"].isin(given["position"])
    rows = rows[~is_placeholder].merge(given, how="outer", on=["position", "company"])
    rows["company_verdict"] = rows.pop("label").fillna(rows["company_label"])
    rows = rows.sort_values(["position", "order"]).drop(columns="order")
    return rows.rename(columns={"annotator": "corrected_by"}).set_index("position")

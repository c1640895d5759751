"""Evaluate's view of what more labels would bring, and of labelling the rest."""

from functools import partial

import streamlit as st

from finsent.errors import FinSentError
from finsent.files import writer
from finsent.inference import dataset_models
from finsent.labelling import outlook, pool, the_rest
from finsent.labelling.given import TooFewLabelsError
from finsent.labelling.outlook import Outlook
from finsent.labelling.pool import Pool
from finsent.models import versions
from finsent.store import datasets, events, items
from finsent.store.datasets import Dataset
from finsent.text.figures import signed
from finsent.ui import charts, downloads, evaluate_data, frame, memory

_WORTHWHILE_GAIN = 0.02
_MOST_ON_THE_PAGE = 20_000  # About a minute's work, during which other downloads wait.


def _the_rest(dataset_id: int, model: str, threshold: float) -> bytes:
    dataset = datasets.by_id(dataset_id)
    counts = items.counts(dataset)
    if counts.loc[counts["label"].isna(), "items"].sum() > _MOST_ON_THE_PAGE:
        raise FinSentError(
            f"This page labels {_MOST_ON_THE_PAGE:,} items. For more, use `finsent export "
            "--label-the-rest`."
        )
    return writer.to_bytes(the_rest.frames(dataset, model, threshold), ".csv")


def _verdict(figures: Outlook) -> str:
    if (gain := figures.last_doubling) is None:
        return "**Too early to tell.** Label some more."
    if gain.low > 0:
        opening = "More labels are still helping"
    elif gain.high < _WORTHWHILE_GAIN:
        opening = "More labels have stopped helping `quick`"
    else:
        opening = "Too few measured items to tell"
    value, low, high = (signed(share * 100, 1) for share in gain)
    return (
        f"**{opening}.** The last doubling of the labels brought {value} points "
        f"(95% interval {low} to {high})."
    )


def _label_the_rest(dataset: Dataset, figures: Outlook) -> None:
    st.markdown("**Label the rest**")
    identity = dataset, events.latest(), dataset_models.active(dataset)
    choices = memory.remembered("labellers", identity, partial(the_rest.choices, dataset))
    model = st.selectbox("With", choices) if len(choices) > 1 else choices[0]
    record = figures.record if model == the_rest.QUICK else the_rest.stored_record(model, dataset)
    threshold = st.slider(f"Only where `{model}` is at least this sure", 0.0, 0.99, 0.7, 0.01)
    st.markdown(record.at_threshold(threshold))
    content = partial(_the_rest, dataset.id, model, threshold)
    downloads.button("Download with the rest labelled", content, "labelled.csv")
    st.caption("The model's labels get columns of their own, and are never stored as labels.")


def show() -> None:
    dataset = evaluate_data.pick([])
    assert isinstance(dataset, Dataset)
    # Not again at each label that a colleague gives: that would take seconds at every click.
    identity = memory.on_this_page("outlook", events.latest), dataset, versions.active()
    try:
        with st.spinner("Fitting `quick` on ever more of the labels", show_time=True):
            figures = memory.remembered(
                "outlook", identity, lambda: outlook.of(Pool(dataset, pool.drawn(dataset)))
            )
    except TooFewLabelsError as error:
        st.info(frame.plain(str(error)))
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.markdown(_verdict(figures))
        lines = {"always the commonest label": figures.majority}
        if figures.general:
            lines["the general model"] = figures.general.value
        charts.show(charts.learning_curve(figures.curve, lines), 340)
        count = len(figures.record.is_right)
        measured = f"{count:,} labelled items that are held out"
        if figures.is_cross_validated:
            measured = (
                f"the {count:,} labelled training items, by cross-validation. "
                "Items from Least confident are hard ones, so this errs on the low side"
            )
        st.caption(f"Measured on {measured}.")
    with right:
        _label_the_rest(dataset, figures)

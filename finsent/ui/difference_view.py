"""Any two models or versions on the same rows. The address names them, as `old` and `new`."""

import numpy as np
import pandas as pd
import streamlit as st

from finsent.evaluation import metrics
from finsent.inference import dataset_models
from finsent.models import registry, versions
from finsent.store.datasets import Dataset
from finsent.tasks.labels import same
from finsent.text import figures
from finsent.ui import evaluate_views, frame, half_table, html_charts
from finsent.ui.evaluate_data import Live, Measured

SIDES = ("old", "new")
_SIGNIFICANCE = 0.05
_FIXED, _BROKEN, _STILL_WRONG = "fixed", "broken", "flipped, and still wrong"
_LEAST_REACH = 0.05  # Of the interval's scale, so that a tiny difference looks tiny.


def is_linked() -> bool:
    return any(side in st.query_params for side in SIDES)


def unlink() -> None:
    for side in SIDES:
        st.query_params.pop(side, None)


def _names(dataset: Dataset, active: dict[str, str]) -> dict[str, str]:
    """What each version that has the dataset's labels is shown as, the active ones first."""
    own = [card for card in dataset_models.cards(dataset) if dataset_models.fits(card, dataset)]
    general = [card for card in versions.cards() if same(card.labels, dataset.labels)]
    names = {version: name for name, version in active.items()}
    return names | {c.version: names.get(c.version, c.version) for c in (*own, *general)}


def _first_pair(dataset: Dataset, active: dict[str, str]) -> tuple[str, str]:
    """The general leader against the dataset's best, or else the first against the best."""
    general = active.get(registry.leader())
    own = dataset_models.active(dataset).get(dataset_models.best(dataset) or "")
    if general and own:
        return general, own
    best = own or general or list(active.values())[-1]
    return next((version for version in active.values() if version != best), best), best


def _version(side: str, names: dict[str, str], default: str) -> str | None:
    """No other takes the place of a version that is gone, or that has other labels."""
    key = f"version/{side}"

    def note_the_choice() -> None:
        st.query_params[side] = st.session_state[key]

    def described(version: str) -> str:
        return version if names[version] == version else f"{names[version]} · {version}"

    wanted = st.query_params.get(side, default)
    wanted = versions.active().get(wanted, wanted)
    st.session_state[key] = wanted if wanted in names else None
    st.selectbox(side.title(), names, format_func=described, key=key, on_change=note_the_choice)
    if wanted in names:
        return wanted
    st.info(
        frame.plain(f"There is no version {wanted} with this dataset's labels. Choose another.")
    )
    return None


def _summary(names: list[str], rows: pd.DataFrame) -> None:
    old_right, new_right = (np.asarray(rows[side] == rows["truth"]) for side in SIDES)
    test = metrics.paired(old_right, new_right)
    value, low, high = (figures.signed(each * 100, 1) for each in test.difference)
    is_real = test.p_value < _SIGNIFICANCE
    st.subheader("The difference is real" if is_real else "The difference could be chance", False)
    st.markdown(
        f"`{names[1]}` is **{value} points** against `{names[0]}`, on the same {len(rows):,} test "
        f"rows. It fixes {test.only_second:,} and breaks {test.only_first:,} (McNemar's "
        f"p = {test.p_value:.2g})."
    )
    reach = max(_LEAST_REACH, *map(abs, test.difference)) * 1.1
    lines = {
        "old": [f"{old_right.mean():.1%}", ""],
        "new": [f"{new_right.mean():.1%}", ""],
        "difference": [
            f"{value} <small>95% interval {low} to {high}</small>",
            html_charts.interval(test.difference, 0, (-reach, reach)),
        ],
    }
    st.html(html_charts.board(["", "accuracy", "the dashed line is no difference"], lines))


def _flipped(live: Live, rows: pd.DataFrame, key: str) -> None:
    rows = rows[rows["old"] != rows["new"]]
    rights = [rows[side] == rows["truth"] for side in SIDES]
    outcomes = np.select(rights, [_BROKEN, _FIXED], _STILL_WRONG)
    counts = {kind: int((outcomes == kind).sum()) for kind in (_BROKEN, _FIXED, _STILL_WRONG)}
    kind = st.radio(
        "Flipped rows",
        list(counts),
        next((at for at, count in enumerate(counts.values()) if count), 0),
        format_func=lambda name: f"{counts[name]:,} {name}",
        horizontal=True,
        label_visibility="collapsed",
    )
    columns = ["text", "label", *SIDES]
    half_table.show(live.dataset, rows[outcomes == kind], columns, f"{key}/{kind}", room=423)


def show(measured: Measured) -> None:
    if not (live := evaluate_views.rows_of(measured)):
        return
    names = _names(live.dataset, measured.models)
    left, right = st.columns([4, 5], gap="medium")
    with left:
        old, new = map(_version, SIDES, [names] * 2, _first_pair(live.dataset, measured.models))
        if old is None or new is None:
            return
        if old == new:
            st.info("Choose two different models or versions.")
            return
        if inactive := {each: each for each in (old, new) if names[each] == each}:
            live = live.scored_by(inactive)
        if not {names[old], names[new]} <= live.probabilities.keys():
            return
        rows = live.with_answers(names[old], names[new])
        rows = rows.assign(old=rows[names[old]], new=rows[names[new]]).dropna(subset=list(SIDES))
        if rows.empty:
            st.info("No test row has a verdict from both.")
            return
        _summary([names[old], names[new]], rows)
    with right:
        _flipped(live, rows, f"difference/{live.dataset.id}/{old}/{new}")

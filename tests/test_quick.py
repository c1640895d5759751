"""`quick` learns a dataset's own labels while people give them, and can label the rest."""

import itertools
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finsent.labelling import loop, outlook, pool, scoring
from finsent.labelling.choosing import most_instructive
from finsent.labelling.given import TooFewLabelsError
from finsent.labelling.pool import Pool
from finsent.progress import Progress
from finsent.store import datasets, events, items, removal
from finsent.store.queues import Queue

STANCES = {
    "hawkish": ["will raise rates", "must tighten policy", "fears inflation", "plans a rate hike"],
    "dovish": ["will cut rates", "must ease policy", "fears unemployment", "plans more stimulus"],
}
WHO = ["The committee", "The chair", "The central bank", "The board", "One governor", "The Fed"]
WHEN = ["in March", "this year", "soon", "again", "by summer"]
TRUTH = {
    f"{who} {what} {when}": label
    for when, who, (label, phrases) in itertools.product(WHEN, WHO, STANCES.items())
    for what in phrases
}


@pytest.fixture
def fed(make_dataset):
    return make_dataset("fed", [*TRUTH, "12345 67%"], label_set=tuple(STANCES))


def give(rows):
    for label, part in rows.groupby(rows["text"].map(TRUTH)):
        events.label(part["id"], label, "ann")


def offer_when(dataset, is_ready, kind="unsure"):
    deadline = time.monotonic() + 120
    while True:
        queue = Queue(dataset_id=dataset.id, kind=kind)
        if is_ready(offer := loop.next_items(queue, "ann", "tab", [], [], refill=True)):
            return offer
        assert time.monotonic() < deadline, offer["learning"]
        time.sleep(0.1)


def test_suggestions_and_the_queue_follow_the_labels_as_they_stand(fed):
    scoring.score(fed, Progress())
    offer = offer_when(fed, lambda offer: "takes 10" in offer["learning"])
    assert {item["suggestion"] for item in offer["new"]} == {None}

    give(first := items.find(fed, limit=64))
    offer = offer_when(fed, lambda offer: "have learnt" in offer["learning"])
    new = pd.DataFrame(offer["new"])
    assert (new["suggestion"] == new["text"].map(TRUTH)).mean() > 0.9
    confidence = new.loc[~new["held_out"], "confidence"]
    assert confidence.head(10).max() < confidence.median()
    assert new["held_out"].head(150).any()

    for label, other in itertools.permutations(STANCES):
        events.label(first["id"][first["text"].map(TRUTH) == label], other, "ann")
    new = pd.DataFrame(offer_when(fed, lambda later: later["learnt"] != offer["learnt"])["new"])
    assert (new["suggestion"] == new["text"].map(TRUTH)).mean() < 0.1

    removal.delete(removal.loss_from_deleting(fed))
    assert not fed.cache.exists()


@given(st.integers(0, 200), st.integers(0, 5))
def test_the_order_of_a_queue_holds_each_text_once(count, labelled):
    rng = np.random.default_rng(count)
    directions = np.eye(3)[rng.integers(3, size=count + labelled)]
    order = most_instructive(rng.dirichlet([1, 1], count), directions[:count], directions[count:])
    assert sorted(order) == list(range(count))


def test_the_queue_does_not_ask_about_one_kind_of_text_over_and_over():
    kinds = np.repeat([0, 1, 2, 3], [10, 10, 10, 60])
    first_label = np.array([0.50, 0.51, 0.52, 0.99])[kinds]
    probabilities = np.column_stack([first_label, 1 - first_label])
    order = most_instructive(probabilities, np.eye(4)[kinds], labelled=np.eye(4)[:1])
    assert kinds[order[:2]].tolist() == [1, 2]


def test_no_held_out_label_is_learnt(fed):
    rows = items.find(fed, limit=240)
    give(rows[rows["split"] != "train"])
    with pytest.raises(TooFewLabelsError, match="there are 0"):
        outlook.of(Pool(fed, pool.drawn(fed)))


def test_a_damaged_store_of_embeddings_holds_up_nothing_and_is_made_again(fed):
    scoring.score(fed, Progress())
    next(fed.cache.rglob("*.npz")).write_bytes(b"")
    give(items.find(fed, limit=64))
    assert offer_when(fed, lambda offer: True, "unreviewed")["new"]
    scoring.score(fed, Progress())
    offer_when(fed, lambda offer: "have learnt" in offer["learning"])


def test_the_rest_is_labelled_apart_from_peoples_labels(fed, cli, tmp_path):
    give(items.find(fed, limit=160))
    figures = outlook.of(Pool(fed, pool.drawn(fed)))
    first, *_, last = figures.curve.values()
    assert (last.value > 0.9, last.value >= first.value, figures.general) == (True, True, None)
    said = cli("export", "fed", "--output", "all.csv", "--label-the-rest", "0.6").stderr
    assert "right on" in said
    rows = pd.read_csv(tmp_path / "all.csv", keep_default_na=False)
    by_model = rows[rows["final_label_by"] == "model"]
    assert rows["final_label_by"].head(160).eq("person").all()
    assert (len(by_model) > 40, set(by_model["label"])) == (True, {""})
    assert (by_model["final_label"] == by_model["text"].map(TRUTH)).all()
    assert rows.iloc[-1][["model_label", "final_label"]].tolist() == ["", ""]
    cli("import", "all.csv", "--dataset", "again")
    assert items.find(datasets.get("again"), limit=999)["label"].count() == 160

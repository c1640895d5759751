"""A person's label outranks a file's, and a settled one stays settled."""

import pandas as pd
import pytest

from finsent.files import writer
from finsent.files.reader import Reader
from finsent.store import activity, corrections, database, datasets, events, items, queues, transfer
from finsent.store.queues import Queue
from finsent.tasks.events import ItemEvent

pytestmark = pytest.mark.usefixtures("any_database")


def load(content, name="d"):
    transfer.import_file(Reader("file.csv", content), name)
    return datasets.get(name)


def exported(dataset, history):
    return writer.to_bytes(transfer.export_frames(dataset, history=history), ".csv")


def only(dataset):
    return items.find(dataset).iloc[0]


def test_the_latest_files_label_is_the_starting_label_and_reviews_nothing():
    for label in ("positive", "negative", "positive"):
        dataset = load(f"text,label\nProfit rose,{label}".encode())
        assert (only(dataset)["label"], items.progress(dataset)) == (label, (0, 1))


@pytest.mark.parametrize("history", [False, True])
def test_an_older_export_never_undoes_a_later_correction(history):
    dataset = load(b"text,label\nProfit rose,neutral")
    events.label([only(dataset)["id"]], "positive", "ann")
    older = exported(dataset, history)
    through_a_copy = exported(load(older, "copy"), history)
    events.label([only(dataset)["id"]], "negative", "ann")
    for file in (older, through_a_copy):
        assert only(load(file))["label"] == "negative"


def test_an_old_vote_from_a_file_does_not_replace_a_newer_one():
    elsewhere = load(b"text,label\nProfit rose,neutral", "elsewhere")
    events.revert("ann", batch=events.label([only(elsewhere)["id"]], "neutral", "ann").id)
    events.label([only(elsewhere)["id"]], "positive", "ann")
    dataset = load(b"text,label\nProfit rose,neutral")
    events.label([only(dataset)["id"]], "negative", "Ann")
    assert only(load(exported(elsewhere, True)))["label"] == "negative"
    assert activity.votes(dataset)["label"].tolist() == ["negative"]


def test_a_settled_item_is_offered_to_nobody_and_outlasts_late_votes(make_dataset):
    dataset = make_dataset("d", ["Profit rose"])
    datasets.configure(dataset, guidelines="", overlap_percent=100)
    ids = [only(dataset)["id"]]
    events.label(ids, "positive", "ann")
    events.label(ids, "neutral", "bob")

    def offered():
        queue = Queue(dataset_id=dataset.id)
        return queues.offer(queue, datasets.get("d"), "cy", "tab", holding=[], passed=[]).new

    assert len(offered()) == 1
    events.label(ids, "positive", "dee", kind="settle")
    assert offered() == []
    for person in ("cy", "eve"):
        events.label(ids, "negative", person)
        assert only(dataset)["label"] == "positive"


def test_names_that_differ_in_case_are_one_annotator(make_dataset):
    dataset = make_dataset("d", ["Profit rose"])
    datasets.configure(dataset, guidelines="", overlap_percent=100)
    for name, label in (("Alice", "positive"), ("alice", "negative")):
        events.label([only(dataset)["id"]], label, name)
    assert (only(dataset)["label"], only(dataset)["votes"]) == ("negative", 1)
    queue = Queue(dataset_id=dataset.id)
    assert not queues.offer(queue, datasets.get("d"), "ALICE", "t", holding=[], passed=[]).new


def test_reverting_a_sitting_does_not_bring_back_what_it_undid(make_dataset):
    item = only(dataset := make_dataset("d", ["Profit rose"]))["id"]
    shared = {"item_id": item, "annotator": "ann", "batch": "sitting"}
    first = ItemEvent(label="negative", **shared)
    undo = ItemEvent(kind="undo", undoes=first.uuid, **shared)
    events.record([first, undo, ItemEvent(label="neutral", **shared)])
    assert events.revert("bob", batch="sitting").size == 1
    assert pd.isna(only(dataset)["label"])


def test_peoples_labels_are_found_by_text_in_any_sentiment_dataset(make_dataset):
    news = make_dataset("news", ["Up 5%", "Up 7%", "Down"], ["neutral"] * 3)
    other = make_dataset("other", ["Down"], label_set=("a", "b"))
    events.label([only(news)["id"]], "positive", "ann")
    events.label([only(other)["id"]], "a", "ann")
    corrections.correct("Acme beats Beta", "negative", "bob", company="Beta")
    database.close()
    labelled = corrections.of_texts(["Up 5%", "Up 7%", "Down", "Acme beats Beta"]).fillna("")
    assert labelled.to_numpy().tolist() == [
        ["Up 5%", "", "positive", "ann", "news"],
        ["Acme beats Beta", "Beta", "negative", "bob", "corrections"],
    ]


def test_a_nul_in_guidelines_is_dropped(make_dataset):
    datasets.configure(make_dataset("d", ["Up"]), guidelines="a\0b", overlap_percent=0)
    assert datasets.get("d").guidelines == "ab"

"""Renaming and deleting datasets, undoing imports, and changing label sets."""

import pandas as pd
import pytest

from finsent.errors import FinSentError
from finsent.evaluation import agreement, report
from finsent.labelling import loop, scoring
from finsent.models import versions
from finsent.progress import Progress
from finsent.store import activity, datasets, events, importing, items, label_sets, removal
from finsent.store.queues import Queue
from finsent.tasks.events import ItemEvent

pytestmark = pytest.mark.usefixtures("any_database")


def labels_of(name="d", column="label"):
    return items.find(datasets.get(name))[column].fillna("").tolist()


def ids_of(dataset):
    return items.find(dataset)["id"].tolist()


def test_a_read_stores_nothing():
    assert datasets.every() == {}
    assert datasets.stored() == {}


def test_undoing_an_import_restores_labels_and_keeps_peoples_work(make_dataset):
    make_dataset("d", ["One"], ["neutral"])
    dataset = make_dataset("d", ["One", "Two", "Three"], ["negative"] * 3)
    events.label(ids_of(dataset)[2:], "positive", "ann")
    latest = removal.imports(dataset)[0]
    undone = removal.undo_import(dataset, latest)
    assert (undone.removed, undone.kept, undone.restored) == (1, 1, 1)
    assert (labels_of(), labels_of(column="original_label")) == (
        ["neutral", "positive"],
        ["neutral", ""],
    )
    with pytest.raises(FinSentError, match="no longer the latest"):
        removal.undo_import(dataset, latest)


def test_a_late_label_for_an_erased_item_lands_on_no_other(make_dataset):
    wrong = make_dataset("d", ["One"])
    late = ItemEvent(item_id=ids_of(wrong)[0], annotator="ann", label="neutral")
    assert removal.undo_import(wrong, removal.imports(wrong)[0]).dataset_is_gone
    again = make_dataset("d", ["Two"])
    assert loop.save([late]) == {late.uuid}
    assert (labels_of(), again.id != wrong.id) == ([""], True)


def test_deleting_erases_no_more_than_was_agreed(make_dataset):
    dataset = make_dataset("d", ["Profit rose", "Sales fell"], ["neutral"] * 2)
    scoring.score(dataset, Progress())
    loop.next_items(Queue(dataset_id=dataset.id), "ann", "tab", [], [], refill=True)
    agreed = removal.loss_from_deleting(dataset)
    events.label(ids_of(dataset), "positive", "ann")
    with pytest.raises(FinSentError, match="meanwhile"):
        removal.delete(agreed)
    removal.delete(agreed := removal.loss_from_deleting(dataset))
    assert (agreed.peoples_labels, datasets.stored()) == (2, {})
    with pytest.raises(FinSentError, match="deleted"):
        removal.delete(agreed)


def test_the_loop_follows_a_renamed_dataset(make_dataset):
    dataset, _ = make_dataset("d", ["Profit rose"]), make_dataset("taken", ["Up"])
    with pytest.raises(FinSentError, match="taken"):
        datasets.rename(dataset, "taken")
    datasets.rename(dataset, "news")
    make_dataset("d", ["Another text"])
    offer = loop.next_items(Queue(dataset_id=dataset.id), "ann", "tab", [], [], refill=True)
    assert [item["text"] for item in offer["new"]] == ["Profit rose"]


def test_a_corpus_never_merges_into_a_dataset_of_its_name(make_dataset):
    make_dataset("phrasebank", ["Mine"])
    with pytest.raises(FinSentError, match="Rename it"):
        make_dataset("phrasebank", ["Theirs"], corpus=True)


def test_a_merge_is_undone_exactly(make_dataset, numbered):
    dataset = make_dataset("d", numbered(4), ["a", "b", "c", None], label_set=("a", "b", "c"))
    tied = ids_of(dataset)[3:]
    events.label(tied, "a", "ann")
    events.label(tied, "b", "bob")
    with pytest.raises(FinSentError, match="in use"):
        label_sets.remove(dataset, "a")
    for _ in range(2):
        label_sets.merge(dataset, "a", "b")
    assert (datasets.get("d").labels, labels_of()) == (("b", "c"), ["b", "b", "c", "b"])
    assert set(activity.votes(datasets.get("d"))["label"]) == {"b"}
    with pytest.raises(FinSentError, match="2 to 20"):
        label_sets.merge(dataset, "b", "c")
    label_sets.rename(dataset, "b", "bee")
    label_sets.unmerge(dataset, "a")
    assert labels_of() == ["a", "bee", "c", ""]
    assert labels_of(column="original_label") == ["a", "bee", "c", ""]


def test_labels_under_an_old_name_still_arrive(make_dataset, numbered):
    dataset = make_dataset("d", numbered(3), label_set=("a", "b", "c"))
    label_sets.rename(dataset, "a", "dovish")
    label_sets.merge(dataset, "b", "c")
    pairs = zip(ids_of(dataset), ("a", "b", "z"), strict=True)
    sent = [ItemEvent(item_id=item, annotator="ann", label=label) for item, label in pairs]
    assert loop.save(sent) == {sent[2].uuid}
    assert labels_of() == ["dovish", "c", ""]
    label_sets.unmerge(dataset, "b")
    assert labels_of() == ["dovish", "b", ""]


@pytest.mark.parametrize("names", [("a",), ("a", "A"), ("a", ""), tuple(map(str, range(21)))])
def test_a_label_set_has_2_to_20_distinct_names(make_dataset, names):
    with pytest.raises(FinSentError):
        make_dataset("d", ["One"], label_set=names)
    assert datasets.stored() == {}


def test_other_labels_get_agreement_and_wrong_labels_but_no_model(make_dataset, numbered):
    words = {"hawkish": "raise rates to curb inflation", "dovish": "ease policy to support jobs"}
    truth = ["hawkish", "dovish"] * 30
    texts = [f"{text}: {words[label]}" for text, label in zip(numbered(60), truth, strict=True)]
    dataset = make_dataset("d", texts, ["dovish", *truth[1:]], label_set=tuple(words))
    scoring.score(dataset, Progress())

    def offered(kind):
        queue = Queue(dataset_id=dataset.id, kind=kind)
        return loop.next_items(queue, "ann", "tab", [], [], refill=True)["new"]

    assert [(item["text"], item["suggestion"]) for item in offered("wrong")] == [
        (texts[0], "hawkish")
    ]
    assert {item["suggestion"] for item in offered("unreviewed")} == {None}
    for person in ("ann", "bob"):
        for item, label in zip(ids_of(dataset)[:4], truth, strict=False):
            events.label([item], label, person)
    assert agreement.pairwise(activity.votes(dataset), dataset.labels)["kappa"].item() == 1
    with pytest.raises(FinSentError, match="has the labels"):
        report.evaluate(versions.load("lr"), dataset)
    with pytest.raises(FinSentError, match="no label neutral"):
        importing.add("d", [pd.DataFrame({"text": ["Up"], "label": ["neutral"]})])

"""Files that Label Studio 1.23.2 and doccano 1.8.4 really wrote, of model-written texts.

For `round_trips`, each tool took an export of the dataset in `NAME_sent.json`. There one person
added a vote to the third item, two labelled the fourth, and the fifth's label was changed.
"""

import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from finsent.files.choices import Choices
from finsent.files.reader import Reader
from finsent.store import activity, datasets, events, items, transfer
from finsent.tasks.sentiment import LABELS

FIXTURES = Path(__file__).parent / "fixtures"
TOOLS, TRIPS = FIXTURES / "cases" / "tools", FIXTURES / "round_trips"
SETS = {"sentiment": LABELS, "stance": ("Hawkish", "on hold, for now", "dovish 2")}
ONE, TWO = "Label Studio user 1", "Label Studio user 2"


def load(path, dataset="d", **choices):
    return transfer.import_file(Reader.open(path, Choices(**choices)), dataset)


def rows(dataset="d"):
    return pd.concat(items.pages(datasets.get(dataset))).fillna("")


def votes(dataset="d"):
    changes = activity.changes(datasets.get(dataset))
    return sorted(zip(changes["text"].str[:4], changes["annotator"], changes["label"], strict=True))


def tasks(tool):
    transfer.export_for_tool(datasets.get("d"), tool, sink := io.BytesIO())
    if tool == "doccano":
        return list(map(json.loads, sink.getvalue().decode("ascii").splitlines()))
    return json.loads(sink.getvalue())


FRESH = [
    ("Beta", ONE, "negative"),
    ("Beta", TWO, "negative"),
    ("Prof", ONE, "positive"),
    ("Prof", TWO, "negative"),
]
BY_ONE = [("Beta", ONE, "negative"), ("Prof", ONE, "positive")]
MEMBERS = [("Beta", "bob", "negative"), ("Prof", "ann", "positive"), ("Prof", "bob", "positive")]
READINGS = {
    "ls_untouched_JSON.json": (["positive", "negative", "", "neutral"], []),
    "ls_fresh_JSON.json": (["", "negative", "", ""], FRESH),
    "ls_fresh_CSV.csv": (["", "negative", ""], FRESH),
    "ls_fresh_JSON_MIN.json": (["", "negative", ""], FRESH),
    "ls_pre_CSV.csv": (["positive", "negative"], BY_ONE),
    "ls_two_JSON.json": (["positive", "negative"], BY_ONE),
    "dc_round_JSONL.zip": (
        ["negative", "negative", "neutral", "neutral"],
        [
            ("Gamm", "ann", "neutral"),
            ("Gamm", "bob", "neutral"),
            ("Prof", "ann", "negative"),
            ("Prof", "bob", "negative"),
        ],
    ),
    "dc_approved.zip": (
        ["negative", "neutral"],
        [("Gamm", "bob", "neutral"), ("Prof", "ann", "negative")],
    ),
    "dc_fresh0_CSV.zip": (["positive", "negative", ""], MEMBERS),
    "dc_fresh0_JSON.zip": (["positive", "negative", ""], MEMBERS),
}


@pytest.mark.parametrize("name", READINGS)
def test_a_tools_export_gives_one_item_a_text_with_each_persons_vote(name):
    load(TOOLS / name)
    again = load(TOOLS / name).added
    assert (rows()["label"].tolist(), votes()) == READINGS[name]
    assert (again.added, again.relabelled) == (0, 0)


def test_label_studios_shapes_hold_the_same_votes():
    for name in ("ls_fresh_JSON.json", "ls_fresh_CSV.csv", "ls_fresh_JSON_MIN.json"):
        load(TOOLS / name)
    assert (len(rows()), votes()) == (4, FRESH)


def test_another_control_can_give_the_labels():
    reader = Reader.open(TOOLS / "ls_two_JSON.json")
    chosen = reader.with_choices(label="topic", label_set=("earnings", "deals"))
    transfer.import_file(chosen, "d")
    assert rows()["label"].tolist() == ["earnings"] * 2
    assert json.loads(rows()["extras"][0]) == {"sentiment": "Positive"}


@pytest.mark.parametrize("path", sorted(TRIPS.glob("*_[ld][sc]_*")), ids=lambda path: path.name)
def test_a_round_trip_brings_back_the_new_votes_and_loses_nothing(path):
    name = path.name.partition("_")[0]
    first, second, third = SETS[name]
    load(TRIPS / f"{name}_sent.json", label_set=SETS[name])
    before = rows()
    assert load(path).added.added == 0
    load(path, "new")
    unchanged = ["text", "original_label", "date", "ticker", "company"]
    for dataset in ("d", "new"):
        assert rows(dataset)["label"].tolist() == [first, third, second, third, first, ""]
        assert rows(dataset)[unchanged].equals(before[unchanged])
        assert len(votes(dataset)) == 10


def test_label_studio_gets_one_annotation_for_a_settled_item_and_no_strangers():
    load(TRIPS / "sentiment_sent.json")
    annotations = [task["annotations"] for task in tasks("label-studio")]
    assert list(map(len, annotations)) == [1, 1, 1, 0, 1, 2]
    assert annotations[1][0]["result"][0]["value"] == {"choices": ["Positive"]}
    assert all(list(each) == ["result"] for task in annotations for each in task)


@pytest.mark.parametrize("tool", transfer.TOOLS)
def test_changing_a_settled_label_in_a_tool_settles_it_anew(make_dataset, tool):
    dataset = make_dataset("d", ["Profit rose", "Sales fell"], ["neutral", "negative"])
    events.label(items.find(dataset)["id"][:1], "negative", "cy", kind="settle")
    edited = tasks(tool)
    if tool == "doccano":
        edited[0]["label"] = ["positive"]
        lines = (json.dumps(task | {"id": at, "Comments": []}) for at, task in enumerate(edited))
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr("admin.jsonl", "\n".join(lines))
        data = content.getvalue()
    else:
        [annotation] = edited[0]["annotations"]
        annotation["updated_by"], annotation["result"][0]["value"]["choices"] = 2, ["Positive"]
        data = json.dumps(edited).encode()
    transfer.import_file(Reader("back", data), "d")
    assert rows()["label"].tolist() == ["positive", "negative"]
    assert len(votes()) == 2


def test_an_unlabelled_sentiment_dataset_comes_back_from_label_studio_as_sentiment(make_dataset):
    make_dataset("d", ["Profit rose", "Sales fell"])
    labelled = tasks("label-studio")
    for task, choice in zip(labelled, ["Positive", "Negative"], strict=True):
        task["annotations"] = [{"completed_by": 1, "result": [{"value": {"choices": [choice]}}]}]
    transfer.import_file(Reader("back.json", json.dumps(labelled).encode()), "new")
    assert datasets.get("new").labels == LABELS
    assert rows("new")["label"].tolist() == ["positive", "negative"]

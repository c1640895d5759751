import io
import itertools
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from finsent.errors import FinSentError
from finsent.files import writer
from finsent.files.reader import Reader
from finsent.store import activity, datasets, events, importing, items, transfer
from finsent.tasks.sentiment import LABELS

NAMES = (f"d{number}" for number in itertools.count())
TEXTS = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cn")), min_size=1).map(str.strip)
TRICKY = ["=1+1", "'=A1", "@ann", "-5", "NA", "a &amp; b", 'x,"y"\nz', "007", "<r>x</r>", "text"]


def load(name, content, dataset=None):
    dataset = dataset or next(NAMES)
    data = content.encode() if isinstance(content, str) else content
    return transfer.import_file(Reader(name, data), dataset).added, datasets.get(dataset)


def exported(dataset, kind):
    if kind in transfer.TOOLS:
        transfer.export_for_tool(dataset, kind, sink := io.BytesIO())
        return "export" + transfer.TOOLS[kind], sink.getvalue()
    return "export" + kind, writer.to_bytes(transfer.export_frames(dataset, history=True), kind)


def content(dataset):
    history = activity.changes(dataset)[["text", "annotator", "kind", "label", "at", "undone"]]
    return [
        frame.astype(str).fillna("").to_dict("list")
        for frame in (*transfer.export_frames(dataset), history)
    ]


@pytest.mark.parametrize("kind", [*writer.WRITERS, *transfer.TOOLS])
@settings(max_examples=8)
@given(st.lists(st.tuples(TEXTS.filter(bool), st.sampled_from([*LABELS, None])), min_size=1))
@example([(text, "neutral") for text in TRICKY * 2])
def test_importing_an_export_loses_nothing(kind, rows):
    frame = pd.DataFrame(rows, columns=["text", "label"]).assign(date="2024-03-01", ticker="A")
    frame["extras"] = [json.dumps({"source": text}) for text in frame["text"]]
    importing.add(name := next(NAMES), [frame])
    first = datasets.get(name)
    ids = items.find(first)["id"].tolist()
    events.label(ids[:2], "positive", "ann")
    events.label(ids[:1], "negative", "bob")
    events.revert("bob", batch=events.label(ids[-1:], "neutral", "cy").id)
    _, second = load(*exported(first, kind))
    assert content(second) == content(first)
    added, again = load(*exported(first, kind), name)
    assert (added.added, added.relabelled, content(again)) == (0, 0, content(first))


def test_changed_labels_survive_an_export_without_history(make_dataset):
    first = make_dataset("a", ["One thing", "Two things"], ["neutral", None])
    events.label(items.find(first)["id"], "positive", "ann")
    _, second = load("a.csv", writer.to_bytes(transfer.export_frames(first), ".csv"))
    assert content(second)[0] == content(first)[0]


def test_a_new_label_on_a_known_row_is_kept():
    load("a.txt", "Profit rose\nSales fell", "d")
    for _ in range(2):
        _, dataset = load("b.csv", "text,label\nProfit rose,positive", "d")
    assert items.find(dataset)["label"].fillna("").tolist() == ["positive", ""]
    assert len(activity.changes(dataset)) == 1


def test_formulas_stay_text_in_spreadsheets(make_dataset):
    dataset = make_dataset("f", ["=HYPERLINK(1)", "+1 up", "@me"])
    sheet = openpyxl.load_workbook(io.BytesIO(exported(dataset, ".xlsx")[1])).active
    assert [(c.value, c.data_type) for c in sheet["A"][1:2]] == [("=HYPERLINK(1)", "s")]
    cells = pd.read_csv(io.BytesIO(exported(dataset, ".csv")[1]))["text"]
    assert cells.tolist() == ["'=HYPERLINK(1)", "'+1 up", "'@me"]


def votes(dataset):
    return sorted(activity.changes(dataset)[["text", "annotator", "label"]].values.tolist())


def test_label_studio_keeps_who_labelled_what():
    def annotation(who, *choices, **more):
        results = [{"value": {"choices": [choice]}} for choice in choices]
        return {"completed_by": who, "result": results, **more}

    done = [annotation({"email": "a@x.test"}, "Positive"), annotation(7, "Positive")]
    dropped = [annotation(1, "Negative", was_cancelled=True), annotation(2)]
    tasks = [
        {"id": 1, "data": {"text": "Profit rose"}, "annotations": done},
        {"id": 2, "data": {"text": "Sales fell"}, "annotations": dropped},
    ]
    _, dataset = load("project.json", json.dumps(tasks))
    assert [who for _, who, _ in votes(dataset)] == ["Label Studio user 7", "a@x.test"]
    assert items.find(dataset)["label"].fillna("").tolist() == ["positive", ""]


def test_prodigy_takes_accepted_answers_only():
    lines = [
        {"text": "Profit rose", "accept": ["POS"], "answer": "accept", "_annotator_id": "ann"},
        {"text": "Profit rose", "label": "NEG", "answer": "reject", "_annotator_id": "bob"},
        {"text": "Sales fell", "accept": [], "answer": "accept"},
        {"text": "Costs flat", "label": "NEU", "answer": "ignore"},
    ]
    added, dataset = load("p.jsonl", "\n".join(map(json.dumps, lines)))
    assert (added.added, votes(dataset)) == (3, [["Profit rose", "ann", "positive"]])


def test_doccano_names_annotators_after_their_files():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for who, labels in {"ann": ["positive"], "bob": ["neutral"], "cy": []}.items():
            archive.writestr(
                f"{who}.jsonl", json.dumps({"id": 1, "text": "Up 1%", "label": labels})
            )
    _, dataset = load("export.zip", data.getvalue())
    assert votes(dataset) == [["Up 1%", "ann", "positive"], ["Up 1%", "bob", "neutral"]]


def test_a_failed_import_stores_nothing(any_database, numbered):
    def frames():
        yield pd.DataFrame({"text": numbered(50)})
        assert items.progress(datasets.get("old"))[1] == 1
        raise FinSentError("broken")

    load("a.txt", "First text", "old")
    for name in ("old", "new"):
        with pytest.raises(FinSentError):
            importing.add(name, frames())
    assert "new" not in datasets.every()
    added, dataset = load("a.txt", "Second text", "old")
    assert (added.added, items.progress(dataset)[1]) == (1, 2)

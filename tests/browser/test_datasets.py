"""Imports are deliberate and can be taken back, and one chosen dataset holds across pages."""

import re

import pytest
from playwright.sync_api import expect

from finsent.files.reader import Reader
from finsent.store import datasets, events, items, transfer
from tests.browser.driving import (
    IMPORT,
    choose,
    click_row,
    double_click,
    download,
    downloaded_rows,
    go,
    press,
    saved,
    shows,
    upload,
    view,
)

EXPORTS = ["CSV", "Excel", "JSON Lines", "Parquet", "Label Studio", "doccano"]


def chosen(page, name):
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value(name)
    expect(page).to_have_url(re.compile(f"dataset={name}"))


def test_only_import_imports_and_the_new_dataset_stays_chosen(page, serve):
    page.goto(f"{serve().url}/data")
    chosen(page, "sample")
    view(page, "Import a file")
    upload(page, "n.csv", "day;news;class\n01/02/2024;Profit rose;1\n03/04/2024;Sales fell;0\n")
    press(page, IMPORT)
    shows(page, "Nothing was imported")
    page.get_by_text("month-first", exact=True).click()
    choose(page, "1 means", "neutral")
    choose(page, "0 means", "negative")
    assert list(datasets.every()) == ["sample"]
    page.get_by_text("day-first", exact=True).click()
    choose(page, "1 means", "positive")
    shows(page, "Into a new dataset, n")
    double_click(page, IMPORT)
    shows(page, "2 rows added")
    expect(page.get_by_role("combobox", name="1 means")).to_have_value("positive")
    view(page, "Datasets")
    chosen(page, "n")
    row = downloaded_rows(page, "Download").iloc[0]
    assert (row["date"], row["label"]) == ("2024-02-01", "positive")

    go(page, "Evaluate")
    view(page, "Phrasing checks")
    view(page, "Confusion matrices")
    chosen(page, "n")
    go(page, "Label")
    page.get_by_label("Your name").fill("ann")
    page.keyboard.press("Enter")
    page.wait_for_selector("[data-testid=label-text]")
    page.reload()
    expect(page.get_by_test_id("label-text")).to_have_text("Profit rose")
    page.keyboard.press("1")
    saved(page)
    assert [items.progress(datasets.get(name))[0] for name in ("sample", "n")] == [0, 1]
    page.goto(page.url.replace("/label", "/evaluate"))
    chosen(page, "n")


def test_adding_is_asked_for_and_undone_and_a_dataset_is_managed(page, serve, make_dataset, sample):
    size, mine = items.progress(sample)[1], make_dataset("mine", ["Profit rose", "Sales fell"])
    events.label(items.find(mine)["id"], "neutral", "ann")
    url = serve().url
    page.goto(f"{url}/data")
    view(page, "Import a file")
    upload(page, "sample.csv", "text,label\nAcme opens a plant,positive\n")
    press(page, IMPORT)
    shows(page, "Nothing was imported, since sample exists")
    page.get_by_text("Add to it: sample").click()
    press(page, IMPORT)
    shows(page, "1 rows added")
    double_click(page, "Undo")
    shows(page, "Undid the import of sample.csv")
    assert items.progress(datasets.get("sample"))[1] == size

    view(page, "Manage")
    choose(page, "Dataset", "mine")
    page.get_by_label("New name").fill("ours")
    press(page, "Rename")
    chosen(page, "ours")
    double_click(page, re.compile("Archive$"))
    view(page, "Archived")
    choose(page, "Archived dataset", "ours")
    press(page, "Bring back")
    view(page, "Manage")
    press(page, "Delete…")
    shows(page, "erases its 2 items and 2 labels that people gave")
    double_click(page, "Delete ours for good")
    shows(page, "Deleted ours")
    assert list(datasets.stored()) == ["sample"]

    page.goto(f"{url}/label?dataset=ours&annotator=ann")
    for _ in range(2):
        shows(page, "There is no dataset ours")
        expect(page.get_by_test_id("label-text")).to_have_count(0)
        page.reload()


@pytest.mark.parametrize(
    "labels",
    [
        ("dovish", "hawkish"),
        ("Buy", "Hold", "Sell, hard", "*other*"),
        tuple(f"topic {letter}" for letter in "abcdefghijkl"),
    ],
    ids=len,
)
def test_a_dataset_with_its_own_labels_goes_all_the_way(page, serve, numbered, labels):
    texts, url = numbered(len(labels)), serve().url
    page.goto(f"{url}/data")
    view(page, "Import a file")
    lines = [f'{text},"{label}"' for text, label in zip(texts, labels, strict=True)]
    upload(page, "own.csv", "\n".join(["text,label", *lines]))
    page.get_by_text("Keep them as they are", exact=True).click()
    shows(page, f"with the labels {min(labels)}")
    press(page, IMPORT)
    shows(page, f"{len(labels)} rows added")
    dataset = datasets.get("own")
    assert set(dataset.labels) == set(labels)
    datasets.configure(dataset, guidelines=dataset.guidelines, overlap_percent=100)

    # Both give each item the next label in turn, but for the first, on which they differ.
    keys = "1234567890qw"[: len(labels)]
    for name, pressed in (("ann", keys), ("bob", keys[-1] + keys[1:])):
        page.goto(f"{url}/label?dataset=own&annotator={name}")
        for text, key in zip(texts, pressed, strict=True):
            expect(page.get_by_test_id("label-text")).to_have_text(text)
            page.keyboard.press(key)
        saved(page)
    view(page, "Review")
    expect(page.get_by_test_id("stMetric").filter(has_text="Conflicts")).to_contain_text("1")
    click_row(page, 0)
    press(page, dataset.labels[1])
    shows(page, "Settled “Firm b files report 0”")
    expected = [dataset.labels[1], *dataset.labels[1:]]
    for name in ("Browse", "History"):
        view(page, name)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    go(page, "Evaluate")
    shows(page, "No model has the labels of own")

    go(page, "Data")
    for kind in EXPORTS:
        choose(page, "Export as", kind)
        file = download(page, "Download")
        reader = Reader(file.suggested_filename, file.path().read_bytes())
        transfer.import_file(reader.with_choices(label_set=dataset.labels), kind)
        assert items.find(datasets.get(kind))["label"].tolist() == expected, kind


def test_labels_are_added_renamed_merged_and_unmerged(page, serve, make_dataset, numbered):
    make_dataset("d", numbered(3), ["a", "b", "c"], label_set=("a", "b", "c"))
    page.goto(f"{serve().url}/data?dataset=d")
    view(page, "Labels")
    page.get_by_label("New label").fill("unclear")
    double_click(page, "Add")
    choose(page, "Change", "a")
    page.get_by_label("Name", exact=True).fill("dovish")
    page.get_by_label("Description").fill("Points to lower rates")
    press(page, "Save")
    shows(page, "a is now dovish")
    choose(page, "Change", "c")
    press(page, "Remove")
    shows(page, "c is in use")
    choose(page, "Merge it into", "b")
    double_click(page, "Merge")
    shows(page, "Merged c into b")
    assert items.find(datasets.get("d"))["label"].tolist() == ["dovish", "b", "b"]
    press(page, "Undo")
    shows(page, "c is a label of its own again")
    assert datasets.get("d").labels == ("dovish", "b", "c", "unclear")
    go(page, "Label")
    shows(page, "Points to lower rates")

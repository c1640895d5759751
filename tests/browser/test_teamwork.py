"""A second click or a second person changes nothing but what was meant."""

import re

from finsent.models import versions
from finsent.progress import Progress
from finsent.store import datasets, events, items, jobs
from finsent.training.build import build
from finsent.training.options import Options
from tests.browser.driving import choose, click_row, double_click, press, shows, view


def labels(dataset):
    return items.find(dataset)["label"].fillna("").tolist()


def test_ticks_and_reverts_hold_while_a_colleague_labels(page, serve, make_dataset, numbered):
    dataset = make_dataset("d", numbered(6))
    ids = items.find(dataset)["id"].tolist()
    page.goto(f"{serve().url}/label?dataset=d&annotator=ann")
    view(page, "Browse")
    choose(page, "Status", "unreviewed")
    events.label(ids[:1], "neutral", "bob")
    click_row(page, 2, table=0)
    events.label(ids[1:2], "neutral", "bob")
    click_row(page, 3, across=150, table=0)
    shows(page, "Label the 2 ticked as")
    double_click(page, "negative")
    assert labels(dataset) == ["neutral", "neutral", "negative", "negative", "", ""]
    press(page, "Undo")
    shows(page, "Undone. 2 items now: unlabelled")
    assert labels(dataset) == ["neutral", "neutral", "", "", "", ""]

    events.label(ids[4:5], "positive", "cy")
    view(page, "History")
    events.label(ids[5:], "neutral", "bob")
    click_row(page, 0)
    events.label(ids[2:3], "neutral", "bob")
    double_click(page, "Revert the ticked changes")
    shows(page, "Reverted 1 change by cy")
    assert labels(dataset) == ["neutral", "neutral", "neutral", "", "", "neutral"]
    press(page, "Undo")
    shows(page, "Brought back 1 change")
    assert labels(dataset)[4] == "positive"

    choose(page, "Batch", re.compile("^cy"))
    events.label(ids[3:4], "neutral", "bob")
    double_click(page, "Revert the batch")
    shows(page, "Reverted 1 change of the batch of cy")
    assert labels(dataset) == ["neutral", "neutral", "neutral", "neutral", "", "neutral"]


def test_a_conflict_is_settled_under_review_and_can_be_settled_anew(page, serve, make_dataset):
    ids = items.find(dataset := make_dataset("d", ["Profit rose", "Sales fell"]))["id"]
    events.label(ids, "positive", "ann")
    events.label(ids, "neutral", "bob")
    page.goto(f"{serve().url}/label?dataset=d&annotator=cy")
    view(page, "Review")
    click_row(page, 0)
    double_click(page, "positive")
    shows(page, "Settled “Profit rose” as positive")
    assert labels(dataset) == ["positive", ""]
    view(page, "Settled")
    click_row(page, 0)
    press(page, "negative")
    shows(page, "Settled “Profit rose” as negative")
    assert labels(dataset) == ["negative", ""]


def test_a_double_click_starts_one_job_and_deletes_one_version(page, serve, sample):
    older, newest = (build("lr", Options(seed=seed), Progress()).version for seed in (1, 2))
    page.goto(f"{serve().url}/train")
    view(page, "Versions")
    choose(page, "Version", older)
    press(page, "Delete…")
    double_click(page, f"Delete {older} for good")
    shows(page, f"Deleted {older}")
    assert [card.version for card in versions.cards("lr")][:-1] == [newest]
    view(page, "One model")
    double_click(page, "Start training")
    shows(page, "Job 1")
    assert len(jobs.recent(jobs.TRAIN)) == 1


def test_guidelines_that_a_colleague_changed_are_not_overwritten_unseen(page, serve, make_dataset):
    dataset = make_dataset("d", ["Profit rose"])
    page.goto(f"{serve().url}/label?dataset=d")
    press(page, "Edit")
    page.get_by_role("textbox", name="Guidelines").fill("Mine")
    datasets.configure(dataset, guidelines="Theirs", overlap_percent=40)
    press(page, "Save")
    shows(page, "Someone else changed the guidelines")
    assert datasets.get("d").guidelines == "Theirs"
    press(page, "Save")
    shows(page, "Saved.")
    assert (datasets.get("d").guidelines, datasets.get("d").overlap_percent) == ("Mine", 40)

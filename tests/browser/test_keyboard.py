"""No label is lost, and none lands on an item that was not on screen."""

import time

import pytest
from playwright.sync_api import expect

from finsent.store import activity, datasets, items
from finsent.tasks.sentiment import LABELS
from tests.browser.driving import choose, downloaded_rows, go, saved, shows, view
from tests.test_quick import STANCES, TRUTH

# Notes what is on screen at each key, before the page's own listener runs.
WITNESS = """addEventListener("keydown", (event) => {
  const shown = document.querySelector("[data-testid=label-text]")?.textContent;
  (window.seen ??= []).push([shown, event.key]);
}, true)"""


class Annotator:
    def __init__(self, page, url, name="ann"):
        self.page, self.expected = page, {}
        page.add_init_script(WITNESS)
        page.goto(f"{url}/label?dataset=d&annotator={name}")

    def press(self, count):
        self.page.wait_for_selector("[data-testid=label-text]")
        for number in range(count):
            self.page.keyboard.press("123"[number % 3])
            time.sleep(0.03)
        for text, key in self.page.evaluate("window.seen.splice(0)"):
            if key in "123":
                assert text not in self.expected
                self.expected[text] = LABELS[int(key) - 1]

    def wait_until_saved(self):
        expect(self.page.get_by_test_id("label-saved")).to_have_text("✓ All saved")


def stored():
    rows = items.find(datasets.get("d"), status="reviewed", limit=10_000)
    return dict(zip(rows["text"], rows["label"], strict=True))


@pytest.fixture
def server(make_dataset, numbered, serve):
    make_dataset("d", numbered(1500))
    return serve()


def test_fast_keys_across_a_reload_and_a_page_switch(page, server):
    ann = Annotator(page, server.url)
    ann.press(70)
    page.reload()
    ann.press(70)
    page.get_by_role("link", name="Words").click()
    page.get_by_text("Strongest words").wait_for()
    page.keyboard.press("s")
    page.get_by_role("link", name="Label").click()
    ann.press(60)
    ann.wait_until_saved()
    assert stored() == ann.expected
    assert len(activity.changes(datasets.get("d"))) == len(ann.expected) == 200


def test_fast_keys_across_a_killed_server(page, server):
    ann = Annotator(page, server.url)
    ann.press(50)
    server.kill()
    ann.press(100)
    expect(page.get_by_test_id("label-saved")).to_contain_text("kept in this browser")
    server.start()
    page.reload()
    ann.press(50)
    ann.wait_until_saved()
    assert stored() == ann.expected
    assert len(activity.changes(datasets.get("d"))) == 200


def test_two_tabs_never_get_the_same_item(page, server):
    tabs = [Annotator(page, server.url), Annotator(page.context.new_page(), server.url)]
    for tab in tabs * 2:
        tab.press(50)
    tabs[1].wait_until_saved()
    assert stored() == tabs[0].expected | tabs[1].expected
    assert len(stored()) == 200


def test_undo_works_repeatedly_after_saving_and_after_a_reload(page, server):
    ann = Annotator(page, server.url)
    ann.press(30)
    ann.wait_until_saved()
    page.reload()
    page.wait_for_selector("[data-testid=label-text]")
    for _ in range(5):
        page.keyboard.press("z")
        assert page.get_by_test_id("label-text").inner_text() == ann.expected.popitem()[0]
    ann.press(175)
    ann.wait_until_saved()
    assert stored() == ann.expected
    assert len(stored()) == 200


def test_other_keys_buttons_and_typing_in_fields(page, server):
    ann = Annotator(page, server.url)
    page.wait_for_selector("[data-testid=label-text]")
    page.keyboard.type("asf123 odd\nh")
    page.locator("button[data-key='3']").click()
    page.get_by_label("Your name").press_sequentially("123")
    ann.wait_until_saved()
    history = activity.changes(datasets.get("d"))[::-1]
    assert history["kind"].tolist() == ["label", "skip", "flag", "label"]
    assert history["note"].iloc[2] == "123 odd"
    assert history["suggestion"].notna().tolist() == [True, True, True, False]


def test_a_phone_shows_the_card_with_its_ticker_and_date_and_every_label(page, server, sample):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(f"{server.url}/label?dataset=sample&annotator=ann")
    first = items.find(sample).iloc[0]
    source = page.get_by_test_id("label-source")
    expect(source).to_have_text(f"{first['ticker']} · {first['date']:%Y-%m-%d}")
    for key in "123":
        expect(page.locator(f"button[data-key='{key}']")).to_be_in_viewport(ratio=1)


def test_keys_and_undo_work_after_a_change_of_queue(page, server):
    ann = Annotator(page, server.url)
    ann.press(2)
    for queue in ("Flagged", "Unreviewed", "Unreviewed"):
        choose(page, "Queue", queue)
        if queue == "Flagged":
            shows(page, "This queue is empty")
            shows(page, "F flags an item in any other queue")
        else:
            page.wait_for_selector("[data-testid=label-text]")
    page.keyboard.press("z")
    expect(page.get_by_test_id("label-text")).to_have_text(ann.expected.popitem()[0])
    ann.press(3)
    ann.wait_until_saved()
    assert stored() == ann.expected
    expect(page.get_by_role("combobox", name="Queue")).to_have_value("Unreviewed")


def test_a_typed_note_is_kept_however_its_field_is_left(page, server, numbered):
    ann = Annotator(page, server.url)
    leaving = {
        "then a label": page.locator("button[data-key='3']").click,
        "then a skip": page.locator("button[data-key=s]").click,
        "then a reload": page.reload,
        "then another page": lambda: (go(page, "Words"), go(page, "Label")),
    }
    for (note, leave), text in zip(leaving.items(), numbered(4), strict=True):
        expect(page.get_by_test_id("label-text")).to_have_text(text)
        page.keyboard.type(f"f{note}")
        leave()
    page.wait_for_selector("[data-testid=label-text]")
    ann.wait_until_saved()
    flags = activity.changes(datasets.get("d")).query("kind == 'flag'")[::-1]
    assert flags[["note", "text"]].to_numpy().tolist() == [
        *map(list, zip(leaving, numbered(4), strict=True))
    ]
    assert stored() == {numbered(1)[0]: "positive"}


def test_suggestions_learn_while_labelling_and_the_rest_is_labelled(page, serve, make_dataset):
    make_dataset("d", list(TRUTH)[:190], label_set=tuple(STANCES))
    page.goto(f"{serve().url}/label?dataset=d&annotator=ann&queue=unsure")
    shown, given = page.get_by_test_id("label-text"), {}

    def label(count):
        for _ in range(count):
            text = shown.inner_text()
            assert text not in given
            given[text] = TRUTH[text]
            page.keyboard.press("1" if TRUTH[text] == "hawkish" else "2")
            time.sleep(0.1)

    shows(page, "Learning takes 10")
    label(40)
    shows(page, "have learnt from")
    label(40)
    shows(page, "The suggestion was right on")
    saved(page)
    assert stored() == given
    go(page, "Evaluate")
    view(page, "Is more labelling worth it?")
    shows(page, "The last doubling")
    rows = downloaded_rows(page, "Download with the rest labelled")
    assert rows["final_label_by"].eq("person").sum() == 80
    assert rows["final_label_by"].eq("model").sum() > 20

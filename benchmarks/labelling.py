"""The workbench in Chromium: `python -m benchmarks.labelling TEXTS [ITEMS]`."""

import sys
import time
from collections.abc import Callable

import numpy as np
from playwright.sync_api import Page

from benchmarks.harness import Server, chromium, settle
from benchmarks.workspace import headlines, scratch
from finsent.jobs import control
from finsent.labelling import scoring
from finsent.labelling.similar import similar
from finsent.progress import Progress
from finsent.store import datasets, importing
from finsent.ui.loop_view import QUEUES

_KEYS, _FIRST_LABELS, _UNLABELLED = 400, 40, 5000
# Between keys. The second is five times as fast as a quick annotator.
_PAUSE, _PAUSE_WHILE_LEARNING = 0.03, 0.1
# From the key's own time stamp to the frame that shows the next item.
_STOPWATCH = """addEventListener("keydown", (event) => {
  requestAnimationFrame(() => (window.waits ??= []).push(performance.now() - event.timeStamp));
}, true)"""
_SHOWN = """(before) => window.finsentLoop?.offer
  && JSON.stringify(window.finsentLoop.config.queue) !== before"""


def _opening(page: Page, name: str, action: Callable[[], object]) -> None:
    before = page.evaluate("JSON.stringify(window.finsentLoop.config.queue)")
    started = time.perf_counter()
    action()
    page.wait_for_function(_SHOWN, arg=before)
    print(f"{name}: {(time.perf_counter() - started) * 1000:.0f} ms", flush=True)
    settle(page, 600)


def _keys(page: Page, name: str, pause: float) -> None:
    page.evaluate("window.waits = []")
    stamps = set()
    for number in range(_KEYS):
        page.keyboard.press("123"[number % 3])
        stamps.add(page.evaluate("window.finsentLoop.offer.learnt"))
        time.sleep(pause)
    median, p95 = np.percentile(page.evaluate("window.waits"), [50, 95])
    print(f"{name}: median {median:.1f} ms, p95 {p95:.1f} ms; refits seen: {len(stamps) - 1}")


def _keys_while_learning(page: Page, url: str) -> None:
    """On unlabelled items, in the queue that each refit orders anew."""
    page.goto(f"{url}/label?dataset=new&annotator=a")
    page.wait_for_selector("[data-testid=label-text]")
    for number in range(_FIRST_LABELS):
        page.keyboard.press("123"[number % 3])
    page.get_by_text("Suggestions have learnt").wait_for(timeout=120_000)
    page.get_by_role("combobox", name="Queue").click()
    _opening(page, QUEUES["unsure"], page.get_by_role("option", name=QUEUES["unsure"]).click)
    page.get_by_test_id("label-text").click()
    _keys(page, "Key to next item while quick refits", _PAUSE_WHILE_LEARNING)


def main(source: str, count: str = "100000") -> None:
    with scratch() as folder, chromium() as browser:
        rows = headlines(source, int(count))
        importing.add("d", [rows[["text", "label"]]])
        started = time.perf_counter()
        control.score(dataset := datasets.get("d"))
        while control.unfinished():
            time.sleep(1)
        print(f"Scoring the queues, in the background: {time.perf_counter() - started:.0f} s")
        importing.add("new", [rows[["text"]].head(_UNLABELLED).assign(label=None)])
        scoring.score(datasets.get("new"), Progress())
        server, page = Server(folder).start(), browser.new_page()
        try:
            page.add_init_script(_STOPWATCH)
            page.goto(f"{server.url}/label?dataset=d&annotator=a")
            page.wait_for_selector("[data-testid=label-text]")
            settle(page, 2000)
            _keys(page, "Key to next item", _PAUSE)
            for kind in (
                "wrong",
                "disagree",
                "unsure",
                "flagged",
                "skipped",
                "unreviewed",
                "search",
            ):
                page.get_by_role("combobox", name="Queue").click()
                option = page.get_by_role("option", name=QUEUES[kind])
                option.hover()
                _opening(page, QUEUES[kind], option.click)
            for words in ("profit", "uranium strike", "zzzq", "société"):
                page.get_by_label("Words to find").fill(words)
                _opening(page, f"Search for {words}", lambda: page.keyboard.press("Enter"))
            _keys_while_learning(page, server.url)
        finally:
            server.kill()
        similar(dataset, "A first call, which loads the models")
        started = time.perf_counter()
        similar(dataset, "Airline cuts forecast as fuel prices climb")
        print(f"Items like this one (library): {(time.perf_counter() - started) * 1000:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])

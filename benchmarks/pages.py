"""Launch, paste, What if, the API, every page and memory: `python -m benchmarks.pages TEXTS`."""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import psutil
import requests
from playwright.sync_api import Page

from benchmarks.harness import Server, chromium, settle
from benchmarks.workspace import headlines, scratch
from finsent.jobs import control
from finsent.store import importing
from finsent.training.options import Options

_DRAWN = {
    "Label": {"[data-testid=label-text]": 1},
    "Words": {".fs-ranking": 6},
    "Evaluate": {".js-plotly-plot .heatmaplayer image": 1, ".fs-board": 1},
    "Data": {".js-plotly-plot .barlayer .trace": 6, "[data-testid=stImage] img": 3},
    "Train": {"[data-testid=stColumn] strong": 4},
    "Compare": {"[data-model]": 4},
}
# Checked on every frame: a locator's own waiting backs off to half a second.
_IS_DRAWN = """([name, parts]) => document.querySelector(".fs-heading h1")?.textContent === name
  && Object.entries(parts).every(([part, least]) => least <= [...document.querySelectorAll(part)]
    .filter((found) => !found.closest("[data-stale=true]")).length)"""
_HAS_VERDICTS = """(text) => document.querySelector(".fs-text")?.textContent === text
  && document.querySelectorAll("[data-model]").length === 4"""
# The page's own clock, from the next key or click until four cards show the words of the new text.
_TIME_THE_EDIT = """(kind) => {
  const shown = (part) => document.querySelector(part)?.textContent;
  const before = shown(".fs-pair .edited");
  window.edit = new Promise((resolve) => {
    const start = ({ timeStamp }) => {
      const check = () => {
        const text = shown(".fs-pair .edited");
        const cards = [...document.querySelectorAll("[data-model] .fs-shaded")];
        const answers = cards.filter((card) => card.textContent === text);
        if (text !== before && answers.length === 4) resolve(performance.now() - timeStamp);
        else requestAnimationFrame(check);
      };
      check();
    };
    addEventListener(kind, start, { once: true, capture: true });
  });
}"""
_MOST_EDITED_WORDS = 25


def milliseconds(action: Callable[[], object]) -> int:
    started = time.perf_counter()
    action()
    return round((time.perf_counter() - started) * 1000)


def _paste(page: Page, text: str) -> int:
    page.locator("textarea").fill(text)

    def submit() -> None:
        page.keyboard.press("Control+Enter")
        page.wait_for_function(_HAS_VERDICTS, arg=text)

    return milliseconds(submit)


def _edit(page: Page, event: str, action: Callable[[], None]) -> int:
    settle(page, 400)
    page.evaluate(_TIME_THE_EDIT, event)
    action()
    return round(page.evaluate("window.edit"))


def _what_if(page: Page, texts: list[str]) -> None:
    """For each text, three keys, none of whose results is cached, and its first one-click edit."""
    times: dict[str, list[int]] = {"a key": [], "a click": []}
    for text in texts:
        _paste(page, text)
        settle(page, 400)
        if page.locator("[data-model] .fs-shaded").count() < 4:
            continue
        page.get_by_test_id("stButtonGroup").get_by_text("What if").click()
        page.get_by_role("textbox", name="Edit the text").press("End")
        page.keyboard.press("Space")
        for key in "not":
            times["a key"].append(_edit(page, "keydown", partial(page.keyboard.press, key)))
        for edit in page.locator(".fs-list td button").all()[:1]:
            times["a click"].append(_edit(page, "click", edit.click))
    for kind, each in times.items():
        median, high = np.percentile(each, [50, 95])
        print(f"What if, {kind} to four answers: median {median:.0f} ms, p95 {high:.0f} ms")


def _tour(page: Page, title: str) -> None:
    def visit(name: str) -> None:
        page.get_by_role("link", name=name).dispatch_event("click")
        page.wait_for_function(_IS_DRAWN, arg=[name, _DRAWN[name]])

    times = {}
    for name in _DRAWN:
        times[name] = milliseconds(partial(visit, name))
        settle(page, 800)
    print(f"{title}, ms: {times}", flush=True)


def _rest(server: Server) -> None:
    """Until background scoring has ended."""
    while control.unfinished() or psutil.Process(server.process.pid).cpu_percent(1) > 30:
        time.sleep(1)


def main(source: str, interactions: str = "2000") -> None:
    with scratch() as folder, chromium() as browser:
        rows = headlines(source, 100_000, seed=2)
        texts = [
            " ".join(text.split()) for text in rows["text"] if text.isascii() and "&" not in text
        ]
        texts = [text for text in texts if len(text) < 200]
        page, server = browser.new_page(viewport={"width": 1400, "height": 950}), Server(folder)

        def launch() -> None:
            page.goto(f"{server.start().url}/?annotator=a")
            page.wait_for_selector("[data-model=transformer]")

        try:
            print(f"Launch to first prediction: {milliseconds(launch)} ms")
            settle(page, 1000)
            pasted = []
            for text in texts[:20]:
                pasted.append(_paste(page, text))
                settle(page, 400)
            print(f"Paste to verdicts: median {np.median(pasted)} ms, slowest {max(pasted)} ms")
            headlines_to_edit = [t for t in texts[300:400] if len(t.split()) <= _MOST_EDITED_WORDS]
            _what_if(page, headlines_to_edit[:15])
            post = partial(requests.Session().post, f"{server.url}/api/predict")
            calls = [milliseconds(partial(post, json={"texts": [text]})) for text in texts[20:220]]
            print(f"API, one headline: median and p95 {np.percentile(calls, [50, 95])} ms")
            print(f"API, 1,000: {milliseconds(partial(post, json={'texts': texts[:1000]}))} ms")
            page.goto(f"{server.url}/label?annotator=a")
            settle(page)
            page.get_by_role("link", name="Compare").click()
            _rest(server)
            _tour(page, "New workspace, first visit")
            importing.add("d", [rows[["text", "label"]]])
            page.goto(f"{server.url}/label?annotator=a&dataset=d")
            settle(page)
            page.get_by_role("link", name="Compare").click()
            _rest(server)
            _tour(page, "100,000 items, first visit")
            _rest(server)
            _tour(page, "100,000 items, again")
            job = control.train("cnn", Options(epochs=200), activate=False)
            time.sleep(15)
            _tour(page, "100,000 items, while a job trains")
            control.cancel(job)
            for number, text in enumerate(texts[2000 : 2001 + int(interactions)]):
                _paste(page, text)
                if number % 500 == 0:
                    memory = psutil.Process(server.process.pid).memory_info().rss
                    print(f"Server memory after {number} pastes: {memory / 1e6:.0f} MB", flush=True)
        finally:
            server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])

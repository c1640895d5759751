import json
import re
from urllib.parse import quote

import psutil
from playwright.sync_api import expect

from benchmarks.harness import settle
from finsent.settings import ROOT
from finsent.store import datasets, events, items
from tests.browser.driving import click_point, click_row, go, paste, press, view

PAGES = sorted({path.stem.title() for path in (ROOT / "pages").glob("*.py")} - {"Compare"})
# The browser blocks a request that breaks the server's policy, and tells only the page.
REPORT_BLOCKED = "addEventListener('securitypolicyviolation', (e) => blocked(e.blockedURI))"
HOSTILE = "$AAPL/$TSLA ![x](/x.png) <img src=/y.png> **b** =1+1"


def visit_every_view(page):
    settle(page)
    group = page.locator("[data-testid=stButtonGroup]").first
    for name in group.locator("button").all_inner_texts() if group.count() else [None]:
        if name:
            view(page, name.strip())
        assert page.locator("[data-testid=stAlertContentError]").all_inner_texts() == [], name
        assert page.locator(".katex, img[src$='/x.png'], img[src$='/y.png']").count() == 0


def test_paste_correct_retrain_activate(page, serve):
    server, headline = serve(), "Zentrix moves its head office to Leeds"
    page.goto(server.url)
    paste(page, headline)
    expect(page.locator(".fs-text")).to_have_text(headline)
    verdict = page.locator("[data-model=lr] .fs-label")
    expect(page.locator("[data-model]")).to_have_count(4)
    expect(verdict).to_contain_text("neutral")
    press(page, "negative")
    expect(page.get_by_text("Saved as negative")).to_be_visible()
    trainer = page.context.new_page()
    trainer.goto(f"{server.url}/train")
    expect(trainer.get_by_text("Has not seen 1 correction")).to_have_count(4)
    view(trainer, "One model")
    trainer.get_by_text("Activate it, unless").click()
    settle(trainer)
    press(trainer, "Start training")
    expect(trainer.get_by_text("Corrections it gets right: 1 of 1").first).to_be_visible()
    expect(verdict).to_contain_text("neutral")
    press(trainer, "Activate")
    expect(verdict).to_contain_text("negative")
    libraries = [mapping.path for mapping in psutil.Process(server.process.pid).memory_maps()]
    assert not [path for path in libraries if "tensorflow" in path]


def test_every_view_works_and_asks_for_nothing_from_elsewhere(page, serve, monkeypatch, tmp_path):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.setenv("HOME", str(home := tmp_path / "user"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    home.mkdir()
    server, elsewhere = serve(), []

    def stop(route):
        elsewhere.append(route.request.url)
        route.abort()

    page.route(re.compile(f"^(?!{re.escape(server.url)}/)"), stop)
    page.expose_function("blocked", lambda address: elsewhere.append(address))
    page.add_init_script(REPORT_BLOCKED)
    page.goto(f"{server.url}/?annotator=ann")
    press(page, "Compare")
    expect(page.get_by_text("There is no text to compare")).to_be_visible()
    for example, last in (("Example article", "Document"), ("Example file", "By aspect")):
        press(page, example)
        expect(page.get_by_text(last, exact=True)).to_be_visible()
        visit_every_view(page)
    for name in PAGES:
        go(page, name)
        visit_every_view(page)
        assert page.locator("link[rel~=icon]").get_attribute("href").startswith("data:")
    view(page, "Trace a text")
    page.get_by_role("textbox", name="Text").fill("12345 67%")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No verdict")).to_be_visible()
    assert "Traceback" not in server.log.read_text()
    assert elsewhere == []
    # ONNX Runtime queues its reports here before it sends them.
    assert not list(home.rglob(".onnxruntime"))


def test_a_matrix_cell_lists_rows_that_can_be_corrected_and_undone(page, serve):
    page.goto(f"{serve().url}/evaluate")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    settle(page, 1000)
    click_point(page, page.locator(".js-plotly-plot").first.locator(".point").first)
    expect(page.get_by_text("Labelled ▼ negative, and lr says ▼ negative")).to_be_visible()
    settle(page, 800)
    click_row(page, -1)
    expect(page.get_by_text("is not trained on")).to_be_visible()
    press(page, "neutral")
    expect(page.get_by_text("items as neutral")).to_be_visible()
    assert items.progress(datasets.get("sample"))[0] > 5
    press(page, "Undo")
    assert items.progress(datasets.get("sample"))[0] == 0


def test_chart_code_loads_ahead_but_never_under_an_annotator(page, serve):
    loaded = """() => performance.getEntriesByType("resource").some((r) => /Plotly/.test(r.name))"""
    page.add_init_script("performance.setResourceTimingBufferSize(5000)")
    page.goto(f"{serve().url}/label?annotator=ann")
    expect(page.get_by_test_id("label-text")).to_be_visible()
    settle(page, 2500)
    assert not page.evaluate(loaded)
    page.get_by_role("link", name="Compare").click()
    page.wait_for_function(loaded)


def test_users_text_stays_text(page, serve, make_dataset, tmp_path):
    dataset = make_dataset(HOSTILE, [HOSTILE, f"{HOSTILE} again"], ["neutral"] * 2)
    events.label(items.find(dataset)["id"][1:], "positive", HOSTILE)
    url, linked = serve().url, f"?dataset={quote(HOSTILE)}&annotator={quote(HOSTILE)}"
    page.goto(f"{url}/label{linked}")
    expect(page.get_by_test_id("label-text")).to_have_text(HOSTILE)
    for name in ("label", "data", "words"):
        page.goto(f"{url}/{name}{linked}")
        visit_every_view(page)
    page.goto(url)
    paste(page, HOSTILE)
    expect(page.locator(".fs-text")).to_have_text(HOSTILE)
    records = json.dumps([{"text": f"Up {n}", "ticker": HOSTILE} for n in "ab"]).encode()
    upload = {"name": "a.json", "mimeType": "application/json", "buffer": records}
    page.locator("input[type=file]").set_input_files(upload)
    view(page, "By ticker")
    expect(page.locator(".ytick text")).to_have_text(f"“{HOSTILE}”")
    name = "$A$B **b** <i>c :smile: ![x](x).pdf"
    page.locator("input[type=file]").set_input_files(upload | {"name": name, "buffer": b"%PDF"})
    error = page.get_by_test_id("stAlertContentError")
    expect(error).to_contain_text("is a broken PDF")
    assert error.inner_text().replace("\u2060", "").startswith(name)

"""Nothing leaves the machine unasked, and no other page can frame the app."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from benchmarks.harness import settle
from finsent.settings import ROOT

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py") if path.stem != "compare")
# The browser blocks a request that breaks the server's policy, and tells only the page.
REPORT_BLOCKED = "addEventListener('securitypolicyviolation', (e) => blocked(e.blockedURI))"


def test_no_page_asks_for_anything_from_elsewhere(page, serve, monkeypatch, tmp_path):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    monkeypatch.setenv("HOME", str(home := tmp_path / "user"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    home.mkdir()
    url, elsewhere = serve().url, []

    def stop(route):
        elsewhere.append(route.request.url)
        route.abort()

    page.route(lambda address: not address.startswith(url), stop)
    page.expose_function("blocked", lambda address: elsewhere.append(address))
    page.add_init_script(REPORT_BLOCKED)
    for name in ["", *PAGES]:
        page.goto(f"{url}/{name}?annotator=ann")
        settle(page)
        for view in page.get_by_test_id("stButtonGroup").first.locator("button").all():
            if view.count():
                view.click()
                settle(page)
        icon = page.locator("link[rel~=icon]").get_attribute("href")
        assert icon.startswith("data:")
    assert elsewhere == []
    # ONNX Runtime queues its reports here before it sends them.
    assert not list(home.rglob(".onnxruntime"))


def test_a_page_on_another_port_cannot_frame_the_app(page, serve, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{serve().url}/label"></iframe>')
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        other.shutdown()
    expect(page.locator("iframe")).to_have_count(1)
    assert page.frames[1].url.startswith("chrome-error:")

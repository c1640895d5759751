"""No other page can frame the app."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect


def test_a_page_on_another_port_cannot_frame_the_app(page, serve, tmp_path):
    (tmp_path / "index.html").write_text(f'<iframe src="{serve().url}/label"></iframe>')
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        other.shutdown()
    expect(page.locator("iframe")).to_have_count(1)
    assert page.frames[1].url.startswith("chrome-error:")

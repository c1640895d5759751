"""The download button, on a page of its own behind the app's routes and guard."""

import sys

import requests
from playwright.sync_api import expect

TOKEN = "a-token-for-the-tests"
APP = """
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from finsent.errors import FinSentError
from finsent.server.guard import Guard
from finsent.server import routes
from finsent.ui import downloads, oidc


def refuse():
    raise FinSentError("Excel holds <b>too few</b> rows. Choose CSV.")


def main():
    with st.container(horizontal=True):
        downloads.button("Download CSV", Path("stored").read_bytes, "Zürich's 100%.csv")
        downloads.button("Download Excel", refuse, "rows.xlsx")


guard = Middleware(Guard, base="", oidc=oidc.configured)
app = st.App(main, routes=routes.under(""), middleware=[guard])
"""
LAUNCH = """
import sys
from streamlit.web import cli
cli.main(["run", "offering.py", "--server.address=127.0.0.1", f"--server.port={sys.argv[-1]}",
          "--browser.gatherUsageStats=false"])
"""


def test_a_download_holds_the_current_bytes_or_says_why_it_failed(page, serve, configure, tmp_path):
    configure(access_token=TOKEN)
    (tmp_path / "offering.py").write_text(APP, encoding="utf-8")
    server = serve(command=[sys.executable, "-c", LAUNCH])
    page.goto(server.url)
    page.get_by_label("Access token").fill(TOKEN)
    page.keyboard.press("Enter")

    # Both have one length, and differ where Streamlit's samples of a large file do not look.
    for label in (b"positive", b"negative"):
        content = b"a" * 300_000 + label + b"a" * 2_000_000
        (tmp_path / "stored").write_bytes(content)
        with page.expect_download() as download, page.expect_request("**/api/download") as asked:
            page.get_by_role("button", name="Download CSV", exact=True).click()
        assert download.value.path().read_bytes() == content
        assert download.value.suggested_filename == "Zürich's 100%.csv"

    page.get_by_role("button", name="Download Excel").click()
    expect(page.get_by_role("alert")).to_have_text("Excel holds <b>too few</b> rows. Choose CSV.")
    without_sign_in = requests.post(asked.value.url, asked.value.post_data, timeout=9)
    assert without_sign_in.status_code == 401

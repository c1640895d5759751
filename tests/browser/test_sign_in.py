import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from playwright.sync_api import expect

from benchmarks.harness import free_port, settle
from finsent.store import events

EMAIL = "ann@example.test"


@pytest.fixture
def provider():
    """An OIDC provider on loopback that signs everyone in as one person."""
    pytest.importorskip("authlib", reason="the oidc extra is not installed")
    from joserfc import jwk, jwt

    key, asked = jwk.RSAKey.generate_key(2048, {"kid": "k"}), {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            if address.path == "/authorize":
                asked.update(parse_qsl(address.query))
                self.send_response(302)
                self.send_header(
                    "Location", f"{asked['redirect_uri']}?code=c&state={asked['state']}"
                )
                self.end_headers()
                return
            ends = {"authorization_endpoint": f"{url}/authorize", "token_endpoint": url}
            self.answer(issuer=url, jwks_uri=url, keys=[key.as_dict(private=False)], **ends)

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            claims = {"iss": url, "aud": "finsent", "sub": "1", "email": EMAIL}
            claims |= {"iat": int(time.time()), "exp": int(time.time()) + 600}
            signed = jwt.encode(
                {"alg": "RS256", "kid": "k"}, claims | {"nonce": asked["nonce"]}, key
            )
            self.answer(access_token="a", token_type="Bearer", id_token=signed)

        def answer(self, **body):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield url
        server.shutdown()


def label_one(page):
    page.wait_for_selector("[data-testid=label-text]")
    page.keyboard.press("1")
    expect(page.get_by_test_id("label-saved")).to_have_text("✓ All saved")


def test_oidc_guards_deep_links_and_names_the_annotator(page, serve, provider, tmp_path):
    port = free_port()
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f"""[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "{"x" * 40}"
client_id = "finsent"
client_secret = "secret"
server_metadata_url = "{provider}"
""")
    url = serve(port=port).url
    for route in ("predict", "label/events"):
        body = {"ticket": "made up", "events": []}
        assert requests.post(f"{url}/api/{route}", json=body, timeout=9).status_code == 401
    page.goto(f"{url}/label?annotator=other")
    page.get_by_role("button", name="Sign in").click()
    settle(page)
    page.goto(f"{url}/label?annotator=other")
    label_one(page)
    assert events.annotators() == [EMAIL]


def test_the_token_form_leads_on_to_the_deep_link(page, serve, configure):
    configure(access_token="a-token-for-the-tests")
    page.goto(f"{serve().url}/label?annotator=bob")
    page.get_by_label("Access token").fill("a-token-for-the-tests")
    page.keyboard.press("Enter")
    label_one(page)
    assert events.annotators() == ["bob"]

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import free_port, settle
from finsent.store import annotators

EMAIL = "ann@example.test"


@pytest.fixture
def person():
    return {"email": EMAIL, "email_verified": True}


@pytest.fixture
def provider(person):
    """An OIDC provider on loopback that signs everyone in as `person`."""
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
            claims = {"iss": url, "aud": "finsent", "sub": "1", **person}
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


@pytest.fixture
def oidc_server(serve, provider, configure, tmp_path):
    port = free_port()
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text(f"""[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "{"x" * 40}"
client_id = "finsent"
client_secret = "secret"
server_metadata_url = "{provider}"
""")
    configure(allowed_users="example.test")
    return serve(port=port)


def sign_in(page):
    page.get_by_role("button", name="Sign in").click()


def sign_out(page):
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_oidc_keeps_the_deep_link_names_the_annotator_and_signs_out(page, oidc_server, person):
    page.goto(link := f"{oidc_server.url}/label?dataset=sample&annotator=other")
    sign_in(page)
    with page.expect_request("**/api/label/events") as saving:
        label_one(page)
    assert page.url == link
    assert annotators.every() == [EMAIL]

    def status_from_anns_tab():
        return page.request.post(saving.value.url, data=saving.value.post_data).status

    assert status_from_anns_tab() == 200
    sign_out(page)
    assert status_from_anns_tab() == 401
    person["email"] = "bob@example.test"
    sign_in(page)
    settle(page)
    assert status_from_anns_tab() == 401


def test_oidc_guards_every_route_from_strangers(page, oidc_server, person):
    url = oidc_server.url
    paths = ["/", "/media/x.csv", "/_stcore/metrics", "/_stcore/upload_file/a/b", "/api/download"]
    for path in [*paths, "/api/predict", "/api/label/events"]:
        assert requests.get(url + path, timeout=9).status_code == 401
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{oidc_server.port}/_stcore/stream")

    page.goto(url)
    for claims, reason in (
        ({"email": "eve@other.test"}, "eve@other.test may not use"),
        ({"email": EMAIL, "email_verified": False}, "has not verified"),
    ):
        person.update(claims)
        sign_in(page)
        expect(page.get_by_text(reason)).to_be_visible()
        assert {page.request.get(url + path).status for path in paths} == {401, 403}
        sign_out(page)


def test_the_token_form_leads_on_to_the_deep_link_and_signs_out(page, serve, configure):
    configure(access_token="a-token-for-the-tests")
    url = serve().url
    page.goto(f"{url}/label?annotator=b%00ob")
    page.get_by_label("Access token").fill("a-token-for-the-tests")
    page.keyboard.press("Enter")
    label_one(page)
    expect(page.get_by_label("Your name")).to_have_value("bob")
    assert annotators.every() == ["bob"]
    sign_out(page)
    assert page.request.get(f"{url}/api/health").status == 401

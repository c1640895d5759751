import json
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import free_port, settle, wait_for_port
from finsent.settings import ROOT
from finsent.store import annotators
from tests.browser.driving import download, go

EMAIL = "ann@example.test"
TOKEN = "a-token-for-the-tests"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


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
def use_oidc(provider, configure, tmp_path):
    def write_secrets(public_url):
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(f"""[auth]
redirect_uri = "{public_url}/oauth2callback"
cookie_secret = "{"x" * 40}"
client_id = "finsent"
client_secret = "secret"
server_metadata_url = "{provider}"
""")
        configure(allowed_users="example.test")

    return write_secrets


@pytest.fixture
def oidc_server(serve, use_oidc):
    port = free_port()
    use_oidc(f"http://127.0.0.1:{port}")
    return serve(port=port)


@pytest.fixture
def nginx(tmp_path):
    """Runs the manual's own `location` block, which sends the host without its port."""
    if not NGINX:
        pytest.skip("nginx is not installed")
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    location = manual.partition("```nginx")[2].partition("```")[0]
    assert "Host $host;" in location
    started = []

    def start(port, upstream):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        block = location.replace("http://127.0.0.1:8501", upstream)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {block} }} }}"
        )
        started.append(subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf"]))
        wait_for_port(port, started[-1])

    yield start
    for process in started:
        process.terminate()
        process.wait()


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


@pytest.mark.parametrize("base", ["/finsent", ""], ids=["base path", "path cut off by the proxy"])
def test_behind_nginx_the_token_form_leads_on_to_the_deep_link(page, serve, configure, nginx, base):
    configure(access_token=TOKEN)
    server, port = serve(options=["--base-path", base]), free_port()
    nginx(port, server.url if base else f"{server.url}/")
    url = f"http://127.0.0.1:{port}/finsent"
    page.goto(f"{url}/label?annotator=b%00ob")
    page.get_by_label("Access token").fill(TOKEN)
    page.keyboard.press("Enter")
    label_one(page)
    expect(page.get_by_label("Your name")).to_have_value("bob")
    assert annotators.every() == ["bob"]
    assert page.request.post(f"{url}/api/predict", data={"texts": ["Profit rose"]}).ok

    another_port = {"Origin": f"http://127.0.0.1:{port + 1}"}
    assert page.request.post(f"{url}/api/predict", headers=another_port).status == 403

    go(page, "Data")

    assert download(page, "Download").suggested_filename == "sample.csv"
    go(page, "Compare")
    sign_out(page)
    assert page.url == f"{url}/"
    assert "access token" in page.request.get(f"{url}/api/health").json()["error"]


def test_oidc_works_behind_nginx_under_a_base_path(page, serve, use_oidc, nginx):
    port = free_port()
    use_oidc(url := f"http://127.0.0.1:{port}/finsent")
    nginx(port, serve(options=["--base-path", "finsent"]).url)
    page.goto(link := f"{url}/label?dataset=sample")
    sign_in(page)
    label_one(page)
    assert page.url.startswith(link)
    assert annotators.every() == [EMAIL]
    sign_out(page)

import http.client

import psutil
import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from finsent.errors import FinSentError
from finsent.models import versions
from finsent.progress import Progress
from finsent.server import access
from finsent.server.routes import TICKET
from finsent.settings import MAX_API_BYTES, settings
from finsent.store import annotators
from finsent.training.build import build
from finsent.training.options import Options

TOKEN = "a-token-for-the-tests"


def predict(server, body, **options):
    return requests.post(f"{server.url}/api/predict", json=body, timeout=60, **options)


def test_the_api_predicts_validates_and_follows_activation(serve, sample):
    server = serve()
    [row] = predict(server, {"texts": ["=Profit rose"], "models": ["lr"]}).json()["predictions"]
    assert list(row) == ["text", "lr_label", "lr_negative", "lr_neutral", "lr_positive"]
    assert (row["text"], row["lr_label"]) == ("=Profit rose", "positive")
    bad = [{}, [], {"texts": "a"}, {"texts": [1]}, {"texts": [" "]}, {"texts": ["a"] * 1001}]
    for body in [*bad, {"texts": ["a"], "models": ["../x"]}]:
        answer = predict(server, body)
        assert (answer.status_code, list(answer.json())) == (422, ["error"])
    assert predict(server, {"texts": ["a" * 3_000_000]}).status_code == 413
    assert requests.get(f"{server.url}/api/predict", timeout=9).status_code == 405
    versions.activate(version := build("lr", Options(), Progress()).version)
    assert requests.get(f"{server.url}/api/health", timeout=9).json()["models"]["lr"] == version
    listening = [c for c in psutil.Process(server.process.pid).net_connections() if not c.raddr]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_foreign_hosts_and_origins_are_refused(serve):
    server = serve()
    for header, value in (("Host", "other.test"), ("Origin", "http://other.test")):
        for path in ("/", "/label", "/api/health"):
            answer = requests.get(server.url + path, headers={header: value}, timeout=9)
            assert answer.status_code in (400, 403)
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", origin="http://other.test")


def test_a_token_guards_pages_sockets_and_routes(serve, configure):
    configure(access_token=TOKEN)
    server, visitor = serve(), requests.Session()
    for path in ("/", "/label?dataset=sample", "/api/health", "/api/label/events", "/media/x"):
        assert visitor.get(server.url + path).status_code == 401
    with pytest.raises(InvalidStatus):
        connect(f"ws://127.0.0.1:{server.port}/_stcore/stream")
    assert predict(server, {"texts": ["Up"]}, headers={"Authorization": f"Bearer {TOKEN}"}).ok
    assert visitor.post(f"{server.url}/label?a=1", {"token": "wrong"}).status_code == 401
    assert visitor.post(f"{server.url}/label?a=1", {"token": TOKEN}).url.endswith("/label?a=1")
    assert visitor.get(f"{server.url}/api/health").ok


def test_the_api_gives_null_for_no_verdict_and_names_a_broken_version(serve):
    server = serve()
    body = {"texts": ["Акции рухнули", "12345 67%", "Profit rose"], "score": True}
    *unreadable, readable = predict(server, body).json()["predictions"]
    assert {row[name] for row in unreadable for name in readable if name != "text"} == {None}
    assert None not in readable.values()

    (settings().folder("active") / "lr").write_text("lr-that-is-gone")
    for answer in (predict(server, body), requests.get(f"{server.url}/api/health", timeout=9)):
        assert answer.status_code == 503
        assert "lr-that-is-gone" in answer.json()["error"]


def start_largest_request(server):
    """Its body never comes, so it holds its place for as long as the test needs."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=9)
    connection.request("POST", "/api/predict", headers={"Content-Length": MAX_API_BYTES})
    return connection


def test_past_the_bound_scoring_is_refused_and_labels_are_still_saved(serve, sample):
    server, large = serve(), {"texts": ["Profit rose. " * 600], "models": ["lr"]}
    waiting = [start_largest_request(server) for _ in range(4)]
    assert predict(server, {"texts": ["Profit rose"], "models": ["lr"]}).ok
    refused = predict(server, large)
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")

    event = {"uuid": "u", "item_id": sample.last_item, "annotator": "a", "label": "positive"}
    body = {"ticket": access.sign(TICKET, ["a", False]), "events": [event]}
    saving = requests.post(f"{server.url}/api/label/events", json=body, timeout=9)
    assert saving.json()["saved"] == ["u"]

    for connection in waiting:
        connection.close()
    assert requests.get(f"{server.url}/api/health", timeout=9).ok
    assert predict(server, large).ok


def test_a_nul_in_what_a_browser_sends_is_no_server_error(any_database, serve, sample):
    server, ticket = serve(), access.sign(TICKET, ["ann", False])
    event = {"item_id": sample.last_item, "kind": "flag", "note": "a\0b"}
    events = [event | {"annotator": "a\0nn"}]
    queue = {"dataset_id": sample.id, "kind": "search", "search": "pro\0fit"}
    for route, body, status in (
        ("events", {"events": events}, 200),
        ("queue", {"tab": "t", "queue": queue}, 200),
        ("queue", {"tab": "\0"}, 422),
    ):
        address = f"{server.url}/api/label/{route}"
        answer = requests.post(address, json=body | {"ticket": ticket}, timeout=30)
        assert answer.status_code == status
    assert annotators.every() == ["ann"]


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"email": "Ann@Firm.test", "email_verified": True}, True),
        ({"email": "bob@bank.test", "email_verified": "true"}, True),
        ({"email": "bob@bank.test", "xms_edov": True}, True),
        ({"email": "bob@firm.test", "email_verified": True}, False),
        ({"email": "bob@bank.test", "email_verified": "false"}, False),
        ({"email": "bob@bank.test"}, False),
        ({"email": "bob@otherbank.test", "email_verified": True}, False),
        ({"email": "bob@bank.test.other.test", "email_verified": True}, False),
        ({"email": "bob@ban\N{KELVIN SIGN}.test", "email_verified": True}, False),
        ({"email": "bank.test", "email_verified": True}, False),
        ({"name": "ann@firm.test"}, False),
    ],
)
def test_oidc_admits_only_listed_and_verified_addresses(configure, claims, admitted):
    configure(allowed_users="ann@firm.test, Bank.test")
    assert (access.objection_to(claims) is None) == admitted


def test_oidc_does_not_start_without_a_list_of_users():
    with pytest.raises(FinSentError, match="FINSENT_ALLOWED_USERS"):
        access.check_start("127.0.0.1", uses_oidc=True)

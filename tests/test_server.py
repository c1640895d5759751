import psutil
import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from finsent.models import versions
from finsent.progress import Progress
from finsent.training.build import build
from finsent.training.options import Options

TOKEN = "a-token-for-the-tests"


def predict(server, body, **options):
    return requests.post(f"{server.url}/api/predict", json=body, timeout=60, **options)


def test_the_api_predicts_validates_and_follows_activation(serve):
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

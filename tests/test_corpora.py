import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA, File
from finsent.errors import FinSentError
from finsent.store import datasets, items

CONTENT = b"text,label\nProfit rose,1\nSales fell,0\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


class FailsOnce(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/flaky.csv" and not (mended := Path(self.directory, "flaky.csv")).exists():
            mended.write_bytes(CONTENT)
            return self.send_error(503)
        return super().do_GET()


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """Points twitter-news at a file on a local server."""
    (tmp_path / "news.csv").write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(FailsOnce, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def point(name, checksum):
        files = (File(f"http://127.0.0.1:{server.server_port}/{name}", checksum),)
        monkeypatch.setitem(CORPORA, "twitter-news", replace(CORPORA["twitter-news"], files=files))

    yield point
    server.shutdown()
    server.server_close()


def test_a_download_is_tried_again_and_becomes_a_dataset_once(pin):
    pin("flaky.csv", CHECKSUM)
    assert [fetch.add("twitter-news").added for _ in range(2)] == [2, 0]
    assert items.find(datasets.get("twitter-news"))["label"].tolist() == ["positive", "negative"]


@pytest.mark.parametrize(
    ("name", "checksum", "cause"),
    [("news.csv", "0" * 64, "wrong checksum"), ("gone.csv", CHECKSUM, "could not be downloaded")],
)
def test_a_bad_download_leaves_nothing(pin, tmp_path, name, checksum, cause):
    pin(name, checksum)
    with pytest.raises(FinSentError, match=cause):
        fetch.add("twitter-news")
    assert not datasets.every()
    assert not list((tmp_path / "home" / "downloads").iterdir())


def test_a_local_folder_is_checked_too(configure, tmp_path):
    (tmp_path / "SEntFiN.csv").write_text("changed")
    configure(corpora=tmp_path)
    with pytest.raises(FinSentError, match="wrong checksum"):
        fetch.add("sentfin")


def test_every_corpus_has_its_published_size(corpora):
    corpora(*CORPORA)
    sizes = [items.progress(datasets.get(name))[1] for name in CORPORA]
    assert sizes == [4846, 11931, 9520, 14386, 1994, 10000, 675, 436, 23709, 2480]
    assert datasets.get("fomc").labels == ("dovish", "hawkish", "neutral")
    splits = items.counts(datasets.get("phrasebank")).groupby("split")["items"].sum()
    assert splits.to_dict() == {"test": 960, "train": 3380, "validation": 506}

"""Label saves and memory while the API is flooded: `python -m benchmarks.load`.

A watchdog ends the server if it passes the caps on memory or time.
"""

import base64
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import psutil
import requests

from benchmarks.harness import Server
from benchmarks.workspace import scratch
from finsent.corpora import sample
from finsent.server import access
from finsent.server.routes import TICKET
from finsent.settings import MEGABYTE
from finsent.store import datasets, items

_MOST_BYTES, _MOST_SECONDS = 3072 * MEGABYTE, 600
_CLIENTS, _TEXT_LENGTH = 60, 8000
_BASE64_REQUESTS, _BASE64_BYTES = 10, 140_000  # Three such texts make a request of 560 KB.
_PAUSE_SECONDS = 0.1


class Watchdog(threading.Thread):
    def __init__(self, server: Server) -> None:
        super().__init__(daemon=True)
        self._server, self._process = server, psutil.Process(server.process.pid)
        self.now = self.peak = 0

    def run(self) -> None:
        deadline = time.monotonic() + _MOST_SECONDS
        while self._server.process.poll() is None:
            try:
                self.now = self._process.memory_info().rss
            except psutil.NoSuchProcess:
                return
            self.peak = max(self.peak, self.now)
            if self.now > _MOST_BYTES or time.monotonic() > deadline:
                print("The server passed a cap, and was ended.")
                self._server.process.kill()
            time.sleep(_PAUSE_SECONDS)


def _post(server: Server, route: str, body: dict[str, Any]) -> requests.Response:
    return requests.post(f"{server.url}/api/{route}", json=body, timeout=_MOST_SECONDS)


def _seconds(request: Callable[[], requests.Response]) -> float:
    started = time.perf_counter()
    request().raise_for_status()
    return time.perf_counter() - started


def _flood(server: Server, item: int, texts: list[str]) -> None:
    event = {"item_id": item, "annotator": "a", "label": "positive"}
    label = {"ticket": access.sign(TICKET, ["a", False]), "events": [event]}
    saves, headlines = [], []
    with ThreadPoolExecutor(_CLIENTS) as pool:
        started = time.perf_counter()
        sent = [pool.submit(_post, server, "predict", {"texts": texts}) for _ in range(_CLIENTS)]
        while not all(request.done() for request in sent):
            saves.append(_seconds(lambda: _post(server, "label/events", label)))
            headlines.append(_seconds(lambda: _post(server, "predict", {"texts": ["Sales rose"]})))
            time.sleep(_PAUSE_SECONDS)
    statuses = Counter(request.result().status_code for request in sent)
    print(f"  {dict(statuses)} in {time.perf_counter() - started:.0f} s")
    for name, waits in (("Saving a label", saves), ("Scoring one headline", headlines)):
        median, slowest = np.percentile(waits, [50, 100]) * 1000
        print(f"  {name}: median {median:.0f} ms, slowest of {len(waits)} {slowest:.0f} ms")


def _send_base64(server: Server) -> None:
    rng = np.random.default_rng(0)
    for _ in range(_BASE64_REQUESTS):
        texts = [base64.b64encode(rng.bytes(_BASE64_BYTES)).decode() for _ in range(3)]
        _post(server, "predict", {"texts": texts, "models": ["lr", "cnn"]}).raise_for_status()


def main() -> None:
    with scratch() as folder:
        sample.ensure()
        rows = items.find(datasets.get(datasets.SAMPLE))
        text = " ".join(rows["text"])[:_TEXT_LENGTH]
        server = Server(folder).start()
        watchdog = Watchdog(server)
        watchdog.start()
        try:
            _post(server, "predict", {"texts": [text]}).raise_for_status()
            time.sleep(5)  # The server's own warming up.
            print(f"At rest: {watchdog.now / MEGABYTE:.0f} MB")
            for count in (1, 20, 250):
                print(f"{_CLIENTS} requests at once, each {count} x {len(text):,} characters")
                watchdog.peak = 0
                _flood(server, int(rows["id"].iloc[0]), [text] * count)
                print(f"  Peak: {watchdog.peak / MEGABYTE:.0f} MB", flush=True)
            before = watchdog.now
            _send_base64(server)
            time.sleep(1)
            kept = (watchdog.now - before) / _BASE64_REQUESTS / MEGABYTE
            print(f"Each 560 KB request of base64 keeps {kept:.1f} MB")
        finally:
            server.kill()


if __name__ == "__main__":
    main()

"""Each model beside BERT-base: `python -m benchmarks.models TEXTS PEER_PYTHON`.

The transformer's time includes finding and judging companies.
"""

import json
import subprocess
import sys
import time
from multiprocessing import get_context
from pathlib import Path

import finsent
from benchmarks.workspace import headlines, scratch
from finsent.models.registry import recipe

_ROWS = {"lr": 50_000, "cnn": 50_000, "lstm": 30_000, "transformer": 3000}
_PEER_ROWS = 960


def speed(name: str, texts: list[str]) -> float:
    companies = recipe(name).leads
    finsent.predict("A first call, which is not timed", name, companies=companies)
    started = time.perf_counter()
    finsent.predict(texts, name, companies=companies)
    return len(texts) / (time.perf_counter() - started)


def main(source: str, peer_python: str) -> None:
    texts = headlines(source, max(_ROWS.values()), seed=1)["text"].tolist()
    command = [peer_python, "-P", str(Path(__file__).with_name("peer.py"))]
    peer = float(subprocess.check_output(command, input=json.dumps(texts[:_PEER_ROWS]), text=True))
    print(f"BERT-base: {peer:.1f} rows a second")
    with scratch():
        for name, rows in _ROWS.items():
            # A new process for each, so that none finds words already tokenised.
            with get_context("spawn").Pool(1) as pool:
                rate = pool.apply(speed, (name, texts[:rows]))
            print(f"{name}: {rate:,.0f} rows a second, {rate / peer:,.1f} times BERT-base")


if __name__ == "__main__":
    main(*sys.argv[1:])

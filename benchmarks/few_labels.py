"""The rows on which a dataset's models and SetFit are compared, and SetFit's results on them."""

import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA
from finsent.text import split

_MOST_TESTED = 1000


@cache
def corpus(name: str) -> pd.DataFrame:
    rows = fetch.read(CORPORA[name])[["text", "label"]]
    rows = rows[~rows["text"].map(split.key).duplicated()]
    return rows.assign(split=rows["text"].map(split.split))


def labelled(name: str, size: int, seed: int) -> pd.DataFrame:
    rows = corpus(name)
    return rows[rows["split"] == split.TRAIN].sample(frac=1, random_state=seed).head(size)


def tested(name: str) -> pd.DataFrame:
    rows = corpus(name)
    return rows[rows["split"] == split.TEST].sample(frac=1, random_state=0).head(_MOST_TESTED)


def setfit(
    python: str, name: str, size: int, seed: int, kept: Path, *, hastened: bool
) -> dict[str, Any]:
    """`answers`, and `wall` and `cpu` seconds. A run takes minutes, so it is kept in a folder."""
    result = kept / f"setfit-{name}-{size}-{seed}-{'hastened' if hastened else 'plain'}.json"
    if not result.exists():
        rows = labelled(name, size, seed)
        task = {
            "texts": rows["text"].tolist(),
            "labels": rows["label"].tolist(),
            "tested": tested(name)["text"].tolist(),
            "seed": seed,
            "hastened": hastened,
        }
        command = [python, "-P", str(Path(__file__).with_name("setfit_peer.py"))]
        printed = subprocess.check_output(command, input=json.dumps(task).encode())
        kept.mkdir(parents=True, exist_ok=True)
        result.write_bytes(printed)
    return dict(json.loads(result.read_bytes()))

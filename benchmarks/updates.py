"""Updates after 50 corrections: `python -m benchmarks.updates [MODEL...]`. Needs the corpora.

Without the corpora, the corrections are validation rows that the model gets wrong, pasted and
given their true label.
"""

import subprocess
import sys
import time

import pandas as pd

from benchmarks.harness import FINSENT
from benchmarks.workspace import scratch
from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA, NEWS
from finsent.models import versions
from finsent.models.registry import EVERYDAY
from finsent.store import corrections, datasets, events, items
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS
from finsent.text import split

_CORRECTIONS = 50


def right(model: str, rows: pd.DataFrame) -> pd.Series:
    return (
        most_likely(versions.load(model).best_guess(rows["text"].tolist()), LABELS) == rows["label"]
    )


def _correct_stored_rows() -> pd.DataFrame:
    """With the corpora: training rows, each moved to a label next to its own."""
    rows = pd.concat(items.of_split(datasets.get(name), split.TRAIN, 500) for name in NEWS)
    rows = rows.sample(_CORRECTIONS, random_state=0)
    rows["label"] = ["neutral" if label != "neutral" else "positive" for label in rows["label"]]
    for label, part in rows.groupby("label"):
        events.label(part["id"], label, "benchmark")
    return rows


def run(model: str, news: pd.DataFrame, before: pd.Series, *, with_corpora: bool) -> None:
    test = news[news["split"] == split.TEST]
    with scratch():
        if with_corpora:
            for name in NEWS:
                fetch.add(name)
            corrected = _correct_stored_rows()
        else:
            pool = news[news["split"] == split.VALIDATION].sample(900, random_state=0)
            corrected = pool[~right(model, pool)].head(_CORRECTIONS)
            for text, label in zip(corrected["text"], corrected["label"], strict=True):
                corrections.correct(text, label, "benchmark")
        started = time.perf_counter()
        subprocess.run([FINSENT, "train", model], check=True, capture_output=True)
        seconds, version = time.perf_counter() - started, versions.cards(model)[0].version
        change = (right(version, test).astype(int) - before).groupby(test["corpus"]).mean() * 100
        print(
            f"{model}, {'with' if with_corpora else 'without'} the corpora: {seconds:.0f} s, "
            f"{right(version, corrected).mean():.0%} of corrections learnt, test points "
            f"{change[list(NEWS)].round(1).tolist()}, "
            f"activated: {versions.active()[model] == version}",
            flush=True,
        )


def main(*models: str) -> None:
    with scratch():
        parts = [fetch.read(CORPORA[name]).assign(corpus=name) for name in NEWS]
        news = pd.concat(parts, ignore_index=True)
        news["split"] = news["text"].map(split.split)
    for model in models or EVERYDAY:
        with scratch():
            before = right(model, news[news["split"] == split.TEST])
        for with_corpora in (False, True):
            run(model, news, before, with_corpora=with_corpora)


if __name__ == "__main__":
    main(*sys.argv[1:])

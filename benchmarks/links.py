"""Prints random test rows with their companies' links, for a judge to read.

`python -m benchmarks.links TEXTS [COUNT]`, where TEXTS is Parquet with `text` and `ticker`.
"""

import sys

import pandas as pd

from benchmarks.workspace import scratch
from finsent.inference.prediction import Predictor
from finsent.models import registry
from finsent.text import split, stories


def main(source: str, count: str = "400") -> None:
    rows = pd.read_parquet(source)
    rows = rows[rows["text"].map(split.split) == "test"].sample(frac=1, random_state=0)
    rows = rows[~rows["text"].map(stories.wording).duplicated()].head(int(count))
    texts, tickers = rows["text"].tolist(), rows["ticker"].tolist()
    with scratch():
        results = Predictor([registry.leader()], companies=True)(texts, tickers)
    links = (results["company"] + "=" + results["company_ticker"].fillna("?")).fillna("")
    for number, spelt in enumerate(links.groupby(level=0).agg("; ".join)):
        print(f"{number} [{tickers[number]}] {texts[number]} | {spelt}")


if __name__ == "__main__":
    main(*sys.argv[1:])

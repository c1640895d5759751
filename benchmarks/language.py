"""How much text goes without a verdict, and how long telling that takes.

python -m benchmarks.language
"""

import time

import pandas as pd

from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA
from finsent.settings import ROOT
from finsent.text import language
from finsent.text.split import TEST, split


def main() -> None:
    for name, corpus in CORPORA.items():
        texts = fetch.read(corpus)["text"]
        started = time.process_time()
        caught = ~language.readable(texts.tolist())
        rate = len(texts) / (time.process_time() - started)
        on_test = caught[texts.map(split) == TEST].mean()
        print(
            f"{name}: {caught.sum()} of {len(texts):,} rows ({caught.mean():.2%}), "
            f"{on_test:.2%} of test rows; {rate:,.0f} rows a second"
        )
    headlines = pd.read_csv(ROOT / "tests" / "languages" / "headlines.csv")
    headlines["caught"] = ~language.readable(headlines["text"].tolist())
    print(headlines.groupby("language")["caught"].agg(["sum", "size"]).to_string())


if __name__ == "__main__":
    main()

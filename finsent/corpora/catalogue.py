"""The public corpora: where each is, who made it, and on what terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from finsent.corpora import readers
from finsent.errors import FinSentError


class File(NamedTuple):
    address: str
    sha256: str

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]


@dataclass(frozen=True)
class Corpus:
    summary: str
    credit: str
    licence: str
    read: Callable[[Sequence[Path]], pd.DataFrame]
    files: tuple[File, ...]
    non_commercial: bool = False
    # Only news with all three labels trains the everyday models.
    news: bool = False


def _github(repository: str, commit: str, path: str, sha256: str) -> File:
    return File(f"https://raw.githubusercontent.com/{repository}/{commit}/{path}", sha256)


def _hub(repository: str, commit: str, path: str, sha256: str) -> File:
    return File(f"https://huggingface.co/datasets/{repository}/resolve/{commit}/{path}", sha256)


_TWITTER = "zeroshot/twitter-financial-news-sentiment", "ccbe24de388e287beb92dd393a335c376b350ac3"
_EMOTIONS = "adlnlp/StockEmotions", "eb8390f4a0e7f3c51913d22173c30905b15e8bca"

CORPORA = {
    "phrasebank": Corpus(
        "4,846 sentences of company news (Financial PhraseBank)",
        "Malo et al. 2014; labelled by 16 people with finance training",
        "CC BY-NC-SA 3.0",
        readers.phrasebank,
        (
            _github(
                "neoyipeng2018/FinancialPhraseBank-v1.0",
                "0812b5e791e17aba43d098f4832d9330391a09df",
                "FinancialPhraseBank-v1.0.zip",
                "0e1a06c4900fdae46091d031068601e3773ba067c7cecb5b0da1dcba5ce989a6",
            ),
        ),
        non_commercial=True,
        news=True,
    ),
    "twitter-news": Corpus(
        "11,931 financial news tweets",
        "zeroshot on Hugging Face; labellers not stated",
        "MIT",
        readers.twitter_news,
        (
            _hub(
                *_TWITTER,
                "sent_train.csv",
                "71aa99d0d37feced03c999ec23b5b25302c92f39d69b6acb0a37aa076c5420e8",
            ),
            _hub(
                *_TWITTER,
                "sent_valid.csv",
                "31ea8274c98b52212daa68f2fb962811bf1913c1efe51b99765c8e2311806de6",
            ),
        ),
        news=True,
    ),
    "sentfin": Corpus(
        "9,520 headlines whose entities share a label (SEntFiN)",
        "Sinha et al. 2022; labelled by their annotators",
        "MIT",
        readers.sentfin,
        (
            _github(
                "pyRis/SEntFiN",
                "eba43610fe3cb57a3e5773cd6c037da1f8992ad5",
                "SEntFiN.csv",
                "570af7ba58f724f3fcc414dd5ba80da5b1a3b342134d76c6ebdf53a32c54a92f",
            ),
        ),
        news=True,
    ),
    "fiqa-posts": Corpus(
        "675 posts with a score and an aspect",
        "The FiQA 2018 organisers",
        "Non-commercial use only",
        readers.fiqa,
        (
            _github(
                "dayanfcosta/fiqa-2018-task1",
                "acd0f4cfafa6421774bc8f009e8fa3e0ec441357",
                "datasets/task1_post_ABSA_train.json",
                "7a6490b1b765ac74a8933355d482c3ce7994780b2d961027d4b28a9c751b4998",
            ),
        ),
        non_commercial=True,
    ),
    "fiqa-headlines": Corpus(
        "436 headlines with a score and an aspect",
        "The FiQA 2018 organisers",
        "Non-commercial use only",
        readers.fiqa,
        (
            _github(
                "AlexYangLi/ALA",
                "46d3052c92e5cdf8e4b747e269faa76fa5bd4a3b",
                "raw_data/task1_headline_ABSA_train.json",
                "714f153b085fd881457389e0a60a695911c2a80e27486284ae1ae24c105ff931",
            ),
        ),
        non_commercial=True,
    ),
    "stocktwits": Corpus(
        "23,709 posts tagged bullish or bearish",
        "The posts' own writers; collected by adlnlp (StockEmotions) and AMOOOMA",
        "StockTwits terms",
        readers.stocktwits,
        (
            _github(
                *_EMOTIONS,
                "tweet/train_stockemo.csv",
                "5693fe2c6c9709aa6be6997c8d4ca4ecc6666a448f3310950e8ab484686a5846",
            ),
            _github(
                *_EMOTIONS,
                "tweet/val_stockemo.csv",
                "64ee7c3d4bf8e7b9f33b61a935019ccb84c801bbcccf3784e1088ac8751a9280",
            ),
            _github(
                *_EMOTIONS,
                "tweet/test_stockemo.csv",
                "5912b88db80b4d668ab938d8b08996b0a4cf1c4bf01bd8935770243ff2de5a9f",
            ),
            _github(
                "AMOOOMA/stocktwits-svm-nlp",
                "1b6a84009cdf55f58f6d805ee24272856386eee0",
                "data/stocktwits_labelled.csv",
                "1152bcb27c16bac010772c828a8d18771c4d83133618a5f5c01e724650a053bc",
            ),
        ),
        non_commercial=True,
    ),
}
NEWS = tuple(name for name, found in CORPORA.items() if found.news)


def corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise FinSentError(f"There is no corpus {name}. Choose from: {', '.join(CORPORA)}.")
    return CORPORA[name]

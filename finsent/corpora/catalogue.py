"""The public corpora: where each is, who made it, and on what terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from finsent.corpora import readers
from finsent.errors import FinSentError
from finsent.tasks.labels import Labels
from finsent.tasks.sentiment import LABELS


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
    labels: Labels = LABELS
    non_commercial: bool = False
    # Only news and posts with all three labels train the everyday models.
    news: bool = False
    by_company: bool = False  # Each row labels one company of its text.
    names_every_company: bool = False  # And so it can teach, and test, finding them.


def _github(repository: str, commit: str, path: str, sha256: str) -> File:
    return File(f"https://raw.githubusercontent.com/{repository}/{commit}/{path}", sha256)


def _hub(repository: str, commit: str, path: str, sha256: str) -> File:
    return File(f"https://huggingface.co/datasets/{repository}/resolve/{commit}/{path}", sha256)


_TWITTER = "zeroshot/twitter-financial-news-sentiment", "ccbe24de388e287beb92dd393a335c376b350ac3"
_EMOTIONS = "adlnlp/StockEmotions", "eb8390f4a0e7f3c51913d22173c30905b15e8bca"
_FOMC = "gtfintechlab/fomc-hawkish-dovish", "98646987452b326507479cf641571b33814bb73f"
_FOMC_FOLDER = "training_data/test-and-training"
_SENTFIN = _github(
    "pyRis/SEntFiN",
    "eba43610fe3cb57a3e5773cd6c037da1f8992ad5",
    "SEntFiN.csv",
    "570af7ba58f724f3fcc414dd5ba80da5b1a3b342134d76c6ebdf53a32c54a92f",
)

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
        (_SENTFIN,),
        news=True,
    ),
    "sentfin-entities": Corpus(
        "Every entity of SEntFiN's 10,753 headlines, each with its own label",
        "Sinha et al. 2022; labelled by their annotators",
        "MIT",
        readers.sentfin_entities,
        (_SENTFIN,),
        news=True,
        by_company=True,  # Sectors and commodities are among its entities.
    ),
    "finentity": Corpus(
        "979 paragraphs of news, with a label for each company (FinEntity)",
        "Tang et al. 2023; labelled by 12 finance students",
        "ODC-BY",
        readers.finentity,
        (
            _github(
                "yixuantt/FinEntity",
                "3b6cedc5485b669c2ed168f1d949f517636eb7b8",
                "data/FinEntity.json",
                "3208667de69383120b0380aebeaabe360669eda72269c33e1c8b09d63df55463",
            ),
        ),
        news=True,
        by_company=True,
        names_every_company=True,
    ),
    "pyfin": Corpus(
        "10,000 investors' posts (pyFin-sentiment)",
        "Moritz Wilksch, who also labelled them",
        "None stated",
        readers.pyfin,
        (
            _github(
                "moritzwilksch/MasterThesis",
                "54ae339911dc26718f2089b15067d2768844f4e0",
                "data/labeled/labeled_tweets.parquet",
                "6b4199ab7a290fc5ed3ba576a76a975b49c0bde73ff9a4e8f6166af783183db8",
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
    "fomc": Corpus(
        "2,480 sentences of the Federal Reserve, labelled dovish, hawkish or neutral",
        "Shah et al. 2023; labelled by their annotators",
        "CC BY-NC 4.0",
        readers.fomc,
        (
            _github(
                *_FOMC,
                f"{_FOMC_FOLDER}/training_data/lab-manual-split-combine-train-5768.xlsx",
                "a4157414bf60cdcedec07d2ab9a7d253214b991ab9f9e03300c00056f5a2032c",
            ),
            _github(
                *_FOMC,
                f"{_FOMC_FOLDER}/test_data/lab-manual-split-combine-test-5768.xlsx",
                "d8a54d486bec780f0409b8d7f19c566a3b85ceb6560a15e5016feb3c565f615b",
            ),
        ),
        labels=readers.FOMC_LABELS,
        non_commercial=True,
    ),
}
NEWS = ("phrasebank", "twitter-news", "sentfin")
COMPANY_CORPORA = tuple(name for name, entry in CORPORA.items() if entry.by_company)
TEXT_CORPORA = tuple(name for name, entry in CORPORA.items() if entry.news and not entry.by_company)


def corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise FinSentError(f"There is no corpus {name}. Choose from: {', '.join(CORPORA)}.")
    return CORPORA[name]

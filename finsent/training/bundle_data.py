"""The texts behind the bundled models, read from their files."""

import hashlib
from pathlib import Path

import orjson
import pandas as pd

from finsent.corpora import fetch
from finsent.corpora.catalogue import COMPANY_CORPORA, CORPORA, TEXT_CORPORA
from finsent.errors import FinSentError
from finsent.files.reader import Reader
from finsent.tasks.sentiment.aspects import NO_ASPECT
from finsent.text import split

NEWS, CALLS, WEAK_KINDS = (
    f"model-labelled {kind}" for kind in ("news", "calls", "texts of weak kinds")
)
MODEL_LABELLED = (NEWS, CALLS, WEAK_KINDS)
_UNLABELLED = "unlabelled: {}"
_HASH_LENGTH = 16


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_LENGTH]


def _joined(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    rows = pd.concat([f.assign(dataset=name) for name, f in frames.items()], ignore_index=True)
    return rows.assign(split=rows["text"].map(split.split), corrected=False, new=True)


def unlabelled(folder: Path) -> pd.DataFrame:
    """The training texts of every file. StockTwits lends its slang, but not its two labels."""
    frames = {
        _UNLABELLED.format(path.stem): pd.concat(chunk.read for chunk in Reader.open(path).chunks())
        for path in sorted(folder.iterdir())
    }
    frames["stocktwits"] = fetch.read(CORPORA["stocktwits"])
    rows = _joined({name: frame[["text"]] for name, frame in frames.items()})
    return rows[rows["split"] == split.TRAIN].drop_duplicates("text")


def _read_lines(path: Path) -> pd.DataFrame:
    if not path.is_file():
        raise FinSentError(f"There is no {path}. Give the folder of the model-labelled files.")
    return pd.DataFrame(map(orjson.loads, path.read_bytes().splitlines()))


def _weak_kinds(texts: pd.Series) -> pd.DataFrame:
    """The project keeps these labels by the hash of their text, which it may not pass on."""
    labels = _read_lines(Path(__file__).with_name("weak_kinds.jsonl"))
    return pd.DataFrame({"text": texts, "hash": texts.map(text_hash)}).merge(labels, on="hash")


def _companies(marked: pd.DataFrame) -> pd.DataFrame:
    """One row a company, and an empty one for a text that names none."""
    rows: list[tuple[str, str | None, str | None]] = []
    for text, mentions in marked[["text", "companies"]].dropna().itertuples(index=False):
        named = [(text, each["label"], text[each["start"] : each["end"]]) for each in mentions]
        rows += named or [(text, None, None)]
    return pd.DataFrame(rows, columns=["text", "label", "company"]).assign(complete=True)


def labelled(folder: Path, candidates: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of every split: texts with their `label` and `aspect`, and companies with their `label`."""
    news, weak = _read_lines(folder / "news.jsonl"), _weak_kinds(candidates)
    texts = {name: fetch.read(CORPORA[name])[["text", "label"]] for name in TEXT_CORPORA}
    texts[NEWS] = news[["text", "label"]].assign(aspect=news["aspect"].fillna(NO_ASPECT))
    texts[CALLS] = _read_lines(folder / "calls.jsonl")
    texts[WEAK_KINDS] = weak[["text", "label"]]
    companies = {
        name: fetch.read(CORPORA[name]).assign(complete=CORPORA[name].names_every_company)
        for name in COMPANY_CORPORA
    }
    companies |= {NEWS: _companies(news), WEAK_KINDS: _companies(weak)}
    return _joined(texts), _joined(companies)

"""Recognises the text, label, date and ticker columns, by name and by content."""

import re
from collections.abc import Sequence
from statistics import mean

from finsent.tasks.sentiment import SPELLINGS

# In order of preference, without spaces or punctuation.
NAMES = {
    "text": "text fulltext headline headlines title titles sentence sentences tweet tweets "
    "tweettext newstitle newsheadline headlinetext articletitle webtitle headlinemain news post "
    "message body content original comment article summary description".split(),
    "label": "label labels sentiment sentimentlabel sentilabel class polarity sentimentbasic "
    "goldlabel".split(),
    "date": "date datetime published publishedat publisheddate publishdate pubdate timepublished "
    "publishedutc publicationdate webpublicationdate timestamp time createdat created createdutc "
    "day updated".split(),
    "ticker": "ticker tickers symbol symbols stock stocksymbol tickersymbol ric cashtag".split(),
}
_ALL_NAMES = {name for names in NAMES.values() for name in names}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}"
    rf"|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH},?[ -]\d{{2,4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}",
    re.IGNORECASE,
)
NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_TICKER = re.compile(r"\$?[A-Z]{1,5}(?:[.-][A-Z]{1,2})?")
_WORD = re.compile(r"[^\W\d_]{2,}")


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def is_known_name(name: str) -> bool:
    return plain(name) in _ALL_NAMES


def by_name(role: str, columns: Sequence[str]) -> list[str]:
    """The columns named like the role, best first. `article.title` counts, after plain names."""
    names = NAMES[role]
    whole = [c for name in names for c in columns if plain(c) == name]
    tails = [(c, {plain(c.split(".", depth)[-1]) for depth in range(1, 4)}) for c in columns]
    return whole + [c for name in names for c, ends in tails if "." in c and name in ends]


def kind(cell: str) -> str | None:
    """What a short value looks like: a label, number, date or ticker."""
    cell = cell.strip()
    if len(cell) > 45:
        return None
    if cell.lower() in SPELLINGS:
        return "label"
    if NUMBER.fullmatch(cell):
        return "number"
    if _DATE.search(cell) and len(_WORD.findall(_DATE.sub("", cell))) <= 3 - cell[:5].isalpha():
        return "date"
    return "ticker" if _TICKER.fullmatch(cell) else None


def column_kind(cells: Sequence[str]) -> str | None:
    kinds = [kind(cell) for cell in cells if cell.strip()]
    commonest = max(set(kinds), key=lambda k: (kinds.count(k), k or ""), default=None)
    return commonest if kinds.count(commonest) >= 0.7 * len(kinds) else None


def wordiness(cells: Sequence[str]) -> float:
    """The mean number of words in the cells. Links and values count for none."""
    counts = [
        0
        if kind(cell) or cell.startswith("[{")
        else sum(bool(_WORD.search(w)) and "://" not in w for w in cell.split()[:99])
        for cell in cells
    ]
    return mean(counts) if counts else 0

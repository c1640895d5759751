"""What a column's name, and what a cell's content, say about its role."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import mean
from typing import Literal

from finsent.files.meanings import sentiment_of
from finsent.tasks.labels import MOST_LABELS

Kind = Literal["label", "number", "date", "time", "ticker"]

_TITLES = "headline headlines title titles".split()
_SHORT_TEXTS = "sentence sentences tweet tweets".split()
_LONG_TEXTS = "news post message body content original comment article".split()
_ABSTRACTS = "summary description abstract snippet".split()
# In order of preference, without spaces or punctuation.
NAMES = {
    "text": [
        *("text", "fulltext", *_TITLES, *_SHORT_TEXTS, "tweettext", "headlinetext", "headlinemain"),
        *("newstitle", "newsheadline", "articletitle", "webtitle", *_LONG_TEXTS, *_ABSTRACTS),
    ],
    "label": "label labels sentiment sentimentlabel sentilabel class polarity sentimentbasic "
    "goldlabel labeltext labelname stance".split(),
    "date": "date datetime published publishedat publisheddate publishdate pubdate timepublished "
    "publishedutc publicationdate webpublicationdate timestamp time createdat created createdutc "
    "day updated".split(),
    "ticker": "ticker tickers symbol symbols stock stocks stocksymbol tickersymbol ric cashtag "
    "cashtags".split(),
    "company": "company entity target companyname entityname organisation organization".split(),
}
# A longer name is read by its last word, as `news_text` and `rawContent` are.
ENDINGS = {
    "text": [*_TITLES, "text", *_SHORT_TEXTS, "sent", "input", *_LONG_TEXTS, *_ABSTRACTS],
    "label": "label labels sentiment polarity".split(),
    "date": "date datetime timestamp time at utc".split(),
    "ticker": "ticker tickers symbol symbols".split(),
    "company": "company entity".split(),
}
_ALL_NAMES = {name for names in NAMES.values() for name in names}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d{{8}}T\d{{4}}"
    rf"|{_DAY}[ -]{_MONTH},?[ -]\d{{2,4}}|{_MONTH} {_DAY},? \d{{4}}|{_MONTH}-\d\d?-\d\d"
    rf"|{_MONTH} \d\d? [\d:]{{8}} \S+ \d{{4}}",
    re.IGNORECASE,
)
TIME_OF_DAY = (
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[AaPp]\.?[Mm]\.?)?"
    r"(?:\s*[A-Z]{1,4})?(?:\s*[-+][\d:]{1,5})?"
)
_TIME = re.compile(TIME_OF_DAY)
NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_TICKER = re.compile(r"\$?[A-Z]{1,5}(?:[.-][A-Z]{1,2})?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_LONGEST_VALUE = 45
# The share of a column's cells that must be alike. The rest may be typing errors and gaps.
MOSTLY = 0.7
# The mean number of words that makes a column one of texts, and not of names or values.
PROSE_WORDS = 4


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:200].lower())


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name[:200])]


def is_known_name(name: str) -> bool:
    return plain(name) in _ALL_NAMES


def by_name(role: str, columns: Sequence[str]) -> list[str]:
    """The columns named for the role, best first. `article.title` counts, after plain names."""
    places = {name: place for place, name in enumerate(NAMES[role])}
    ranks = {}
    for column in columns:
        tails = [plain(column.split(".", depth)[-1]) for depth in range(4)]
        if matches := [(tail != tails[0], places[tail]) for tail in tails if tail in places]:
            ranks[column] = min(matches)
    return sorted(ranks, key=ranks.__getitem__)


def by_ending(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose last word names the role, best first."""
    last_words = {column: words[-1] for column in columns if (words := name_words(column))}
    endings = ENDINGS[role]
    named = [column for column, word in last_words.items() if word in endings]
    return sorted(named, key=lambda column: endings.index(last_words[column]))


def is_title(column: str) -> bool:
    return plain(column).endswith(tuple(_TITLES))


def is_long_text(column: str) -> bool:
    return plain(column).endswith((*_LONG_TEXTS, *_ABSTRACTS))


def kind(cell: str) -> Kind | None:
    """What a short value looks like."""
    cell = cell.strip()
    return _kind(cell) if len(cell) <= _LONGEST_VALUE else None


@lru_cache(maxsize=4096)
def _kind(cell: str) -> Kind | None:
    if sentiment_of(cell):
        return "label"
    if NUMBER.fullmatch(cell):
        return "number"
    if _DATE.search(cell):
        # Besides its date, a cell may hold a weekday, AM and a zone. More words make it a text.
        allowed_words = 2 if cell[:5].isalpha() else 3
        if len(_WORD.findall(_DATE.sub("", cell))) <= allowed_words:
            return "date"
    if _TIME.fullmatch(cell):
        return "time"
    return "ticker" if _TICKER.fullmatch(cell) else None


def column_kind(cells: Sequence[str]) -> Kind | None:
    kinds = Counter(kind(cell) for cell in cells if cell.strip())
    if kinds["date"]:  # News tables give the date on a day's first row, and then only times.
        kinds["date"] += kinds.pop("time", 0)
    if not kinds:
        return None
    commonest, count = kinds.most_common(1)[0]
    return commonest if count >= MOSTLY * kinds.total() else None


def is_category(cells: Sequence[str]) -> bool:
    """Whether the cells are a few short values that recur, as labels do."""
    values = Counter(cell.strip().lower() for cell in cells if cell.strip())
    is_short = all(len(value) <= _LONGEST_VALUE and len(value.split()) <= 3 for value in values)
    return is_short and 2 <= len(values) <= MOST_LABELS and len(values) < values.total()


def word_count(cell: str) -> int:
    """Links, values and data count for none."""
    if kind(cell) or cell.startswith(("[{", '{"', "{'", "['", '["')):
        return 0
    return sum(bool(_WORD.search(word)) and "://" not in word for word in cell.split(None, 99)[:99])


def wordiness(cells: Sequence[str]) -> float:
    return mean(map(word_count, cells)) if cells else 0

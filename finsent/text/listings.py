"""The bundled names of listed companies: the SEC's, and those that the news calls them by."""

import csv
import hashlib
import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from finsent.settings import BUNDLED

TABLE_FILE = BUNDLED / "tickers.csv"
_EVERYDAY_FILE = BUNDLED / "everyday_names.toml"
# The table is in order of market value, and so many of its first companies are widely known.
_LARGEST = 500
_LEGAL_FORMS = frozenset(
    "inc incorporated corp corporation co cos company companies ltd limited plc llc lp sa nv ag "
    "se spa ab asa as oyj group groep holding holdings com and public sab de cv adr".split()
)
# The state or kind of share that the SEC adds, as in "CORP /DE/" and "SE/ADR".
_REMARK = re.compile(r"\s*[/\\]\s*[A-Za-z]{0,3}[/\\]?\s*$")
_POSSESSIVE = re.compile(r"['\u2019]s$|^\w+['\u2019]s (?=\w)", re.IGNORECASE)
_WITHIN_A_WORD = re.compile(r"['\u2019\u0300-\u036f]|(?<=\b\w)\.")


class Listings(NamedTuple):
    legal_names: dict[str, str]
    largest: frozenset[str]
    # By `key`: the names that mean one company even in a row that is not tagged with it.
    by_name: dict[str, str]
    # Former tickers and other classes of shares.
    by_other_ticker: dict[str, str]
    # By a name that is also a word: the phrases in which it is only that.
    ordinary_uses: dict[str, re.Pattern[str]]
    digest: str


@lru_cache(maxsize=50_000)
def words(name: str) -> tuple[str, ...]:
    """Without case, accents, punctuation or a legal form."""
    plain = unicodedata.normalize("NFKD", _REMARK.sub("", name)).casefold().replace("&", " and ")
    parts = re.findall(r"[^\W_]+", _WITHIN_A_WORD.sub("", plain))
    while len(parts) > 1 and parts[-1] in _LEGAL_FORMS:
        parts.pop()
    return tuple(parts[1:] if parts[:1] == ["the"] and parts[1:] else parts)


def key(name: str) -> str:
    """What spellings of one name share, as Wal-Mart and WALMART INC do."""
    return "".join(words(name))


def keys(name: str) -> tuple[str, str]:
    """An 's may be part of the name, as in Macy's, or not, as in Apple's and Britain's BP."""
    return key(name), key(_POSSESSIVE.sub("", name))


def _ordinary_use(word: str, neighbours: dict[str, str]) -> re.Pattern[str]:
    before, after = ("|".join(neighbours[side].split()) for side in ("after", "before"))
    return re.compile(rf"\b(?:{before})[ -]{word}\b|\b{word}[ -](?:{after})\b", re.IGNORECASE)


@cache
def bundled() -> Listings:
    table, everyday = (path.read_text(encoding="utf-8") for path in (TABLE_FILE, _EVERYDAY_FILE))
    legal_names, by_name = {}, {}
    for ticker, name, least_words in csv.reader(table.splitlines()[1:]):
        legal_names[ticker] = name
        if least_words:
            parts = words(name)
            for count in range(int(least_words), len(parts) + 1):
                by_name["".join(parts[:count])] = ticker
    written = tomllib.loads(everyday)
    for ticker, names in written["names"].items():
        by_name |= dict.fromkeys(map(key, names.split(",")), ticker)
    for name in written["shared_by_several"].split(","):
        by_name.pop(key(name), None)
    uses = {word: _ordinary_use(word, sides) for word, sides in written["words"].items()}
    digest = hashlib.sha256((table + everyday).encode()).hexdigest()
    largest = frozenset(list(legal_names)[:_LARGEST])
    return Listings(legal_names, largest, by_name, written["other_tickers"], uses, digest)

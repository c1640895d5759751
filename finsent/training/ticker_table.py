"""Derives the bundled ticker table from the SEC's list, which is US government data.

`python -m finsent.training.ticker_table company_tickers.json`, with the file that the SEC
publishes under that name.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

from finsent.models import registry, versions
from finsent.text import listings

# The news leaves these off the end of a name.
_GENERIC = frozenset(
    "air airlines airways and automotive bancorp bancshares brands communications electric "
    "electronics energy enterprises entertainment financial foods global group health healthcare "
    "holdings hotels industries international laboratories lines management markets materials "
    "mining motor motors networks petroleum pharmaceutical pharmaceuticals platforms properties "
    "resorts resources sciences scientific semiconductor services software solutions stores "
    "systems technologies technology therapeutics wholesale worldwide".split()
)
# A smaller company's short name is as likely to mean some company abroad.
_MOST_SHORTENED = 2500
# So large a company is the likeliest bearer of its name, and of the name's first words.
_MOST_KNOWN = 1000
_LEAST_LETTERS = 4
# Of two companies whose names start alike, the news means the one that ranks so many times higher.
_DOMINANCE = 4


def _english_words() -> set[str]:
    """The transformer's whole words: common words, places and surnames."""
    vocabulary = versions.bundled_folder(registry.leader()) / "vocabulary.txt"
    return set(vocabulary.read_text(encoding="utf-8").split())


def _least_words(
    parts: tuple[str, ...], rank: int, ranks_by_start: dict[str, list[int]], english: set[str]
) -> int | None:
    """How many of the name's first words mean this company alone. None if not even all do."""
    least, is_known = None, rank <= _MOST_KNOWN
    for count in range(len(parts), 0, -1):
        start, is_whole = "".join(parts[:count]), count == len(parts)
        rivals = [other for other in ranks_by_start[start] if other != rank]
        is_vague = start in english or len(start) < _LEAST_LETTERS
        if is_whole:
            is_sure = (is_known or not is_vague) and all(other > rank for other in rivals)
        elif parts[count] in _GENERIC:
            is_dominant = all(other > rank * _DOMINANCE for other in rivals)
            is_sure = rank <= _MOST_SHORTENED and is_dominant and not is_vague
        else:
            is_sure = is_known and not rivals and not is_vague
        if not is_sure:
            break
        least = count
    return least


def rebuild(source: Path) -> None:
    companies: dict[int, dict[str, str]] = {}
    for listing in json.loads(source.read_bytes()).values():
        companies.setdefault(listing["cik_str"], listing)  # Its first ticker is its main one.
    ranked = list(enumerate(companies.values(), 1))
    ranks_by_start = defaultdict(list)
    for rank, company in ranked:
        parts = listings.words(company["title"])
        for count in range(1, len(parts) + 1):
            ranks_by_start["".join(parts[:count])].append(rank)
    english = _english_words()
    with listings.TABLE_FILE.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["ticker", "name", "least_words"])
        for rank, company in ranked:
            least = _least_words(listings.words(company["title"]), rank, ranks_by_start, english)
            table.writerow([company["ticker"], company["title"], least])


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]))

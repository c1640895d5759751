"""Tickers as files and texts write them: aapl, $AAPL, NASDAQ:AAPL, AAPL.O and AAPL US Equity."""

import re

from finsent.text import cashtags

# What spreadsheets and scrapers put where there is no ticker.
_PLACEHOLDER = re.compile(r"\W*(?:n[./]?a|nan|none|null|nil|unknown|tb[ad]|0)?\W*", re.IGNORECASE)
_SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9&]{0,11}(?:[-.=][A-Z0-9]{1,4}){0,2}")
_SEVERAL = re.compile(r"\$?[A-Z][A-Z.-]{0,7}(?:[ /]\$?[A-Z][A-Z.-]{1,7})+")
_IN_BRACKETS = re.compile(r"\((?:NYSE|NASDAQ|Nasdaq|AMEX|OTC)\w*: ?([A-Z][A-Z.]{0,6})\)")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^\$|^[A-Z]+: ?| EQUITY$", ""),
        # Bloomberg's and Reuters' marks of an American exchange.
        (r"(?: U[SNWQ]|\.(?:US|O|OQ|N))$", ""),
        # A class of shares, as the SEC spells it.
        (r"^([A-Z]{1,4})[._/ ]([ABC])$", r"\1-\2"),
    )
]
_BLOOMBERG = re.compile(r"(\S+) ([A-Z]{2}) EQUITY")
_MOST_TAGS = 50  # A row with more is a list of an index's members, and news of none of them.


def symbol(written: str) -> str | None:
    """The one spelling of a ticker. None for anything else."""
    spelt = written.strip().upper()
    if not spelt.startswith("$") and _PLACEHOLDER.fullmatch(spelt):
        return None
    if listing := _BLOOMBERG.fullmatch(spelt):
        spelt = listing[1] if listing[2].startswith("U") else f"{listing[1]}.{listing[2]}"
    for pattern, replacement in _REWRITES:
        spelt = pattern.sub(replacement, spelt)
    return spelt if _SYMBOL.fullmatch(spelt) else None


def in_list(cell: str) -> list[str]:
    """The entries of a cell or a typed list, as written. Some may be companies' names."""
    entries: list[str] = []
    for entry in map(str.strip, re.split(r"[,;|\n]", cell)):
        if _PLACEHOLDER.fullmatch(entry):
            continue
        is_several = _SEVERAL.fullmatch(entry) and not symbol(entry)
        entries += re.split("[ /]", entry) if is_several else [entry]
    return entries


def tags(text: str, cell: object) -> list[str]:
    """What a row is tagged with: by its ticker column, if it has one, and in its text."""
    entries = in_list(cell) if isinstance(cell, str) else []
    if "$" in text:
        entries += [f"${cashtag}" for cashtag in cashtags.symbols(text)]
    entries += _IN_BRACKETS.findall(text)
    return list(dict.fromkeys(entries))[:_MOST_TAGS]

"""Undoes what scrapers and spreadsheets do to a text, a ticker or a company's name."""

import ast
import html
import re
import warnings

import pandas as pd

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
# A closing tag, a break or an attribute. <IBM.N> and "<5%" are news, not markup.
_MARKUP = re.compile(r"(?i)</[a-z][a-z1-6]*>|<br\s*/?>|<p>|<[a-z]+\s+[a-z-]+=[\"']")
_HIDDEN = re.compile(r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)
_ATTRIBUTES = r"(?:\s[^<>]*)?/?>"
_INLINE = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|sup|sub|mark|small|abbr|code){_ATTRIBUTES}", re.IGNORECASE
)
_BLOCK = re.compile(rf"</?(?:[a-z][a-z1-6]*|P|BR|DIV|LI|UL|OL|H[1-6]|TABLE|TR|TD|IMG){_ATTRIBUTES}")
_BYTES = re.compile(r"(?s)b'.*'|b\".*\"|b[\u2018\u2019\u201c].*[\u2019\u201d]")
_MAY_BE_CODED = "^b['\"\u2018\u2019\u201c]|</?[A-Za-z]|&#?[0-9A-Za-z]+;"
_TOTALS = r"(?i)(?:(?:grand |sub-? ?)?totals?|sum|average|mean|count):?"
_FIGURES = re.compile(r"[-+(\s$€£]*\d[-+()\s$€£%\d.,']*")
_LISTED = r"[\[{(].*[\]})]"
_LIST_MARKS = r"[\[\]{}()'\"]"


def _decoded(text: str) -> str:
    if _BYTES.fullmatch(text):
        text = _from_bytes(text)
    if _MARKUP.search(text):
        text = _without_tags(text)
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def _without_tags(text: str) -> str:
    text = _BLOCK.sub(" ", _INLINE.sub("", _HIDDEN.sub(" ", text)))
    return " ".join(text.split())


def _from_bytes(text: str) -> str:
    """Python's `b'...'`, which a scraper wrote in place of the text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return text[2:-1]
    return value.decode(errors="replace").replace("\0", "") if isinstance(value, bytes) else text


def texts(cells: pd.Series) -> pd.Series:
    cells = cells.str.strip()
    # Few cells need decoding, and finding them is much quicker than visiting each.
    if (is_coded := cells.str.contains(_MAY_BE_CODED)).any():
        cells = cells.mask(is_coded, cells[is_coded].map(_decoded))
    if not (is_plain := cells.str.isascii()).all():
        tidied = cells[~is_plain].str.normalize("NFC").str.replace("\xa0", " ")
        cells = cells.mask(~is_plain, tidied)
    return cells.str.strip()


def rows_of_totals(texts: pd.Series, others: pd.DataFrame) -> list[int]:
    """The rows that a spreadsheet's user added below a table: "Total", and nothing but figures."""
    candidates = others[texts.str.fullmatch(_TOTALS)]
    return [row for row, *beside in candidates.itertuples() if _FIGURES.fullmatch("".join(beside))]


def tickers(cells: pd.Series) -> pd.Series:
    """Several are joined by commas. A cell with none is missing."""
    cells = cells.str.strip()
    if (is_list := cells.str.fullmatch(_LISTED)).any():
        bare = cells[is_list].str.replace(r"'\s+'", ", ", regex=True)
        cells = cells.mask(is_list, bare.str.replace(_LIST_MARKS, "", regex=True).str.strip())
    return cells.where(cells != "")


def as_written(company: str, text: str) -> str | None:
    """The company as the text spells it, or None if the text does not name it."""
    start = text.find(company)
    if start >= 0 and _stands_alone(text, start, start + len(company)):
        return company
    words = r"\s+".join(map(re.escape, company.split()))
    match = re.search(rf"(?<![^\W_]){words}(?![^\W_])", text, re.IGNORECASE)
    return match[0] if match else None


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not (text[max(start - 1, 0) : start].isalnum() or text[end : end + 1].isalnum())

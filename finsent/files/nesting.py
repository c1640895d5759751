"""Finds the records in a JSON document, wherever an API or pandas has put them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from finsent.files import roles
from finsent.files.flattening import Record, as_record, conversation, flattened, too_deep
from finsent.files.table import cell
from finsent.settings import MAX_JSON_DEPTH

# How many records, or pages of them, show what the others are like.
_SAMPLE = 20
# Beyond so many words a record, more records matter more than longer ones.
_ENOUGH_WORDS = 8
# Unix time in milliseconds has so many digits, and no row number has.
_TIME_DIGITS = 12
# A labelling tool's task holds lists of records, but is not a page of them.
_TASK_KEYS = ("annotations", "completions", "answer", "Comments")


def _text_keys(record: Record) -> list[str]:
    return roles.by_name("text", list(record)) + roles.by_ending("text", list(record))


def _has_text(record: Record) -> bool:
    return any(isinstance(record[key], str) for key in _text_keys(record))


def find(name: str, value: Any, depth: int = 1) -> list[Any]:
    """The records in a document: the list that holds most prose, wherever it is."""
    if depth > MAX_JSON_DEPTH:
        raise too_deep(name)
    if isinstance(value, list):
        return _find_in_list(name, value, depth)
    if not isinstance(value, dict) or not value:
        return []
    if (rows := _from_pandas(value)) is not None:
        return rows
    nested = {key: rows for key, part in value.items() if (rows := find(name, part, depth + 1))}
    if len(nested) > 1 and (heading := _heading(nested)):
        pairs = ((key, row) for key, rows in nested.items() for row in rows)
        return [{heading: key, **(as_record(row) or {})} for key, row in pairs]
    best = max(nested.values(), key=lambda rows: _prose(name, rows), default=[])
    is_record = _has_text(value) and _prose(name, [value]) >= _prose(name, best)
    is_all_there_is = depth == 1 and not best and not _holds_lists(value)
    return [value] if is_record or is_all_there_is else best


def _heading(groups: Record) -> str | None:
    """What the keys are, where they group records by ticker or by date."""
    kinds = {roles.kind(key) for key in groups}
    return kinds.pop() if kinds in ({"ticker"}, {"date"}) else None


def _find_in_list(name: str, parts: list[Any], depth: int) -> list[Any]:
    if parts and all(is_page(name, part) for part in parts[:_SAMPLE]):
        return [record for page in parts for record in find(name, page, depth + 1)]
    inner = parts[0][0] if parts and isinstance(parts[0], list) and parts[0] else None
    if isinstance(inner, dict):
        return [record for page in parts for record in find(name, page, depth + 1)]
    return find(name, parts[0], depth + 1) if isinstance(inner, list) else parts


def _from_pandas(value: Record) -> list[Record] | None:
    """The rows of `to_json()` or `to_dict()`, in any orientation but a plain list of records."""
    parts = list(value.values())
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all_are(list, rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if all_are(str, parts) and _is_index(value) and _holds_prose(parts):
        return _with_index(list(value), [{"text": text} for text in parts])
    if columns := _indexed_columns(value):
        keys = _row_keys(list(columns.values()))
        rows = [{name: column.get(key) for name, column in columns.items()} for key in keys]
        return _with_index(keys, rows)
    if len(parts) > 1 and all_are(dict, parts) and all(map(_has_text, parts[:_SAMPLE])):
        return [{"key": key, **part} for key, part in value.items()]
    return None


def _row_keys(columns: list[Record]) -> list[str]:
    """Among row numbers or dates, a word that only some columns have is a remark and no row."""
    keys = list(dict.fromkeys(key for column in columns for key in column))
    is_shared = {key: all(key in column for column in columns) for key in keys}
    if all(is_shared.values()) or not _is_index(key for key in keys if is_shared[key]):
        return keys
    return [key for key in keys if is_shared[key] or _is_index([key])]


def all_are(kind: type, parts: list[Any]) -> bool:
    return all(isinstance(part, kind) for part in parts)


def _is_index(keys: Iterable[str]) -> bool:
    return roles.column_kind(list(islice(keys, _SAMPLE))) in ("number", "date")


def _with_index(keys: list[str], rows: list[Record]) -> list[Record]:
    """An index of dates, spelt or in milliseconds, is data. One of row numbers is not."""
    if not keys or (roles.kind(keys[0]) != "date" and len(keys[0]) < _TIME_DIGITS):
        return rows
    column = "index" if "date" in rows[0] else "date"
    return [{column: key, **row} for key, row in zip(keys, rows, strict=True)]


def _holds_prose(values: Iterable[Any]) -> bool:
    return roles.wordiness([cell(value) for value in islice(values, _SAMPLE)]) >= roles.PROSE_WORDS


def _indexed_columns(value: Record) -> dict[str, Record]:
    """A table that is stored column by column, each with its cells by row number or by date."""
    nested = {name: part for name, part in value.items() if isinstance(part, dict | list) and part}
    parts = list(nested.values())
    is_lists = all_are(list, list(value.values())) and len(set(map(len, value.values()))) == 1
    if is_lists and not _heading(value):
        columns = {name: {str(n): c for n, c in enumerate(part)} for name, part in nested.items()}
    elif all_are(dict, parts) and (all(map(_is_index, parts)) or _share_keys(nested)):
        columns = {name: dict(part) for name, part in nested.items()}
    else:
        return {}
    firsts = [next(iter(column.values())) for column in columns.values()]
    holds_records = [isinstance(first, dict | list) for first in firsts]
    if all(holds_records) or any(isinstance(first, dict) and _has_text(first) for first in firsts):
        return {}
    has_texts = _text_keys(columns) or any(_holds_prose(c.values()) for c in columns.values())
    return columns if has_texts else {}


def _share_keys(columns: Record) -> bool:
    """Whether they are indexed by the same names, such as tickers, and one holds texts."""
    keys = {frozenset(column) for column in columns.values()}
    return len(columns) > 1 and len(keys) == 1 and bool(roles.by_name("text", list(columns)))


def _holds_lists(record: Record) -> bool:
    return any(isinstance(part, list) for part in record.values())


def is_page(name: str, value: object) -> bool:
    """Whether this is one response of an API, which holds records and is not one."""
    if not isinstance(value, dict) or not _holds_lists(value):
        return False
    firsts = [part[0] for part in value.values() if isinstance(part, list) and part]
    inner = [flattened(name, f) for f in firsts if isinstance(f, dict) and not conversation([f])]
    if any(key in value for key in _TASK_KEYS) or not any(map(_has_text, inner)):
        return False
    own = {key: part for key, part in value.items() if not isinstance(part, list)}
    return not _has_text(flattened(name, own))


def _prose(name: str, rows: list[Any]) -> tuple[bool, float]:
    """How good a list of records is: whether it names a text, and how much prose it holds."""
    sample = [flattened(name, record) for row in rows[:_SAMPLE] if (record := as_record(row))]
    words = max((roles.word_count(value) for row in sample for value in row.values()), default=0)
    is_named = any(map(_has_text, sample))
    return is_named and words > 1, len(rows) * min(words, _ENOUGH_WORDS)

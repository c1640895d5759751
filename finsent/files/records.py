"""JSON and JSON Lines, with records nested as news and social APIs return them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from finsent.errors import FinSentError
from finsent.files import grid, roles
from finsent.files.table import Problems, Row, Table, cell, check_length, check_width, empty
from finsent.settings import MAX_JSON_DEPTH

Record = dict[str, Any]
Records = Callable[[Problems], Iterator[tuple[int, Record]]]

# How many records, or pages of them, show what the others are like.
_SAMPLE = 20
# Beyond so many words a record, more records matter more than longer ones.
_ENOUGH_WORDS = 8
_PROSE_WORDS = 4
# A labelling tool's task holds lists of records, but is not a page of them.
_TASK_KEYS = ("annotations", "completions", "answer", "Comments")
_PARTS = {"system": "instruction", "user": "input", "assistant": "output"}
_SPACE = re.compile(r"\s*")


def _too_deep(name: str) -> FinSentError:
    return FinSentError(f"{name} is nested more than {MAX_JSON_DEPTH} levels deep. Flatten it.")


# Not orjson: files saved from Python hold NaN, and posts are cut in the middle of an emoji.
# A very long whole number stays as its digits, which Python would refuse to convert.
_DECODER = json.JSONDecoder(
    strict=False, parse_int=lambda digits: int(digits) if len(digits) < 20 else digits
)


def _parse(name: str, text: str) -> Any:
    """Values that a script wrote one after another make a list."""
    values: list[Any] = []
    end = len(text) - len(text.lstrip())
    try:
        while end < len(text) or not values:
            value, end = _DECODER.raw_decode(text, end)
            values.append(value)
            end = space.end() if (space := _SPACE.match(text, end)) else end
    except RecursionError:
        raise _too_deep(name) from None
    return values[0] if len(values) == 1 else values


def flattened(name: str, record: Record, prefix: str = "", depth: int = 1) -> dict[str, str]:
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(name)
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= flattened(name, value, f"{prefix}{key}.", depth + 1)
        elif not isinstance(value, list):
            cells[prefix + key] = cell(value)
        elif not any(isinstance(part, dict | list) for part in value):
            cells[prefix + key] = ", ".join(map(cell, value))
        elif conversation := _conversation(value):
            cells |= {f"{prefix}{key}.{part}": text for part, text in conversation.items()}
        else:
            cells[prefix + key] = _tickers(key, value) or json.dumps(value)
    return cells


def _conversation(messages: list[Any]) -> dict[str, str]:
    """A chat model's training example, with its parts named as instruction data names them."""
    if not all(isinstance(each, dict) and str(each.get("role")) in _PARTS for each in messages):
        return {}
    return {_PARTS[each["role"]]: cell(each.get("content")) for each in messages}


def _tickers(key: str, parts: list[Any]) -> str:
    """APIs list a text's tickers as objects."""
    fields = ["symbol", "ticker"]
    if roles.by_name("ticker", [key]):
        fields += ["name", "tag", "text", "code"]
    for field in fields:
        if all(isinstance(part, dict) and part.get(field) for part in parts):
            return ", ".join(str(part[field]) for part in parts)
    return ""


def _as_record(value: Any) -> Record | None:
    if isinstance(value, list):
        return {f"column {place}": part for place, part in enumerate(value, 1)}
    return value if isinstance(value, dict) else {"text": value} if isinstance(value, str) else None


def _text_keys(record: Record) -> list[str]:
    return roles.by_name("text", list(record)) + roles.by_ending("text", list(record))


def _has_text(record: Record) -> bool:
    return any(isinstance(record[key], str) for key in _text_keys(record))


def _find(name: str, value: Any, depth: int = 1) -> list[Any]:
    """The records in a document: the list that holds most prose, wherever it is."""
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(name)
    if isinstance(value, list):
        return _find_in_list(name, value, depth)
    if not isinstance(value, dict) or not value:
        return []
    if (rows := _from_pandas(value)) is not None:
        return rows
    nested = {key: rows for key, part in value.items() if (rows := _find(name, part, depth + 1))}
    if len(nested) > 1 and (heading := _heading(nested)):
        pairs = ((key, row) for key, rows in nested.items() for row in rows)
        return [{heading: key, **(_as_record(row) or {})} for key, row in pairs]
    best = max(nested.values(), key=lambda rows: _prose(name, rows), default=[])
    is_record = _has_text(value) and _prose(name, [value]) >= _prose(name, best)
    is_all_there_is = depth == 1 and not best and not _holds_lists(value)
    return [value] if is_record or is_all_there_is else best


def _heading(groups: Record) -> str | None:
    """What the keys are, where they group records by ticker or by date."""
    kinds = {roles.kind(key) for key in groups}
    return kinds.pop() if kinds in ({"ticker"}, {"date"}) else None


def _find_in_list(name: str, parts: list[Any], depth: int) -> list[Any]:
    if parts and all(_is_page(name, part) for part in parts[:_SAMPLE]):
        return [record for page in parts for record in _find(name, page, depth + 1)]
    inner = parts[0][0] if parts and isinstance(parts[0], list) and parts[0] else None
    if isinstance(inner, dict):
        return [record for page in parts for record in _find(name, page, depth + 1)]
    return _find(name, parts[0], depth + 1) if isinstance(inner, list) else parts


def _from_pandas(value: Record) -> list[Record] | None:
    """The rows of `to_json()` or `to_dict()`, in any orientation but a plain list of records."""
    parts = list(value.values())
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and _all_are(list, rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if _all_are(str, parts) and _is_index(value) and _holds_prose(parts):
        return _with_index(list(value), [{"text": text} for text in parts])
    if columns := _indexed_columns(value):
        keys = list(dict.fromkeys(key for column in columns.values() for key in column))
        rows = [{name: column.get(key) for name, column in columns.items()} for key in keys]
        return _with_index(keys, rows)
    if len(parts) > 1 and _all_are(dict, parts) and all(map(_has_text, parts[:_SAMPLE])):
        return [{"key": key, **part} for key, part in value.items()]
    return None


def _all_are(kind: type, parts: list[Any]) -> bool:
    return all(isinstance(part, kind) for part in parts)


def _is_index(keys: Iterable[str]) -> bool:
    return all(roles.kind(key) in ("number", "date") for key in islice(keys, _SAMPLE))


def _with_index(keys: list[str], rows: list[Record]) -> list[Record]:
    """An index of dates, spelt or in milliseconds, is data. One of row numbers is not."""
    if not keys or (roles.kind(keys[0]) != "date" and len(keys[0]) < 12):
        return rows
    column = "index" if "date" in rows[0] else "date"
    return [{column: key, **row} for key, row in zip(keys, rows, strict=True)]


def _holds_prose(values: Iterable[Any]) -> bool:
    return roles.wordiness([cell(value) for value in islice(values, _SAMPLE)]) >= _PROSE_WORDS


def _indexed_columns(value: Record) -> dict[str, Record]:
    """A table that is stored column by column, each with its cells by row number or by date."""
    nested = {name: part for name, part in value.items() if isinstance(part, dict | list) and part}
    is_lists = _all_are(list, list(value.values())) and len(set(map(len, value.values()))) == 1
    if is_lists and not _heading(value):
        columns = {name: {str(n): c for n, c in enumerate(part)} for name, part in nested.items()}
    elif all(isinstance(part, dict) and _is_index(part) for part in nested.values()):
        columns = {name: dict(part) for name, part in nested.items()}
    else:
        return {}
    firsts = [next(iter(column.values())) for column in columns.values()]
    holds_records = [isinstance(first, dict | list) for first in firsts]
    if all(holds_records) or any(isinstance(first, dict) and _has_text(first) for first in firsts):
        return {}
    has_texts = _text_keys(columns) or any(_holds_prose(c.values()) for c in columns.values())
    return columns if has_texts else {}


def _holds_lists(record: Record) -> bool:
    return any(isinstance(part, list) for part in record.values())


def _is_page(name: str, value: object) -> bool:
    """Whether this is one response of an API, which holds records and is not one."""
    if not isinstance(value, dict) or not _holds_lists(value):
        return False
    firsts = [part[0] for part in value.values() if isinstance(part, list) and part]
    inner = [flattened(name, f) for f in firsts if isinstance(f, dict) and not _conversation([f])]
    if any(key in value for key in _TASK_KEYS) or not any(map(_has_text, inner)):
        return False
    own = {key: part for key, part in value.items() if not isinstance(part, list)}
    return not _has_text(flattened(name, own))


def _prose(name: str, rows: list[Any]) -> tuple[bool, float]:
    """How good a list of records is: whether it names a text, and how much prose it holds."""
    sample = [flattened(name, record) for row in rows[:_SAMPLE] if (record := _as_record(row))]
    words = max((roles.word_count(value) for row in sample for value in row.values()), default=0)
    is_named = any(map(_has_text, sample))
    return is_named and words > 1, len(rows) * min(words, _ENOUGH_WORDS)


def from_records(name: str, read: Records, unit: str) -> Table:
    columns: dict[str, str] = {}
    listed: set[str] = set()
    for count, (_, record) in enumerate(read(Problems()), 1):
        columns |= flattened(name, record)
        check_width(name, len(columns))
        check_length(name, count)
        if count <= _SAMPLE:
            listed |= {key for key, value in record.items() if isinstance(value, list)}
    if not columns:
        raise empty(name)

    def rows(problems: Problems) -> Iterator[Row]:
        for line, record in read(problems):
            flat = flattened(name, record)
            if any(cells := [flat.get(column, "") for column in columns]):
                yield line, [cell if cell.isascii() else _whole(cell) for cell in cells]

    return Table(name, list(map(_whole, columns)), rows, unit, listed=frozenset(listed))


def _whole(text: str) -> str:
    """Without the halves of characters that JSON can spell."""
    return text.encode(errors="replace").decode()


def _numbered(
    values: Iterable[tuple[int, Any]], problems: Problems
) -> Iterator[tuple[int, Record]]:
    for number, value in values:
        if (record := _as_record(value)) is None:
            problems.add([number], "it is not a record")
        else:
            yield number, record


def document(name: str, text: str) -> Table:
    try:
        rows = _find(name, _parse(name, text))
    except json.JSONDecodeError as error:
        raise FinSentError(
            f"{name} is not valid JSON at line {error.lineno}: {error.msg}. Save it again."
        ) from None
    check_length(name, len(rows))
    if rows and _all_are(list, rows):  # A spreadsheet's rows, which may start with a header.
        return grid.table(
            name, lambda: enumerate(([_whole(cell(c)) for c in r] for r in rows), 1), (), "record"
        )
    return from_records(name, lambda problems: _numbered(enumerate(rows, 1), problems), "record")


def json_lines(name: str, lines: Callable[[], Iterable[str]]) -> Table:
    def read(problems: Problems) -> Iterator[tuple[int, Record]]:
        for number, line in enumerate(lines(), 1):
            if not line.strip():
                continue
            try:
                value = _parse(name, line)
            except json.JSONDecodeError:
                problems.add([number], "it is not valid JSON")
                continue
            is_several = isinstance(value, list) and _all_are(dict, value)
            rows = _find(name, value) if is_several or _is_page(name, value) else [value]
            yield from _numbered(((number, row) for row in rows), problems)

    return from_records(name, read, "line")


def is_json_lines(lines: Iterable[str]) -> bool:
    head = [line.strip() for line in islice(filter(str.strip, lines), 5)]
    whole = sum(line[0] == "{" and line[-1] == "}" for line in head)
    return whole > 1 and whole * 2 > len(head) and head[0][0] == "{" and head[0] != "{"

"""JSON and JSON Lines, with records nested as news and social APIs return them."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from finsent.errors import FinSentError
from finsent.files import roles, tools
from finsent.files.table import Problems, Row, Table, cell, check_width, empty
from finsent.settings import MAX_JSON_DEPTH

Record = dict[str, Any]
Records = Callable[[Problems], Iterator[tuple[int, Record]]]


def _too_deep(name: str) -> FinSentError:
    return FinSentError(f"{name} is nested more than {MAX_JSON_DEPTH} levels deep. Flatten it.")


def _parse(name: str, text: str) -> Any:
    # Not orjson: files saved from Python hold NaN, and posts are cut in the middle of an emoji.
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise _too_deep(name) from None


def _flat(name: str, record: Record, prefix: str = "", depth: int = 1) -> dict[str, str]:
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(name)
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(name, value, f"{prefix}{key}.", depth + 1)
        elif not isinstance(value, list):
            cells[prefix + key] = cell(value)
        elif all(isinstance(part, str) for part in value):
            cells[prefix + key] = ", ".join(value)
        elif key != "history" and (tickers := _tickers(value)):
            cells[prefix + key] = tickers
        else:
            cells[prefix + key] = json.dumps(value)
    return cells


def _tickers(parts: list[Any]) -> str:
    """Social APIs list a post's tickers as objects."""
    symbols = [part.get("symbol") if isinstance(part, dict) else None for part in parts]
    return ", ".join(map(str, symbols)) if all(symbols) else ""


def _as_record(value: Any) -> Record | None:
    if isinstance(value, list):
        return {f"column {place}": part for place, part in enumerate(value, 1)}
    return value if isinstance(value, dict) else {"text": value} if isinstance(value, str) else None


def _has_text(record: Record) -> bool:
    return any(isinstance(record[key], str) for key in roles.by_name("text", list(record)))


def _find(name: str, value: Any, depth: int = 1) -> list[Any]:
    """The records in a document: the list that holds most prose, wherever it is."""
    if depth > MAX_JSON_DEPTH:
        raise _too_deep(name)
    if isinstance(value, list):
        pages = [part for part in value[:20] if isinstance(part, dict) and _is_page(name, part)]
        if value and len(pages) == len(value[:20]):
            return [record for page in value for record in _find(name, page, depth + 1)]
        if value and isinstance(value[0], list) and isinstance(next(iter(value[0]), 0), list):
            return _find(name, value[0], depth + 1)
        return value
    if not isinstance(value, dict) or not value:
        return []
    parts = list(value.values())
    if {"columns", "data"} <= value.keys() and all(isinstance(r, list) for r in value["data"]):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if roles.by_name("text", list(value)) and _is_by_column(parts):
        columns = [part.values() if isinstance(part, dict) else part for part in parts]
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if len(parts) > 1 and all(isinstance(part, dict) and _has_text(part) for part in parts):
        return [{"key": key, **part} for key, part in value.items()]
    nested = {key: found for key, part in value.items() if (found := _find(name, part, depth + 1))}
    if len(nested) > 1 and all(roles.kind(key) == "ticker" for key in nested):
        return [
            {"ticker": k, **(_as_record(r) or {})} for k, found in nested.items() for r in found
        ]
    best = max(nested.values(), key=lambda found: _prose(name, found), default=[])
    is_record = _has_text(value) and _prose(name, [value]) >= _prose(name, best)
    return [value] if is_record or (depth == 1 and not best and not _holds_lists(value)) else best


def _holds_lists(record: Record) -> bool:
    return any(isinstance(part, list) for part in record.values())


def _is_page(name: str, value: Record) -> bool:
    """Whether this is one response of an API, which holds records and is not one."""
    if not _holds_lists(value) or tools.is_annotated(value):
        return False
    own = {key: part for key, part in value.items() if not isinstance(part, list)}
    lists = [part for part in value.values() if isinstance(part, list)]
    inner = any(isinstance(part, dict) and _has_text(part) for found in lists for part in found[:1])
    return inner and not _has_text(_flat(name, own))


def _is_by_column(parts: list[Any]) -> bool:
    if not all(isinstance(part, dict | list) and len(part) == len(parts[0]) for part in parts):
        return False
    if isinstance(parts[0], dict):
        return all(map(str.isdigit, parts[0]))
    return not any(isinstance(first, dict) for part in parts for first in part[:1])


def _prose(name: str, found: list[Any]) -> tuple[bool, float]:
    sample = [_flat(name, record) for part in found[:10] if (record := _as_record(part))]
    longest = [max(roles.wordiness([value]) for value in ["", *r.values()]) for r in sample]
    named = any(roles.by_name("text", list(record)) for record in sample)
    return named and max(longest) > 1, len(found) * min(max(longest, default=0), 8)


def from_records(name: str, read: Records, unit: str) -> Table:
    def flat(problems: Problems) -> Iterator[tuple[int, dict[str, str]]]:
        converted = tools.convert(read(problems), PurePath(name).stem)
        return ((line, _flat(name, record)) for line, record in converted)

    columns: dict[str, str] = {}
    for _, record in flat(Problems()):
        columns |= record
        check_width(name, len(columns))
    if not columns:
        raise empty(name)

    def rows(problems: Problems) -> Iterator[Row]:
        for line, record in flat(problems):
            if any(cells := [record.get(column, "") for column in columns]):
                yield (
                    line,
                    [c if c.isascii() else c.encode(errors="replace").decode() for c in cells],
                )

    return Table(name, list(columns), rows, unit)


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
        found = _find(name, _parse(name, text))
    except json.JSONDecodeError as error:
        raise FinSentError(
            f"{name} is not valid JSON at line {error.lineno}: {error.msg}. Save it again."
        ) from None
    return from_records(name, lambda problems: _numbered(enumerate(found, 1), problems), "record")


def parse_lines(
    name: str, lines: Iterable[str], problems: Problems
) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                value = _parse(name, line)
            except json.JSONDecodeError:
                problems.add([number], "it is not valid JSON")
                continue
            is_page = isinstance(value, dict) and _is_page(name, value)
            found = _find(name, value) if is_page else [value]
            yield from _numbered(((number, part) for part in found), problems)


def is_json_lines(lines: Iterable[str]) -> bool:
    head = [line.strip() for line in islice(filter(str.strip, lines), 5)]
    whole = sum(line[0] == "{" and line[-1] == "}" for line in head)
    return whole > 1 and whole * 2 > len(head) and head[0][0] == "{" and head[0] != "{"

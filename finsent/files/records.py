"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from finsent.errors import FinSentError
from finsent.files import grid
from finsent.files.flattening import Record, as_record, flattened, too_deep
from finsent.files.nesting import all_are, find, is_page
from finsent.files.table import Problems, Row, Table, cell, check_length, check_width, empty

Records = Callable[[Problems], Iterator[tuple[int, Record]]]

# How many records show which fields hold lists.
_SAMPLE = 20
_LONG_NUMBER = 20
_SPACE = re.compile(r"\s*")


# Not orjson: files saved from Python hold NaN, and posts are cut in the middle of an emoji.
# A very long whole number stays as its digits, which Python would refuse to convert.
_DECODER = json.JSONDecoder(
    strict=False, parse_int=lambda digits: int(digits) if len(digits) < _LONG_NUMBER else digits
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
        raise too_deep(name) from None
    return values[0] if len(values) == 1 else values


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
        if (record := as_record(value)) is None:
            problems.add([number], "it is not a record")
        else:
            yield number, record


def document(name: str, text: str) -> Table:
    try:
        rows = find(name, _parse(name, text))
    except json.JSONDecodeError as error:
        raise FinSentError(
            f"{name} is not valid JSON at line {error.lineno}: {error.msg}. Save it again."
        ) from None
    check_length(name, len(rows))
    if rows and all_are(list, rows):  # A spreadsheet's rows, which may start with a header.
        cells = [[_whole(cell(value)) for value in row] for row in rows]
        return grid.table(name, lambda: enumerate(cells, 1), (), "record")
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
            is_several = isinstance(value, list) and all_are(dict, value)
            rows = find(name, value) if is_several or is_page(name, value) else [value]
            yield from _numbered(((number, row) for row in rows), problems)

    return from_records(name, read, "line")


def is_json_lines(lines: Iterable[str]) -> bool:
    head = [line.strip() for line in islice(filter(str.strip, lines), 5)]
    whole = sum(line[0] == "{" and line[-1] == "}" for line in head)
    return whole > 1 and whole * 2 > len(head) and head[0][0] == "{" and head[0] != "{"

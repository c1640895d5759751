"""CSV, TSV, pasted cells, `sentence@label` and plain lines."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from finsent.files import grid, meanings, roles
from finsent.files.table import HEAD, Problems, Row, Table, check_length, empty
from finsent.settings import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS

Lines = Callable[[], Iterable[str]]

_SEPARATORS = "\t,;|"
# No line holds this one, so each record is one cell, with CSV's quoting undone.
_NO_SEPARATOR = "\x1f"
_MOST_LINES_A_CELL = 2000
# The share of the first lines that must have a layout for the file to have it.
_MOST = 0.6
# How sure each sign makes it that a separator divides columns.
_NAMED, _SHAPED = 3, 1
csv.field_size_limit(MAX_FILE_BYTES)


def _records(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """A line whose quotes do not follow CSV's rules is split as it stands, quotes and all."""
    source, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while len(taken) < _MOST_LINES_A_CELL:
            if (line := again.popleft() if again else next(source, None)) is None:
                return
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                if len(taken) > 1 and _are_rows(taken, separator):
                    break
                yield number, cells
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        yield number, taken[0].rstrip("\r\n").split(separator)
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _are_rows(lines: list[str], separator: str) -> bool:
    """Whether lines between two stray quotes are whole rows. Commas would not show it."""
    counts = {line.count(separator) for line in lines if line.strip()}
    return separator in "\t|" and len(counts) == 1 and counts != {0}


def _head(lines: Lines, separator: str) -> list[Sequence[str]]:
    filled = (cells for _, cells in _records(lines(), separator) if any(map(str.strip, cells)))
    return [cells[: MAX_COLUMNS + 1] for cells in islice(filled, HEAD)]


def _evidence(lines: Lines, separator: str, hints: Sequence[str], tabular: bool) -> float:
    """How sure it is that the separator divides columns, and is not the text's own punctuation."""
    head = _head(lines, separator)
    if all(len(row) == 1 for row in head):
        return 0
    start, has_header = grid.find_header(head, hints)
    body = head[start:]
    if has_header and (grid.names_columns(body[0], hints) or grid.has_index(body)):
        # In prose, a line such as "Date, Time" may stand above lines that have no columns.
        fitting = sum(len(row) >= len(body[0]) for row in body) * 2 > len(body)
        is_table = len(body[0]) > 1 and (tabular or fitting or start == 0)
        return _NAMED + len(body[0]) / MAX_COLUMNS if is_table else 0
    width = grid.usual(list(map(len, body)))
    share = sum(len(row) == width for row in body) / len(body)
    if width < 2 or share < _MOST:
        return 0
    if separator == "\t":
        return _SHAPED + share
    # Prose puts a space after its commas, and digits on both sides of those in its numbers.
    bare = re.compile(rf"(?<!\d)\{separator}(?!\s)|\{separator}(?![\s\d])|\{separator}\s*$")
    is_tight = sum(bool(bare.search(line)) for line in islice(lines(), HEAD)) >= _MOST * len(body)
    columns = grid.columns_of(body)[:width]
    kinds = {roles.column_kind(column) for column in columns}
    if is_tight and any(roles.is_category(column) for column in columns):
        kinds.add("label")
    signs = [is_tight, len(body) > 2, "label" in kinds, "date" in kinds and is_tight]
    if kinds != {None} and sum(signs) >= 2:
        return _SHAPED + share
    return share if tabular and (is_tight or has_header) else 0


def table(name: str, lines: Lines, hints: Sequence[str], *, tabular: bool) -> Table | None:
    """None for plain lines. `tabular` says that the file's extension promises columns."""
    head = [line.strip() for line in islice(filter(str.strip, lines()), HEAD)]
    if not head:
        raise empty(name)
    if (tags := _tags(head)) is not None:
        return Table(name, ["text", "label"], lambda problems: _tagged(lines, tags))
    scores = {separator: _evidence(lines, separator, hints, tabular) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator] and not tabular:
        return None
    separator = separator if scores[separator] else _NO_SEPARATOR
    return grid.table(name, lambda: _records(lines(), separator), hints, "line")


def plain_lines(name: str, lines: Lines, hints: Sequence[str]) -> Table:
    head = [line.strip() for line in islice(filter(str.strip, lines()), 2)]
    has_header = len(head) > 1 and grid.names_columns(head[:1], hints)

    def rows(problems: Problems) -> Iterator[Row]:
        filled = ((at, [line.strip()]) for at, line in enumerate(lines(), 1) if line.strip())
        return islice(filled, 1 if has_header else 0, None)

    return Table(name, [head[0] if has_header else "text"], rows)


def check_line_count(name: str, data: bytes, lines: Lines) -> None:
    """Refuses too many rows many times sooner than reading them would."""
    if max(data.count(b"\n"), data.count(b"\r")) <= MAX_ROWS:
        return
    # Lines that lie within quotes are not rows, and the first row may be a header.
    rows, is_quoted = -1, False
    for line in lines():
        if not is_quoted and not line.isspace():
            rows += 1
        if '"' in line and line.count('"') % 2:
            is_quoted = not is_quoted
    check_length(name, rows)


def _tag(line: str) -> str:
    text, _, tag = line.rpartition("@")
    return tag.strip() if text else ""


def _tags(head: list[str]) -> set[str] | None:
    """The labels, other than sentiment, of a file of `sentence@label`; None for any other file."""
    if sum(bool(meanings.sentiment_of(_tag(line)[:50])) for line in head) >= _MOST * len(head):
        return set()
    # A mention has a space before its sign, and an address has a dot after it.
    tags = [_tag(line) for line in head if re.search(r"\S@[\w -]+$", line[-60:])]
    return set(tags) if len(tags) == len(head) and roles.is_category(tags) else None


def _tagged(lines: Lines, tags: set[str]) -> Iterator[Row]:
    for number, line in enumerate(lines(), 1):
        tag = _tag(line)
        if tag and (tags or roles.kind(tag) == "label"):
            yield number, [line.rpartition("@")[0], tag]
        elif line.strip():
            yield number, [line.strip(), ""]

"""CSV, TSV, pasted cells, `sentence@label` and plain lines."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from finsent.files import grid, roles
from finsent.files.table import HEAD, Problems, Row, Table, empty
from finsent.settings import MAX_FILE_BYTES

Lines = Callable[[], Iterable[str]]

_SEPARATORS = "\t,;|"
_MOST_LINES_A_CELL = 2000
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
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, taken[0].rstrip("\r\n").split(separator)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _head(lines: Lines, separator: str) -> list[Sequence[str]]:
    filled = (cells for _, cells in _records(lines(), separator) if any(map(str.strip, cells)))
    return list(islice(filled, HEAD))


def _evidence(lines: Lines, separator: str, hints: Sequence[str], tabular: bool) -> float:
    """How sure it is that the separator divides columns, and is not the text's own punctuation."""
    head = _head(lines, separator)
    if not head:
        return 0
    start, has_header = grid.find_header(head, hints)
    body = head[start:]
    if has_header and grid.names_columns(body[0], hints):
        return 3 + len(body[0]) / 1e4 if len(body[0]) > 1 else 0
    width = grid.usual(list(map(len, body)))
    share = sum(len(row) == width for row in body) / len(body)
    if width < 2 or share < 0.6:
        return 0
    if separator == "\t":
        return 1 + share
    sample = list(islice(lines(), HEAD))
    # Prose puts a space after its commas, and digits on both sides of those in its numbers.
    bare = re.compile(rf"(?<!\d)\{separator}(?!\s)|\{separator}(?![\s\d])|\{separator}\s*$")
    tight = sum(bool(bare.search(line)) for line in sample) >= 0.6 * len(body)
    kinds = {roles.column_kind(column) for column in grid.columns_of(body)[:width]}
    signs = [tight, len(body) > 2, "label" in kinds, "date" in kinds and tight]
    if kinds != {None} and sum(signs) >= 2:
        return 1 + share
    return share if tabular and (tight or has_header) else 0


def table(name: str, lines: Lines, hints: Sequence[str], *, tabular: bool) -> Table:
    """`tabular` says that the file's extension promises columns."""
    head = [line.strip() for line in islice(filter(str.strip, lines()), HEAD)]
    if not head:
        raise empty(name)
    tagged = [line for line in head if _label_of(line)]
    if len(tagged) >= 0.6 * len(head):
        return Table(name, ["text", "label"], lambda problems: _tagged(lines))
    scores = {separator: _evidence(lines, separator, hints, tabular) for separator in _SEPARATORS}
    separator = max(scores, key=scores.__getitem__)
    if scores[separator]:
        return grid.table(name, lambda: _records(lines(), separator), hints, "line")
    if tabular:
        return grid.table(name, lambda: _single_column(lines), hints, "line")
    has_header = len(head) > 1 and grid.names_columns(head[:1], hints)

    def rows(problems: Problems) -> Iterator[Row]:
        filled = ((at, [line.strip()]) for at, line in enumerate(lines(), 1) if line.strip())
        return islice(filled, has_header, None)

    return Table(name, [head[0] if has_header else "text"], rows)


def _single_column(lines: Lines) -> Iterator[Row]:
    # No line holds this separator, so each record is one cell, with CSV's quoting undone.
    return _records(lines(), "\x1f")


def _label_of(line: str) -> str:
    text, _, label = line.rpartition("@")
    return label.strip() if text and label.strip().lower() in roles.SPELLINGS else ""


def _tagged(lines: Lines) -> Iterator[Row]:
    for number, line in enumerate(lines(), 1):
        if label := _label_of(line):
            yield number, [line.rpartition("@")[0], label]
        elif line.strip():
            yield number, [line.strip(), ""]

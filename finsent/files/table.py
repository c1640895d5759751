"""What every format is read into: rows of text cells, with the place that each came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import islice

import pandas as pd

from finsent.errors import FinSentError
from finsent.settings import MAX_COLUMNS, MAX_ROWS

CHUNK = 20_000
HEAD = 200
_NAMED_PROBLEMS = 1000

Row = tuple[int, Sequence[str]]


@dataclass
class Problems:
    """Rows that could not be used as they stand. All are counted; the first thousand are named."""

    count: int = 0
    named: list[tuple[int, str]] = field(default_factory=list)

    def add(self, lines: Iterable[int], cause: str) -> None:
        lines = list(lines)
        self.count += len(lines)
        self.named += [(line, cause) for line in lines[: _NAMED_PROBLEMS - len(self.named)]]

    def describe(self, unit: str, most: int = 10) -> list[str]:
        lines = [f"{unit} {line}: {cause}" for line, cause in sorted(self.named)[:most]]
        return lines + [f"and {self.count - most:,} more"] * (self.count > most)


@dataclass
class Table:
    name: str
    columns: list[str]
    # Each call reads the file again from its start, and reports malformed rows as it goes.
    rows: Callable[[Problems], Iterator[Row]]
    unit: str = "line"
    has_header: bool = True
    # CSV marks a cell that is text, though it starts like a formula, with an apostrophe.
    guarded: bool = False
    title_rows: int = 0
    # Top rows that may be titles, or texts whose other cells are empty. They are read as texts.
    doubtful_rows: int = 0
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None

    def __post_init__(self) -> None:
        check_width(self.name, len(self.columns))
        self.columns = _distinct(self.columns)

    def frames(self, problems: Problems, size: int = CHUNK) -> Iterator[pd.DataFrame]:
        """Frames of strings, indexed by line. An empty cell is an empty string."""
        rows, total = self.rows(problems), 0
        while chunk := list(islice(rows, size)):
            if (total := total + len(chunk)) > MAX_ROWS:
                raise FinSentError(f"{self.name} has more than {MAX_ROWS:,} rows. Split it.")
            lines, cells = zip(*chunk, strict=True)
            columns = dict(zip(self.columns, map(list, zip(*cells, strict=True)), strict=True))
            yield pd.DataFrame(columns, index=list(lines), dtype=str)

    def head(self) -> pd.DataFrame:
        if (first := next(self.frames(Problems(), HEAD), None)) is None:
            raise empty(self.name)
        return first


def empty(name: str) -> FinSentError:
    return FinSentError(f"{name} holds no rows. Give at least one text.")


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise FinSentError(f"{name} has more than {MAX_COLUMNS:,} columns. Keep those you need.")


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = name.strip() or f"column {place}"
        while name in taken:
            name = f"{name} ({place})"
        taken[name] = None
    return list(taken)


def cell(value: object) -> str:
    """A typed value, as the same table saved as CSV would spell it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case _:
            return str(value)

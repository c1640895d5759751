"""What every format is read into: rows of text cells, with the place that each came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import islice

import pandas as pd

from finsent.errors import FinSentError
from finsent.files import formulas
from finsent.files.choices import Split
from finsent.files.documents.paragraph import Paragraph
from finsent.settings import MAX_COLUMNS, MAX_ROWS

# The rows from which a table's layout is inferred.
HEAD = 200
# A part of a table holds at most so many rows and cells, which bounds the memory in use.
PART_ROWS, PART_CELLS = 20_000, 1_000_000
# A table of up to so many cells is parsed once, however often it is gone through.
_KEPT_CELLS = 2_000_000
_NAMED_PROBLEMS = 1000
# Longer whole numbers are not exact as floats.
_EXACT_FLOAT = 1e15

Row = tuple[int, Sequence[str]]


@dataclass
class Problems:
    """Rows that could not be used as they stand. All are counted; the first thousand are named."""

    count: int = 0
    named: list[tuple[int, str]] = field(default_factory=list)

    def add(self, lines: Iterable[int], cause: str) -> None:
        lines = list(lines)
        self.merge(Problems(len(lines), [(line, cause) for line in lines[:_NAMED_PROBLEMS]]))

    def merge(self, other: "Problems") -> None:
        self.count += other.count
        self.named += other.named[: _NAMED_PROBLEMS - len(self.named)]

    def describe(self, unit: str, most: int = 10) -> list[str]:
        lines = [f"{unit} {line}: {cause}" for line, cause in sorted(self.named)[:most]]
        if self.count > most:
            lines.append(f"and {self.count - most:,} more")
        return lines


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
    # What the user should know about how the table was found.
    notices: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    # The columns whose values were lists in JSON.
    listed: frozenset[str] = frozenset()
    # A labelling tool's questions, each a column. The first one's answers make up `history`.
    controls: list[str] = field(default_factory=list)
    # Columns that describe another unit than the rows, as a day's label does its headlines.
    asides: frozenset[str] = frozenset()
    # The text column, where the format leaves no doubt about it.
    text: str | None = None
    split: Split = "lines"
    # The prose whose sentences the rows are.
    document: list[Paragraph] | None = None
    _kept: tuple[list[pd.DataFrame], Problems] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        check_width(self.name, len(self.columns))
        self.columns = _distinct(self.columns)

    def frames(self, problems: Problems) -> Iterator[pd.DataFrame]:
        """Frames of strings, indexed by line. An empty cell is an empty string."""
        if self._kept:
            frames, malformed = self._kept
            yield from frames
        else:
            frames, malformed, cells = [], Problems(), 0
            for frame in self._parts(malformed, min(PART_ROWS, PART_CELLS // len(self.columns))):
                cells += frame.size
                frames = [*frames, frame] if cells <= _KEPT_CELLS else []
                yield frame
            self._kept = (frames, malformed) if cells <= _KEPT_CELLS else None
        problems.merge(malformed)

    def _parts(self, problems: Problems, size: int) -> Iterator[pd.DataFrame]:
        rows, total = self.rows(problems), 0
        while part := list(islice(rows, size)):
            total += len(part)
            check_length(self.name, total)
            lines, cells = zip(*part, strict=True)
            columns = dict(zip(self.columns, map(list, zip(*cells, strict=True)), strict=True))
            yield pd.DataFrame(columns, index=list(lines), dtype=str)

    def head(self) -> pd.DataFrame:
        if (first := next(self._parts(Problems(), HEAD), None)) is None:
            raise empty(self.name)
        return first

    def cleaned(self, cells: pd.Series) -> pd.Series:
        """Without NUL, which no database need hold, and without the marks that guard formulas."""
        if not cells.str.contains(r"^'|\x00").any():
            return cells
        cells = cells.str.replace("\0", "")
        return formulas.unguarded(cells) if self.guarded else cells

    def records(self, problems: Problems) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows(problems):
            yield line, dict(zip(self.columns, cells, strict=True))


def empty(name: str) -> FinSentError:
    return FinSentError(f"{name} holds no rows. Give at least one text.")


def refusal(name: str, what: str) -> FinSentError:
    return FinSentError(f"{name} is {what}. Save its texts as CSV, Excel, JSON or plain text.")


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise FinSentError(f"{name} has more than {MAX_COLUMNS:,} columns. Keep those you need.")


def check_length(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise FinSentError(f"{name} has more than {MAX_ROWS:,} rows. Split it.")


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        name = name.replace("\0", "").strip() or f"column {place}"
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
        case float() if value.is_integer() and abs(value) < _EXACT_FLOAT:
            return str(int(value))
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case _:
            return str(value)

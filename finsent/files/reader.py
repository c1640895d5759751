"""The one reader behind Compare, Data and the CLI: a table's rows as texts, labels and dates."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self
from unicodedata import normalize

import orjson
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from finsent.errors import FinSentError
from finsent.files import dates, formats, roles
from finsent.files.dates import DateOrder
from finsent.files.table import Problems, Table, empty
from finsent.files.writer import unguarded
from finsent.settings import MAX_TEXT_LENGTH
from finsent.store.history import Event, derive
from finsent.tasks.sentiment import LABELS

NONE = ""
_ENTITY = r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});"
_NO_LABEL = ("", "na", "n/a", "nan", "none", "null", "-", "?", "#n/a")
_HISTORY = TypeAdapter(list[Event])


@dataclass(frozen=True)
class Choices:
    """What the user says about a file. None leaves it to the reader; `NONE` means no column."""

    text: str | None = None
    label: str | None = None
    date: str | None = None
    ticker: str | None = None
    sheet: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None


class UnknownLabelsError(FinSentError):
    def __init__(self, name: str, column: str, values: list[str]) -> None:
        example = ",".join(f"{value}={label}" for value, label in zip(values, LABELS, strict=False))
        super().__init__(
            f"The labels in column {column} of {name} ({', '.join(values[:8])}) could mean several "
            f"things. Say what each means, for example with --labels={example}."
        )
        self.values = values


class Chunk(NamedTuple):
    own: pd.DataFrame
    read: pd.DataFrame


def label_map(spelt: str) -> dict[str, str]:
    pairs = [part.rpartition("=") for part in spelt.split(",") if part.strip()]
    found = {key.strip(): roles.SPELLINGS.get(label.strip().lower(), "") for key, _, label in pairs}
    if not all(found) or not all(found.values()):
        raise FinSentError(f"{spelt} is not a list such as 0=negative,1=neutral,2=positive.")
    return found


def _spelling(value: str) -> str:
    return re.sub(
        r"(?<=\d)[.,]0+$|^\+(?=\d)", "", normalize("NFKC", value).strip().rstrip(".").lower()
    )


def propose(table: Table, head: pd.DataFrame) -> Choices:
    """The likeliest column for each role."""
    cells = {name: head[name].tolist() for name in table.columns}
    kinds = {name: roles.column_kind(values) for name, values in cells.items()}
    words = {name: roles.wordiness(values) for name, values in cells.items()}
    named = [name for name in roles.by_name("text", table.columns) if words[name]]
    wordiest = max(table.columns, key=words.__getitem__)
    text = next((name for name in named if words[name] >= 1.5 or name == "text"), None)
    if "text" in table.columns and ("original_label" in table.columns or len(cells) == 1):
        text = "text"
    text = text or (wordiest if words[wordiest] >= 2 else next(iter(named), None))
    text = text or next((n for n in roles.by_name("text", table.columns) if not kinds[n]), NONE)

    def pick(role: str, *, by_content: bool) -> str:
        by_name = [name for name in roles.by_name(role, table.columns) if name != text]
        alike = [name for name in table.columns if kinds[name] == role and name != text]
        if role == "label":  # A scored file holds verdicts, which are not labels.
            alike = [n for n in alike if f"{n.removesuffix('label')}positive" not in cells]
        both = [name for name in by_name if name in alike or roles.plain(name) == role]
        return next(iter([*both, *alike * by_content, *by_name]), NONE)

    label = pick("label", by_content=True)
    if not label and not table.has_header:
        coded = (n for n in cells if kinds[n] == "number" and {*cells[n]} <= {"-1", "0", "1", "2"})
        label = next(coded, NONE)
    date, ticker = pick("date", by_content=True), pick("ticker", by_content=not table.has_header)
    return Choices(text, label, date, ticker)


class Reader:
    def __init__(self, name: str, data: bytes, choices: Choices | None = None) -> None:
        given = choices or Choices()
        hints = [name for name in (given.text, given.label, given.date, given.ticker) if name]
        self.name = name
        self.table = formats.open_table(name, data, sheet=given.sheet, hints=hints)
        self.head = self.table.head()
        self.proposed = proposed = propose(self.table, self.head)
        columns = {
            role: self._column(role, getattr(given, role), getattr(proposed, role))
            for role in roles.NAMES
        }
        self.choices = replace(given, **columns)  # type: ignore[arg-type]
        self.unusable, self.undated = Problems(), Problems()
        self._is_export = "original_label" in self.table.columns

    @property
    def _spellings(self) -> dict[str, str]:
        return roles.SPELLINGS | {_spelling(k): v for k, v in self.choices.labels.items()}

    @classmethod
    def open(cls, path: Path, choices: Choices | None = None) -> Self:
        if not path.is_file():
            raise FinSentError(f"There is no file {path}. Check the path.")
        formats.check_size(path.name, path.stat().st_size)
        return cls(path.name, path.read_bytes(), choices)

    def _column(self, role: str, given: str | None, proposed: str) -> str:
        if given is None or given == NONE:
            return proposed if given is None else NONE
        columns = self.table.columns
        alike = [name for name in columns if roles.plain(name) == roles.plain(given)]
        if given not in columns and not alike:
            raise self._missing(f"{role} column {given}", role)
        return given if given in columns else alike[0]

    def _missing(self, what: str, role: str) -> FinSentError:
        columns = ", ".join(self.table.columns[:20])
        return FinSentError(
            f"No {what} in {self.name} (columns: {columns}). Choose one with --{role}-column."
        )

    def chunks(self, *, labels: bool = False, dated: bool = False) -> Iterator[Chunk]:
        """The usable rows: their own cells, and `text`, `ticker` and what else was asked for."""
        chosen = self.choices
        if not chosen.text:
            raise self._missing("text column", "text")
        self.unusable, self.undated = Problems(), Problems()
        order = self._date_order() if dated and chosen.date else None
        found = False
        for own in self.table.frames(self.unusable):
            lines = own.index
            own = own.reset_index(drop=True).apply(self._cells)
            read = pd.DataFrame({"text": self._texts(own[chosen.text])})
            faults = pd.Series("", index=own.index, dtype=object)
            if chosen.ticker:
                tickers = own[chosen.ticker].str.strip()
                read["ticker"] = tickers.where(tickers != "")
            if labels:
                self._read_labels(own, read, faults)
            too_long = read["text"].str.len() > MAX_TEXT_LENGTH
            faults[too_long] = f"its text is longer than {MAX_TEXT_LENGTH:,} characters"
            faults[read["text"] == ""] = "its text is empty"
            usable = (faults == "").to_numpy()
            for cause, rows in faults[~usable].groupby(faults):
                self.unusable.add(lines[rows.index], str(cause))
            if order and chosen.date:
                read["date"] = dates.parse(own[chosen.date], order)
                unread = read["date"].isna() & (own[chosen.date].str.strip() != "") & usable
                self.undated.add(lines[unread], "its date could not be read")
            if usable.any():
                found = True
                yield Chunk(own[usable], read[usable])
        if not found:
            first = self.unusable.describe(self.table.unit, 1)[:1]
            cause = f"{self.name} has no usable row ({''.join(first)}). Check the chosen columns."
            raise FinSentError(cause) if first else empty(self.name)

    def _cells(self, cells: pd.Series) -> pd.Series:
        cells = cells.str.replace("\0", "")
        return unguarded(cells) if self.table.guarded else cells

    def _texts(self, cells: pd.Series) -> pd.Series:
        # FinSent's own exports are decoded already, and decoding twice would change them.
        if not self._is_export and (coded := cells.str.contains(_ENTITY)).any():
            decoded = cells[coded].str.replace(_ENTITY, lambda m: html.unescape(m[0]), regex=True)
            cells = cells.mask(coded, decoded)
        if not self._is_export and not (is_plain := cells.str.isascii()).all():
            tidied = cells[~is_plain].str.normalize("NFC").str.replace("\xa0", " ")
            cells = cells.mask(~is_plain, tidied)
        return cells.str.strip()

    def _date_order(self) -> DateOrder:
        def columns() -> Iterator[pd.Series]:
            return (frame[self.choices.date] for frame in self.table.frames(Problems(), 2000))

        return self.choices.date_order or dates.order_of(self.name, columns)

    def _labels(self, column: str, cells: pd.Series, faults: pd.Series) -> pd.Series:
        spelt = {value: _spelling(value) for value in cells.unique()}
        labels = cells.map({value: self._spellings.get(key) for value, key in spelt.items()})
        known = self._spellings.keys() | _NO_LABEL
        unknown = sorted(value for value, key in spelt.items() if key not in known)
        bad = cells.isin(unknown)
        numeric = any(roles.NUMBER.fullmatch(value.strip()) for value in unknown)
        if bad.sum() > labels.notna().sum() or (numeric and len(unknown) <= 5 and bad.mean() > 0.1):
            raise UnknownLabelsError(self.name, column, unknown)
        faults[bad] = "its label " + cells[bad].str[:40] + " is not negative, neutral or positive"
        return labels

    def _read_labels(self, own: pd.DataFrame, read: pd.DataFrame, faults: pd.Series) -> None:
        column = self.choices.label
        read["label"] = self._labels(column, own[column], faults) if column else None
        read["original"] = read["label"]
        if self._is_export:
            read["original"] = self._labels("original_label", own["original_label"], faults)
        if not self.has_history:
            return
        histories = [self._history(cell, row, faults) for row, cell in enumerate(own["history"])]
        read["history"] = pd.Series(histories, dtype=object)
        if not self._is_export:
            originals = read["original"].to_numpy(dtype=object, na_value=None)
            pairs = zip(originals, histories, strict=True)
            read["label"] = [derive(first, events or []).label for first, events in pairs]

    @property
    def has_history(self) -> bool:
        if "history" not in self.table.columns:
            return False
        return all(cell == "" or cell.startswith("[{") for cell in self.head["history"])

    def _history(self, cell: str, row: int, faults: pd.Series) -> list[Event] | None:
        if not cell:
            return None
        try:
            events = orjson.loads(cell)
            for event in events:
                if (label := event.get("label")) is not None:
                    if _spelling(label) not in self._spellings:
                        raise UnknownLabelsError(self.name, "annotations", [label])
                    event["label"] = self._spellings[_spelling(label)]
            return _HISTORY.validate_python(events) or None
        except UnknownLabelsError as error:
            if roles.NUMBER.fullmatch(error.values[0]):
                raise
            faults[row] = f"its label {error.values[0][:40]} is not negative, neutral or positive"
        except (orjson.JSONDecodeError, ValidationError, AttributeError, TypeError):
            faults[row] = "its history is malformed"
        return None

    def notices(self) -> list[str]:
        """What the user should know about the rows read so far."""
        unit, notes = self.table.unit, []
        if others := [sheet for sheet in self.table.sheets if sheet != self.table.sheet]:
            notes.append(f"Read the sheet {self.table.sheet}, not: {', '.join(others)}.")
        if self.table.title_rows:
            notes.append(f"Rows above the table, left out: {self.table.title_rows}.")
        if count := self.table.doubtful_rows:
            notes.append(
                f"Top rows with a single cell, read as data: {count}. "
                "If they are a title, put an empty row or a header below them."
            )
        if self.unusable.count:
            named = "; ".join(self.unusable.describe(unit))
            notes.append(f"Unusable rows, left out: {self.unusable.count:,} ({named}).")
        if self.undated.count:
            named = "; ".join(self.undated.describe(unit, 3))
            notes.append(f"Rows kept without a date: {self.undated.count:,} ({named}).")
        return notes

"""The one reader behind Compare, Data and the CLI: a table's rows as texts, labels and dates."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import pandas as pd

from finsent.errors import FinSentError
from finsent.files import account, cells, dates, formats, reshape, roles
from finsent.files.choices import NONE, ROLES, Choices, Split
from finsent.files.columns import Profile
from finsent.files.documents.paragraph import Paragraph
from finsent.files.labels import FileLabels
from finsent.files.questions import DateOrderQuestion, Question, UnansweredError
from finsent.files.survey import Survey, survey
from finsent.files.table import Problems, Table, empty
from finsent.settings import MAX_TEXT_LENGTH
from finsent.tasks.labels import Labels

T = TypeVar("T")
_SHOWN_COLUMNS, _SHOWN_LENGTH = 20, 40


class Chunk(NamedTuple):
    own: pd.DataFrame
    read: pd.DataFrame


class Reader:
    def __init__(self, name: str, data: bytes, choices: Choices | None = None) -> None:
        self.name, self._data = name, data
        # Parsed tables and passes over them, which the readers made by `with_choices` share.
        self._done: dict[object, Any] = {}
        self._choose(choices or Choices())

    @classmethod
    def open(cls, path: Path, choices: Choices | None = None) -> Self:
        if not path.is_file():
            raise FinSentError(f"There is no file {path}. Check the path.")
        formats.check_size(path.name, path.stat().st_size)
        return cls(path.name, path.read_bytes(), choices)

    def with_choices(self, **changes: Any) -> Self:
        other = copy(self)
        other._choose(replace(self.given, **changes))
        return other

    def _once(self, key: object, compute: Callable[[], T]) -> T:
        if key not in self._done:
            self._done[key] = compute()
        result: T = self._done[key]
        return result

    def _choose(self, given: Choices) -> None:
        self.given = given
        split_column = given.text if given.split == "sentences" else None
        self._key: tuple[object, ...] = (given.sheet, given.split, split_column)
        self.table, self.head, self._profile = self._once(self._key, self._open)
        if len(self.table.controls) > 1:  # Which control gives the labels depends on the choices.
            self._key += (given.label, given.label_set)
            self.table, self.head, self._profile = self._once(self._key, self._open)
        named = {role: self._column(self.table, role, name) for role, name in given.columns.items()}
        given = replace(given, **named)  # type: ignore[arg-type]
        self.proposed = self._profile.propose(given)
        left = [role for role in ROLES if getattr(given, role) is None]
        self.choices = replace(given, **{role: getattr(self.proposed, role) for role in left})
        self._start()

    def _start(self) -> None:
        self.rows = 0
        self.unusable, self.undated, self._without_company = Problems(), Problems(), Problems()

    def _open(self) -> tuple[Table, pd.DataFrame, Profile]:
        table = formats.open_table(self.name, self._data, self.given)
        profile = Profile(table, head := table.head())
        if self.given.split != "sentences" or table.split == "sentences":
            return table, head, profile
        column = self.given.text or profile.propose(self.given).text
        if not column:
            raise self._missing(table, "text column", "text")
        table = reshape.by_sentence(table, self._column(table, "text", column))
        return table, (head := table.head()), Profile(table, head)

    def _column(self, table: Table, role: str, given: str) -> str:
        columns = table.columns
        alike = [name for name in columns if roles.plain(name) == roles.plain(given)]
        if given not in columns and not alike:
            raise self._missing(table, f"{role} column {given}", role)
        return given if given in columns else alike[0]

    def _missing(self, table: Table, what: str, role: str) -> FinSentError:
        columns = ", ".join(table.columns[:_SHOWN_COLUMNS])
        return FinSentError(
            f"No {what} in {self.name} (columns: {columns}). Choose one with --{role}-column."
        )

    @property
    def split(self) -> Split:
        return self.table.split

    @property
    def document(self) -> list[Paragraph] | None:
        """The prose that was read. Each row's own `paragraph` is its place here, from 1."""
        return self.table.document

    @property
    def is_export(self) -> bool:
        return self._profile.is_export

    @property
    def has_history(self) -> bool:
        return self._profile.has_history

    @property
    def _label_column(self) -> str:
        """The file's own labels. A tool's control holds people's answers, which are history."""
        return NONE if self.choices.label in self.table.controls else self.choices.label or NONE

    def _survey(self, *, labels: bool) -> Survey:
        columns = [self._label_column] if labels and self._label_column else []
        if labels and self.is_export:
            columns.append("original_label")
        history = "history" if labels and self.has_history else NONE
        date = self.choices.date or NONE
        key = (*self._key, *columns, history, date)
        return self._once(key, lambda: survey(self.table, columns, history, date))

    def _labels(self) -> FileLabels:
        counts, column = self._survey(labels=True).labels, self.choices.label or "history"
        return FileLabels(counts, column, self.choices, is_export=self.is_export)

    @property
    def label_set(self) -> Labels:
        return self._labels().meanings.labels

    def questions(self, *, labels: bool = True) -> list[Question]:
        """What this file needs the user to say, whether or not they have said it."""
        questions: list[Question] = []
        order = self._survey(labels=labels).order
        if order.doubt:
            line, example = order.doubt
            column, place = str(self.choices.date), f"{self.table.unit} {line}"
            answer = self.choices.date_order
            questions.append(DateOrderQuestion(column, example, place, order.is_mixed, answer))
        if labels and (question := self._labels().question):
            questions.append(question)
        return questions

    def check(self, *, labels: bool = True) -> None:
        """Raises whatever keeps the file from being read, before anything is done with it."""
        if not self.choices.text:
            raise self._missing(self.table, "text column", "text")
        for question in self.questions(labels=labels):
            if question.is_open:
                raise UnansweredError(self.name, question)

    def chunks(self, *, labels: bool = False, dated: bool = False) -> Iterator[Chunk]:
        """The usable rows: their own cells, and `text`, `ticker` and what else was asked for."""
        if labels or dated or not self.choices.text:
            self.check(labels=labels)
        self._start()
        moments = dates.Moments()
        for frame in self.table.frames(self.unusable):
            own = frame.reset_index(drop=True).apply(self.table.cleaned)
            read, faults = self._read(own, labels=labels)
            usable = (faults == "").to_numpy()
            for cause, rows in faults[~usable].groupby(faults):
                self.unusable.add(frame.index[rows.index], str(cause))
            if dated and self.choices.date:
                read["date"] = self._dates(own, moments, labels=labels)
                unread = read["date"].isna() & (own[self.choices.date].str.strip() != "") & usable
                self.undated.add(frame.index[unread], "its date could not be read")
            if "company" in read:
                lacking = frame.index[self._lacks_company(own, read) & usable]
                self._without_company.add(lacking, "its company is not in its text")
            if usable.any():
                self.rows += int(usable.sum())
                yield Chunk(own[usable], read[usable])
        if not self.rows:
            first = self.unusable.describe(self.table.unit, 1)[:1]
            cause = f"{self.name} has no usable row ({''.join(first)}). Check the chosen columns."
            raise FinSentError(cause) if first else empty(self.name)

    def _read(self, own: pd.DataFrame, *, labels: bool) -> tuple[pd.DataFrame, pd.Series]:
        """What the rows say, and for each unusable one the cause."""
        chosen = self.choices
        read = pd.DataFrame({"text": self._texts(own[chosen.text])})
        faults = pd.Series("", index=own.index, dtype=object)
        if chosen.ticker:
            read["ticker"] = cells.tickers(own[chosen.ticker])
        if labels and chosen.company:
            read["company"] = self._companies(own[chosen.company], read["text"])
        if labels and self.given.company:
            absent = own[chosen.company][self._lacks_company(own, read)].str[:_SHOWN_LENGTH]
            faults.update("its company " + absent + " is not in its text")
        if labels:
            file_labels, column = self._labels(), self._label_column
            read["label"] = file_labels.labels(own[column], faults) if column else None
            read["original"] = read["label"]
            if self.is_export:
                read["original"] = file_labels.labels(own["original_label"], faults)
            if self.has_history:
                read["history"] = file_labels.histories(own["history"], faults)
        if not self.is_export:
            totals = cells.rows_of_totals(read["text"], own.drop(columns=chosen.text))
            faults[totals] = "it is a row of totals"
        is_too_long = read["text"].str.len() > MAX_TEXT_LENGTH
        faults[is_too_long] = f"its text is longer than {MAX_TEXT_LENGTH:,} characters"
        faults[read["text"] == ""] = "its text is empty"
        return read, faults

    def _texts(self, column: pd.Series) -> pd.Series:
        # FinSent's own exports are decoded already, and decoding twice would change them.
        return column.str.strip() if self.is_export else cells.texts(column)

    def _companies(self, column: pd.Series, texts: pd.Series) -> pd.Series:
        names = self._texts(column)
        written = [
            cells.as_written(name, text) if name else None
            for name, text in zip(names.tolist(), texts.tolist(), strict=True)
        ]
        return pd.Series(written, index=names.index, dtype=str)

    def _lacks_company(self, own: pd.DataFrame, read: pd.DataFrame) -> pd.Series:
        return read["company"].isna() & (own[self.choices.company].str.strip() != "")

    def _dates(self, own: pd.DataFrame, moments: dates.Moments, *, labels: bool) -> pd.Series:
        column = str(self.choices.date)
        time = self._profile.time_beside(column)
        order = self.choices.date_order or self._survey(labels=labels).order.order
        days = own[column]
        if parts := self._profile.parts_of(column):
            year, month, day = (own[part] for part in parts)
            days = year + "-" + month + "-" + day
        return dates.parse(moments.join(days, own[time] if time else None), order)

    def account(self, *, labels: bool = True) -> list[str]:
        """What was read, and what was passed over. Without `labels`, only the texts mattered."""
        return account.of(self.rows, self.table, self._profile, self.choices, labels=labels)

    def notices(self) -> list[str]:
        """What the user should be warned of, about the rows read so far."""
        kinds = {
            "Unusable rows, left out": self.unusable,
            "Rows kept without a date": self.undated,
            "Rows kept without a company": self._without_company,
        }
        return self.table.notices + [
            f"{what}: {rows.count:,} ({'; '.join(rows.describe(self.table.unit))})."
            for what, rows in kinds.items()
            if rows.count
        ]


def read(path: str | Path, *, split: Split | None = None) -> pd.DataFrame:
    """The rows that `finsent predict` would score: a file's own columns, and `text`."""
    chunks = Reader.open(Path(path), Choices(split=split)).chunks()
    return pd.concat((own.assign(text=rows["text"]) for own, rows in chunks), ignore_index=True)

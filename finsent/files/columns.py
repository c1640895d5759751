"""Proposes the column for each role, from a table's first rows."""

import re
from functools import cached_property

import pandas as pd

from finsent.files import cells, meanings, roles
from finsent.files.choices import NONE, Choices
from finsent.files.labels import given_meanings
from finsent.files.meanings import Meanings
from finsent.files.table import Table
from finsent.tasks.labels import MOST_LABELS

# Mean words a cell that suffice for a column with a text's name, for the wordiest one, and for
# one whose name only ends like a text's, as `job_title` does.
_NAMED_TEXT_WORDS, _TEXT_WORDS, _ENDING_WORDS = 1.5, 2, 3
# A column with this many times fewer distinct cells than another is a heading for its rows.
_REPETITION = 3
# The share of rows that may lack their company, in a column that says whom each label is for.
_STRAY_COMPANIES = 0.05
_ABOUT_THE_WRITER = frozenset("user author profile account channel source publisher job".split())
_ABOUT_THE_TEXT = frozenset(
    "instruction prompt system output response answer explanation reason reasoning rationale "
    "note notes guidelines".split()
)
_MODEL_WORDS = frozenset(
    "verdict certainty pred predicted prediction predictions model finbert vader textblob bert "
    "roberta gpt llm".split()
)
# What `finsent predict` and Compare write: `M_label` for a model or version, and `company_label`.
_VERDICT = re.compile(
    r"(?:input_)*(?:(?:lr|cnn|lstm|transformer|quick|company)(?:[-@][^_]*)?|paper-[^_]+)_label"
)
_TICKER_HINT = re.compile("related|stock|ticker|symbol|compan|entit", re.IGNORECASE)
_CORRECTION = "corrected_label"


class Profile:
    """The first rows of a table, column by column."""

    def __init__(self, table: Table, head: pd.DataFrame) -> None:
        self.has_header = table.has_header
        self._controls, self._asides, self._known_text = table.controls, table.asides, table.text
        self.names: list[str] = list(head.columns)
        self.cells = {name: head[name].tolist() for name in self.names}
        self.filled = {name: [c for c in self.cells[name] if c.strip()] for name in self.names}
        self.kinds = {name: roles.column_kind(self.cells[name]) for name in self.names}
        self.words = {name: roles.wordiness(self.cells[name]) for name in self.names}

    @property
    def is_export(self) -> bool:
        """Whether FinSent wrote the table from a dataset."""
        return "original_label" in self.names and "text" in self.names

    @cached_property
    def has_history(self) -> bool:
        if "history" not in self.names:
            return False
        return all(cell.startswith(("[{", "[]")) for cell in self.filled["history"])

    def propose(self, given: Choices) -> Choices:
        """Each proposal takes account of the columns that the user gave for other roles."""
        text = self._text()
        chosen_text = text if given.text is None else given.text
        others = [name for name in self.names if name != chosen_text]
        label = self._label(others, given_meanings(given))
        chosen_label = label if given.label is None else given.label
        others = [name for name in others if name != chosen_label]
        ticker = self._ticker(others)
        company = self._company(others, chosen_text, chosen_label)
        return Choices(text, label, self._date(others), ticker, company)

    def _text(self) -> str:
        if self._known_text:
            return self._known_text
        if self.is_export or self.names == ["text"] or self.words.get("text"):
            return "text"
        named = self._named_texts()
        worded = [name for name in named if self.words[name] >= _NAMED_TEXT_WORDS]
        by_words = sorted(self.names, key=self.words.__getitem__, reverse=True)
        worded += [name for name in by_words if self.words[name] >= _TEXT_WORDS]
        if worded:
            return min(worded, key=lambda name: self._is_aside(name, worded))
        fallbacks = [name for name in named if self.words[name]]
        fallbacks += [name for name in roles.by_name("text", self.names) if not self.kinds[name]]
        return next(iter(fallbacks), NONE)

    def _named_texts(self) -> list[str]:
        """Names for a text alone, then any that ends like a title, then those of longer texts."""
        exact = roles.by_name("text", self.names)
        worded = [name for name in self.names if self.words[name] >= _ENDING_WORDS]
        titles, endings = filter(roles.is_title, worded), roles.by_ending("text", worded)
        short = [name for name in exact if not roles.is_long_text(name)]
        return list(dict.fromkeys([*short, *titles, *exact, *endings]))

    def is_prose(self, name: str) -> bool:
        return self.words[name] >= roles.PROSE_WORDS

    def _is_aside(self, name: str, rivals: list[str]) -> bool:
        """Whether the column is about the rows' texts or writers, or one heading for many rows."""
        words = set(roles.name_words(name))
        if words & _ABOUT_THE_WRITER and words & {"description", "title", "bio", "location"}:
            return True
        if words & _ABOUT_THE_TEXT:
            return True
        variety = [len(set(self.filled[rival])) for rival in rivals if self.is_prose(rival)]
        is_named = bool(roles.by_name("text", [name]))
        # A feed repeats a headline for each of its tickers, so a named column must hardly vary.
        repetition = _REPETITION**2 if is_named else _REPETITION
        return len(set(self.filled[name])) * repetition <= max(variety, default=0)

    def is_verdict(self, name: str) -> bool:
        if _VERDICT.fullmatch(name.lower()) or _MODEL_WORDS.intersection(roles.name_words(name)):
            return True
        stem = name.removesuffix("label")
        shares = {f"{stem}{value}" for value in self.filled[name]}
        return name.endswith("_label") and not shares.isdisjoint(self.names)

    def is_score(self, name: str, labels: Meanings) -> bool:
        unknown = {value for value in self.filled[name] if labels.of(value) is None}
        numbers = [number for value in unknown if (number := meanings.as_number(value)) is not None]
        has_fractions = not all(number.is_integer() for number in numbers)
        # However a spreadsheet spells the negative ones.
        kind = roles.column_kind([cell.strip("()-\u2212") for cell in self.filled[name]])
        return kind == "number" and (has_fractions or len(numbers) > MOST_LABELS)

    def _holds_labels(self, name: str, labels: Meanings) -> bool:
        values = [value for value in self.filled[name] if labels.of(value) != NONE]
        known = sum(labels.of(value) is not None for value in values)
        return bool(values) and known >= roles.MOSTLY * len(values)

    def _label(self, columns: list[str], labels: Meanings) -> str:
        if self.is_export and "label" in columns:
            return "label"
        barred = {"original_label", "corrected_by", *self._controls, *self._asides}
        columns = [name for name in columns if name not in barred and not self.is_verdict(name)]
        named = [n for n in roles.by_name("label", columns) if not self.is_score(n, labels)]
        ending = [n for n in roles.by_ending("label", columns) if not self.is_score(n, labels)]
        # Any column of small numbers would match a set that is numbered, or mapped from numbers.
        worded = [name for name in columns if self.kinds[name] != "number"]
        fitting = [n for n in dict.fromkeys([*named, *ending, *worded]) if self._fits(n, labels)]
        # A column named label is meant, unless it only numbers the words of another.
        meant = [n for n in named if roles.plain(n) == "label" and self.kinds[n] != "number"]
        ranked = [name for name in named if name in fitting or name in meant]
        ranked += [name for name in named if roles.plain(name) == "label"]
        ranked += sorted(fitting, key=lambda name: name == _CORRECTION) + named
        ranked += [name for name in ending if self._may_be_labels(name)] + self._controls
        if not self.has_header:
            ranked += [name for name in columns if self._is_coded(name, labels)]
        return next(iter(ranked), NONE)

    def _fits(self, name: str, labels: Meanings) -> bool:
        return self.kinds[name] == "label" or self._holds_labels(name, labels)

    def _may_be_labels(self, name: str) -> bool:
        names_sentiment = any(roles.kind(cell) == "label" for cell in self.filled[name])
        return name == _CORRECTION or names_sentiment or roles.is_category(self.filled[name])

    def _is_coded(self, name: str, labels: Meanings) -> bool:
        """Whether a column without a name holds classes: small numbers, or a few words."""
        if self.kinds[name] == "number":
            is_small = set(self.cells[name]) <= {"-1", "0", "1", "2"}
            return is_small or self._holds_labels(name, labels)
        is_alone = len(self.names) == 2
        return is_alone and not self.kinds[name] and roles.is_category(self.filled[name])

    def _date(self, columns: list[str]) -> str:
        columns = [c for c in columns if _ABOUT_THE_WRITER.isdisjoint(roles.name_words(c)[:1])]
        named = roles.by_name("date", columns)
        dated = [name for name in columns if self.kinds[name] == "date"]
        ranked = [name for name in named if name in dated or self._is_numbered_date(name)]
        ranked += [name for name in named if self._is_unix_time(name)]
        ranked += [name for name in named if roles.plain(name) == "date" and self._has_dates(name)]
        ranked += [name for name in roles.by_ending("date", columns) if name in dated] + dated
        ranked += [name for name in roles.by_ending("date", columns) if self._is_unix_time(name)]
        ranked += [name for name in named if self.kinds[name] != "time"]
        if not ranked or self.is_export:
            return "date" if "date" in columns else NONE
        return next((name for name in ranked if self._is_fuller(name, ranked[0])), ranked[0])

    def _has_dates(self, name: str) -> bool:
        return any(roles.kind(cell) == "date" for cell in self.filled[name])

    def _is_numbered_date(self, name: str) -> bool:
        return roles.plain(name) == "date" and self.kinds[name] == "number"

    def _is_unix_time(self, name: str) -> bool:
        filled = self.filled[name]
        return bool(filled) and all(
            re.fullmatch(r"1\d{9}(?:\d{3}){0,3}(?:\.\d+)?", c) for c in filled
        )

    def _is_fuller(self, name: str, than: str) -> bool:
        """Whether a column holds another's days, with the time of day too."""
        pairs = zip(self.cells[name], self.cells[than], strict=True)
        return all(fuller.startswith(day) for fuller, day in pairs) and (
            self._has_times(name) and not self._has_times(than) and bool(self.filled[than])
        )

    def _has_times(self, name: str) -> bool:
        return any(":" in cell for cell in self.filled[name]) or self._is_unix_time(name)

    def parts_of(self, date: str) -> list[str]:
        """The columns of year, month and day, where a date is spread over three."""
        named = {roles.plain(name): name for name in self.names}
        is_spread = roles.plain(date) == "day" and {"year", "month"} <= named.keys()
        if not is_spread or self._has_dates(date):
            return []
        return [named["year"], named["month"], date]

    def time_beside(self, date: str) -> str:
        """The column that holds the time of day for a column of days."""
        if self.is_export or self._has_times(date):
            return NONE
        return next((name for name in self.names if self.kinds[name] == "time"), NONE)

    def _ticker(self, columns: list[str]) -> str:
        if self.is_export:
            return "ticker" if "ticker" in columns else NONE
        named = roles.by_name("ticker", columns)
        ranked = [n for n in named if self.kinds[n] == "ticker" or roles.plain(n) == "ticker"]
        ranked += named + roles.by_ending("ticker", columns)
        # Currencies, countries and agencies look like tickers too, so a name must hint at them.
        hinted = list(filter(_TICKER_HINT.search, columns))
        ranked += [n for n in (hinted if self.has_header else columns) if self._holds_tickers(n)]
        return next(iter(ranked), NONE)

    def _holds_tickers(self, name: str) -> bool:
        lists = cells.tickers(pd.Series(self.filled[name], dtype=str)).dropna()
        firsts = [tickers.partition(",")[0] for tickers in lists]
        return roles.column_kind(firsts) == "ticker"

    def _company(self, columns: list[str], text: str, label: str) -> str:
        if self.is_export and "company" in columns:
            # An export's own columns come last. One before them is the user's.
            is_ours = self.names.index("company") > self.names.index("original_label")
            return "company" if is_ours else NONE
        if not text or (label and label != "company_label" and "company_label" in columns):
            return NONE  # Beside each company's verdict, the label is the whole text's.
        named = roles.by_name("company", columns) + roles.by_ending("company", columns)
        return next((name for name in named if self._occurs_in(name, text)), NONE)

    def _occurs_in(self, name: str, text: str) -> bool:
        pair = (cells.texts(pd.Series(self.cells[column], dtype=str)) for column in (name, text))
        written = [cells.as_written(*row) for row in zip(*pair, strict=True) if row[0]]
        strays = written.count(None)
        is_worded = self.kinds[name] not in ("number", "label", "date")
        allowed = max(1, _STRAY_COMPANIES * len(written))
        return is_worded and strays <= allowed and strays * 2 < len(written)

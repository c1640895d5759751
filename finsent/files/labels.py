"""A file's labels: the set that they belong to, what must be asked, and each row's label."""

from collections import Counter

import orjson
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from finsent.errors import FinSentError
from finsent.files import meanings
from finsent.files.choices import Choices
from finsent.files.meanings import Meanings
from finsent.files.questions import LabelsQuestion
from finsent.tasks import sentiment
from finsent.tasks.events import Event
from finsent.tasks.labels import Labels, checked, folded

_HISTORY = TypeAdapter(list[Event])
# So few different numbers, in more than this share of the rows, are classes and not slips.
_NUMBERED_CLASSES, _NUMBERED_SHARE = 5, 0.1
_SHOWN_LENGTH = 40


def given_meanings(choices: Choices) -> Meanings:
    """What the user's choices alone say, before the file's values are known."""
    mapping = {} if choices.keep_labels else choices.labels
    return Meanings(choices.label_set or sentiment.LABELS, mapping, choices.former_labels)


class FileLabels:
    def __init__(
        self, counts: Counter[str], column: str, choices: Choices, *, is_export: bool
    ) -> None:
        """`counts` are the whole file's values, of the label column and of people's answers."""
        self._counts, self._column, self._choices = counts, column, choices
        self._plain = Meanings(choices.label_set or sentiment.LABELS, {}, choices.former_labels)
        self._values = [value for value in counts if self._plain.of(value) != ""]
        self._unknown = [value for value in self._values if self._plain.of(value) is None]
        self._own_set = None if choices.label_set else self._as_they_are(is_export)
        is_own = is_export and not choices.labels and self._is_another_set()
        self._is_kept = bool(self._own_set) and (choices.keep_labels or is_own)
        if self._own_set and self._is_kept:
            self.meanings = Meanings(self._own_set, {})
        else:
            self.meanings = given_meanings(choices)

    def _as_they_are(self, is_export: bool) -> Labels | None:
        # An export spells no label as an empty cell, so there "none" is a label like any other.
        values = [value for value in self._counts if value] if is_export else self._values
        try:
            return checked(meanings.as_they_are(values))
        except FinSentError:
            return None

    def _is_another_set(self) -> bool:
        """Whether an export's dataset had labels of its own. One odd value is likelier a slip."""
        own_set = self._own_set or ()
        odd = [label for label in own_set if folded(label) not in sentiment.LABELS]
        if len(odd) == len(own_set):
            return True
        # Other spellings beside the usual ones, such as "pos", are a hand's edits.
        return bool(self._unknown) and sum(self._counts[label] for label in odd) > 1

    @property
    def question(self) -> LabelsQuestion | None:
        if not self._unknown:
            return None
        unknown = sorted(self._unknown, key=meanings.place)
        given = {} if self._is_kept else {value: self.meanings.of(value) for value in unknown}
        return LabelsQuestion(
            column=self._column,
            counts={value: self._counts[value] for value in unknown},
            label_set=self._plain.labels,
            proposal=meanings.proposal(unknown, self._plain.labels),
            as_they_are=self._own_set,
            answer={value: label for value, label in given.items() if label is not None},
            is_kept=self._is_kept,
            is_open=self._is_open(),
        )

    def _is_open(self) -> bool:
        unknown = [value for value in self._unknown if self.meanings.of(value) is None]
        strays = sum(self._counts[value] for value in unknown)
        total = sum(self._counts[value] for value in self._values)
        is_numbered = any(meanings.as_number(value) is not None for value in unknown)
        is_classes = is_numbered and len(unknown) <= _NUMBERED_CLASSES
        return strays > total - strays or (is_classes and strays > _NUMBERED_SHARE * total)

    def fault(self, value: str) -> str:
        return f"its label {value[:_SHOWN_LENGTH]} is not {self.meanings.spelt}"

    def labels(self, cells: pd.Series, faults: pd.Series) -> pd.Series:
        """Each cell's label. A row with an unknown one gets its cause in `faults`."""
        known = {value: self.meanings.of(value) for value in cells.unique()}
        unknown = {value: self.fault(value) for value, label in known.items() if label is None}
        if unknown:
            faults.update(cells.map(unknown))
        return cells.map({value: label or None for value, label in known.items()})

    def histories(self, cells: pd.Series, faults: pd.Series) -> pd.Series:
        histories: list[list[Event] | None] = []
        for row, cell in cells.items():
            try:
                histories.append(self._history(cell) if cell else None)
            except FinSentError as fault:
                histories.append(None)
                faults[row] = str(fault)
        return pd.Series(histories, index=cells.index, dtype=object)

    def _history(self, cell: str) -> list[Event] | None:
        try:
            events = [self._event(event) for event in orjson.loads(cell)]
            return _HISTORY.validate_python([event for event in events if event]) or None
        except (orjson.JSONDecodeError, ValidationError, AttributeError, TypeError):
            raise FinSentError("its history is malformed") from None

    def _event(self, event: dict[str, str | None]) -> dict[str, str | None] | None:
        """In the set's own spelling. An answer that stands for no label is no vote."""
        if suggestion := event.get("suggestion"):
            event["suggestion"] = self.meanings.of(suggestion) or None
        if (value := event.get("label")) is None:
            return event
        if (label := self.meanings.of(value)) is None:
            raise FinSentError(self.fault(value))
        return event | {"label": label} if label else None

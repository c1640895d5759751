"""What only the user can say about a file. Pages show `prompt`; an error names the option."""

import shlex
from dataclasses import dataclass
from typing import ClassVar

from finsent.errors import FinSentError
from finsent.files.choices import DateOrder, spell_list
from finsent.tasks.labels import Labels

_SHOWN_VALUES = 8


@dataclass(frozen=True)
class DateOrderQuestion:
    column: str
    example: str
    # Where the example is, such as "line 2".
    place: str
    # Some dates can only be day-first, and others only month-first.
    is_mixed: bool
    answer: DateOrder | None

    options: ClassVar[tuple[DateOrder, ...]] = ("day-first", "month-first")

    @property
    def is_open(self) -> bool:
        return self.answer is None

    @property
    def _doubt(self) -> str:
        return (
            "mix day-first and month-first"
            if self.is_mixed
            else "could be day-first or month-first"
        )

    @property
    def prompt(self) -> str:
        return (
            f"The dates in column {self.column} {self._doubt}. How is one such as "
            f"{self.example} ({self.place}) to be read?"
        )

    def error(self, name: str) -> str:
        return (
            f"The dates in {name}, such as {self.example} on {self.place}, {self._doubt}. "
            "Say which with --date-order."
        )


@dataclass(frozen=True)
class LabelsQuestion:
    column: str
    # The values that are not labels of `label_set`, and how often each occurs.
    counts: dict[str, int]
    label_set: Labels
    proposal: dict[str, str]
    # The set that keeping the file's values would give, if they can be kept.
    as_they_are: Labels | None
    answer: dict[str, str]
    is_kept: bool
    # A few strays hold nothing up: unanswered, their rows are left out and named.
    is_open: bool

    @property
    def has_strays(self) -> bool:
        return not self.is_kept and len(self.answer) < len(self.counts)

    @property
    def _values(self) -> str:
        values = [value[:40] for value in self.counts]
        more = ", and more" if len(values) > _SHOWN_VALUES else ""
        return ", ".join(values[:_SHOWN_VALUES]) + more

    @property
    def prompt(self) -> str:
        start = "Keep them as they are, or say" if self.as_they_are else "Say"
        return (
            f"Column {self.column} holds values that are not among the labels "
            f"{', '.join(self.label_set)}: {self._values}. {start} what each means."
        )

    @property
    def options(self) -> str:
        """How to answer on the command line."""
        values = list(self.counts)[:_SHOWN_VALUES]
        pairs = [f"{value[:40]}={self.proposal.get(value, 'LABEL')}" for value in values]
        mapping = f"what each means, for example with --labels={shlex.quote(spell_list(pairs))}"
        if not self.as_they_are:
            return f"Say {mapping}, or give a new dataset its own labels with --label-set."
        keeping = shlex.quote(spell_list(list(self.as_they_are)))
        return f"Keep them with --label-set={keeping}, or say {mapping}."

    def error(self, name: str) -> str:
        return (
            f"The labels in column {self.column} of {name} ({self._values}) are not among "
            f"{', '.join(self.label_set)}. {self.options}"
        )


Question = DateOrderQuestion | LabelsQuestion


class UnansweredError(FinSentError):
    def __init__(self, name: str, question: Question) -> None:
        super().__init__(" ".join(question.error(name).split()))
        self.question = question

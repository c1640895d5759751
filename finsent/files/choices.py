"""What a user may say about a file, and how the command line spells it."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from finsent.errors import FinSentError
from finsent.tasks.labels import Labels, checked

NONE = ""
ROLES = ("text", "label", "date", "ticker", "company")

DateOrder = Literal["day-first", "month-first"]
Split = Literal["sentences", "lines"]


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to the reader; `NONE` means no column, or no label."""

    text: str | None = None
    label: str | None = None
    date: str | None = None
    ticker: str | None = None
    company: str | None = None
    sheet: str | None = None
    split: Split | None = None
    date_order: DateOrder | None = None
    # The label that each of the file's values stands for.
    labels: Mapping[str, str] = field(default_factory=dict)
    label_set: Labels | None = None
    # Without a label set, make one of the file's own values.
    keep_labels: bool = False
    # Names that a dataset's labels had before they were renamed or merged.
    former_labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def columns(self) -> dict[str, str]:
        """The column of each role that has one."""
        return {role: column for role in ROLES if (column := getattr(self, role))}


def _listed(spelt: str) -> list[str]:
    parts = next(csv.reader([" ".join(spelt.split())], skipinitialspace=True), [])
    return [part.strip() for part in parts if part.strip()]


def parse_label_set(spelt: str) -> Labels:
    """From `a,b,c`. As in CSV, a name that holds a comma stands in double quotes."""
    return checked(_listed(spelt))


def parse_label_map(spelt: str) -> dict[str, str]:
    """From `0=a,1=b`. A value with nothing after its `=` leaves its rows unlabelled."""
    pairs = [part.partition("=") for part in _listed(spelt)]
    if not all(value.strip() and sign for value, sign, _ in pairs):
        raise FinSentError(f"{spelt} is not a list such as 0=negative,1=neutral,2=positive.")
    return {value.strip(): label.strip() for value, _, label in pairs}


def spell_list(parts: list[str]) -> str:
    return ",".join('"' + part.replace('"', '""') + '"' if "," in part else part for part in parts)

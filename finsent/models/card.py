"""The record that travels with every model version."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from finsent.errors import FinSentError
from finsent.progress import Epoch
from finsent.tasks.sentiment import LABELS

CARD_FILE = "card.json"
# With fewer, a drop of three points can lie within the 95% interval.
ROWS_TO_TELL = 300


class Source(BaseModel):
    name: str
    rows: int
    licence: str
    credit: str = ""
    non_commercial: bool = False


class Finding(BaseModel):
    """Counts of companies, and F1 with its 95% interval."""

    right: int
    guessed: int
    labelled: int
    f1: tuple[float, float, float]


class CompanyFigures(BaseModel):
    """Confusion matrices for given companies: all, and those of texts whose companies differ."""

    judged: list[list[int]]
    conflicting: list[list[int]]
    calibration_error: float | None = None
    finding: Finding | None = None


class Flip(BaseModel):
    text: str
    label: str
    old: str
    new: str


class Comparison(BaseModel):
    """A new version against the one it would replace, on the same validation rows."""

    previous: str
    rows: int
    measured_on: list[str]
    old_accuracy: float
    new_accuracy: float
    low: float
    high: float
    old_phrasing: float
    new_phrasing: float
    corrections: int
    corrections_right: int
    flipped: list[Flip]
    objection: str | None
    # The dataset whose new labels are the likeliest reason for the objection.
    cause: str | None = None

    @property
    def has_few_rows(self) -> bool:
        return self.rows < ROWS_TO_TELL

    def measurement(self) -> str:
        """Which rows the accuracy was measured on, and whether they are enough."""
        if not self.rows:
            return "The chosen datasets have no validation rows, so accuracy was not measured."
        named = f"Measured on {self.rows:,} validation rows of {', '.join(self.measured_on)}"
        if not self.has_few_rows:
            return f"{named}."
        return (
            f"{named}: too few to tell a change of a few points. That takes {ROWS_TO_TELL}; "
            "add a corpus or import more labels."
        )

    def lines(self) -> list[str]:
        lines = [self.measurement()]
        if self.rows:
            lines.append(
                f"Accuracy: {self.old_accuracy:.1%} before, {self.new_accuracy:.1%} now "
                f"(change: {self.low:+.1%} to {self.high:+.1%})."
            )
        lines.append(
            f"Phrasing checks: {self.old_phrasing:.0%} before, {self.new_phrasing:.0%} now."
        )
        if self.corrections:
            lines.append(
                f"Corrections it gets right: {self.corrections_right} of {self.corrections}."
            )
        return lines


class Specialised(BaseModel):
    """Which dataset a version is for, and how it did on items that it had not learnt from."""

    dataset_id: int
    # `Dataset.label_origins`, by which the version's labels are followed when they are renamed.
    label_origins: tuple[str, ...]
    # `labelling.given.digest`, by which a change to the labelled items shows.
    digest: str
    learnt: int
    is_cross_validated: bool
    accuracy: tuple[float, float, float]  # With its 95% interval.
    majority: float
    general: float | None
    # Outside the test rows, so that the dataset's models can be ranked by it.
    validation_loss: float
    # For each measured item.
    confidence: list[float]
    is_right: list[bool]

    @property
    def beats_majority(self) -> bool:
        _, low, _ = self.accuracy
        return low > self.majority

    def lines(self) -> list[str]:
        value, low, high = self.accuracy
        how = "by cross-validation" if self.is_cross_validated else "held out"
        lines = [
            f"Learnt from {self.learnt:,} labels. Accuracy on {len(self.is_right):,} items, {how}: "
            f"{value:.1%} (95% interval {low:.1%} to {high:.1%}).",
            f"Always giving the commonest label: {self.majority:.1%}.",
            "The general model has other labels."
            if self.general is None
            else f"The general model: {self.general:.1%}.",
        ]
        if not self.beats_majority:
            lines.append("It is not clearly better than the commonest label. Label more items.")
        return lines


class Card(BaseModel):
    format: Literal[1] = 1
    model: str
    version: str
    architecture: str
    labels: tuple[str, ...] = LABELS
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    parent: str | None = None
    options: dict[str, str | bool | int | float | None] = {}
    sources: list[Source] = []
    notes: list[str] = []
    device: str = ""
    seconds: float = 0
    parameters: int = 0
    temperature: float = 1
    finds_companies: bool = False
    company_temperature: float = 1
    last_event: int = 0
    last_item: int = 0
    curves: list[Epoch] = []
    validation_accuracy: float | None = None
    test_matrices: dict[str, list[list[int]]] = {}
    company_figures: dict[str, CompanyFigures] = {}
    comparison: Comparison | None = None
    specialised: Specialised | None = Field(default=None, exclude_if=lambda value: value is None)

    @property
    def non_commercial(self) -> bool:
        return any(source.non_commercial for source in self.sources)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / CARD_FILE).read_bytes())
        except (OSError, ValidationError):
            raise FinSentError(
                f"The model version in {folder} has no readable card. Remove that folder."
            ) from None

    def write(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")

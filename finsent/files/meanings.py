"""Which label of a set a file's value stands for."""

import re
from collections.abc import Mapping

from finsent.errors import FinSentError
from finsent.files.choices import NONE
from finsent.tasks import sentiment
from finsent.tasks.labels import Labels, folded

_NO_LABEL = frozenset(("", "na", "n/a", "nan", "none", "null", "-", "?", "#n/a", "<na>", "nat"))
# What a spreadsheet or a hand adds to a value: 1.0, +1, a full stop, or a joint between words.
_NOISE = re.compile(r"(?<=\d)[.,]0+$|^\+(?=\d)|\.$|[\s_]|(?<=[^\W\d])-(?=[^\W\d])")
_DEGREE = re.compile(
    r"very|somewhat|quite|rather|most|extra|strong|weak|mild|slight|moderate|lean(?:ing)?"
    r"|(?!hardly|barely|scarcely|falsely)[a-z]{3,}ly"
)


def _loose(value: str) -> str:
    return _NOISE.sub("", folded(value))


def is_blank(value: str) -> bool:
    return folded(value) in _NO_LABEL


def sentiment_of(value: str) -> str | None:
    """The sentiment that a value names, whatever its degree: `Somewhat-Bullish` is positive."""
    *degrees, last = re.split(r"[\s_-]+", folded(value).rstrip("."))
    return sentiment.SPELLINGS.get(last) if all(map(_DEGREE.fullmatch, degrees)) else None


class Meanings:
    def __init__(
        self, labels: Labels, given: Mapping[str, str], former: Mapping[str, str] | None = None
    ) -> None:
        self.labels = labels
        self._names = {**(former or {}), **{label: label for label in labels}}
        self._index()
        targets = {value: self._target(label) for value, label in given.items()}
        self._names |= targets
        self._index()

    def _index(self) -> None:
        self._exact = {folded(name): label for name, label in self._names.items()}
        self._loose = {_loose(name): label for name, label in self._names.items()}

    def _target(self, name: str) -> str:
        label = self.of(name)
        if label is None:
            raise FinSentError(f"{name} is not one of the labels. Choose from: {self.spelt}.")
        return label

    @property
    def spelt(self) -> str:
        return f"{', '.join(self.labels[:-1])} or {self.labels[-1]}"

    def of(self, value: str) -> str | None:
        """The value's label; `NONE` if it stands for no label, and None if it is unknown."""
        if folded(value) in self._exact:
            return self._exact[folded(value)]
        if is_blank(value):
            return NONE
        if _loose(value) in self._loose:
            return self._loose[_loose(value)]
        return self._of_sentiment(value)

    def _of_sentiment(self, value: str) -> str | None:
        own = {folded(label): label for label in self.labels}
        if label := own.get(sentiment.SPELLINGS.get(_loose(value), "")):
            return label
        # In a set with grades of its own, such as "very positive", a degree matters.
        is_graded = any(sentiment_of(name) and name not in sentiment.LABELS for name in own)
        return None if is_graded else own.get(sentiment_of(value) or "")


def as_they_are(values: list[str]) -> list[str]:
    """Each value once, in its first spelling. Numbers are in order, and so is sentiment."""
    spellings: dict[str, str] = {}
    for value in values:
        spellings.setdefault(_loose(value), " ".join(value.split()))
    return sorted(spellings.values(), key=place)


def place(value: str) -> tuple[int, float, str]:
    if (number := as_number(value)) is not None:
        return 0, number, value
    if label := sentiment_of(value):
        return 1, sentiment.POLARITY[label], folded(value)
    return 2, 0, folded(value)


def as_number(value: str) -> float | None:
    is_number = re.fullmatch(r"[-+]?\d{1,15}(?:[.,]\d+)?(?:[eE][-+]?\d+)?", value.strip())
    return float(value.replace(",", ".")) if is_number else None


def proposal(values: list[str], labels: Labels) -> dict[str, str]:
    """The usual meaning of numbered classes. It is only ever offered, since corpora differ."""
    numbers = {value: number for value in values if (number := as_number(value)) is not None}
    steps = sorted(set(numbers.values()))
    if len(numbers) < len(values):
        return {}
    if len(steps) == len(labels):
        return {value: labels[steps.index(number)] for value, number in numbers.items()}
    if labels != sentiment.LABELS or not (len(steps) == 2 or len(steps) in (5, 7)):
        return {}
    middle = 0 if steps[0] < 0 else (steps[0] + steps[-1]) / 2
    by_polarity = {polarity: label for label, polarity in sentiment.POLARITY.items()}
    return {
        value: by_polarity[(number > middle) - (number < middle)]
        for value, number in numbers.items()
    }

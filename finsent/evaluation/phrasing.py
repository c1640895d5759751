"""Runs the minimal pairs of `bundled/phrasing.toml`."""

import re
import tomllib
from functools import cache

import pandas as pd

from finsent.models.base import Model
from finsent.settings import BUNDLED
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS

_CHOICE = re.compile(r"\{([^|}]*)\|([^}]*)\}")


@cache
def checks() -> pd.DataFrame:
    """Each `text` must get one of the `expected` labels, or else the same label as `like`."""
    suite = tomllib.loads((BUNDLED / "phrasing.toml").read_text(encoding="utf-8"))
    rows: list[tuple[str, str, list[str], str]] = [
        (group["kind"], _CHOICE.sub(rf"\{side}", template), expected, "")
        for group in suite["group"]
        for template in group["texts"]
        for side, expected in enumerate(group["expect"], 1)
    ]
    first, *others = suite["unchanged"]["companies"]
    for template in suite["unchanged"]["texts"]:
        text = template.format(first)
        rows += [("Company name", template.format(other), [], text) for other in others]
    return pd.DataFrame(rows, columns=["kind", "text", "expected", "like"])


def graded(answers: dict[str, str]) -> pd.DataFrame:
    """Every check with the `answer` that it got, and whether it `passed`."""
    rows = checks()
    expected = [
        allowed or [answers[like]]
        for allowed, like in zip(rows["expected"], rows["like"], strict=True)
    ]
    given = rows["text"].map(answers)
    passed = [answer in allowed for answer, allowed in zip(given, expected, strict=True)]
    return rows.assign(expected=list(map(" or ".join, expected)), answer=given, passed=passed)


def texts() -> list[str]:
    return sorted({*checks()["text"], *checks()["like"]} - {""})


def run(model: Model) -> pd.DataFrame:
    asked = texts()
    return graded(dict(zip(asked, most_likely(model.best_guess(asked), LABELS), strict=True)))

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
        spaced = "  " + text.replace(",", " ,").replace(" ", "  ") + " ."
        for variant in (text.upper(), f"{text} https://example.com/a1", spaced):
            rows.append(("Case, link or spacing", variant, [], text))
    return pd.DataFrame(rows, columns=["kind", "text", "expected", "like"])


def judge(answers: dict[str, str]) -> pd.DataFrame:
    """Every check with the `answer` that it got, and whether it `passed`."""
    rows = checks()
    expected = [
        e or [answers[like]] for e, like in zip(rows["expected"], rows["like"], strict=True)
    ]
    given = rows["text"].map(answers)
    passed = [answer in allowed for answer, allowed in zip(given, expected, strict=True)]
    return rows.assign(expected=list(map(" or ".join, expected)), answer=given, passed=passed)


def texts() -> list[str]:
    return sorted({*checks()["text"], *checks()["like"]} - {""})


def run(model: Model) -> pd.DataFrame:
    asked = texts()
    return judge(dict(zip(asked, most_likely(model.probabilities(asked), LABELS), strict=True)))

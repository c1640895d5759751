"""A JSON record as a row of cells. Nested fields become columns such as `source.name`."""

import json
from typing import Any

from finsent.errors import FinSentError
from finsent.files import roles
from finsent.files.table import cell
from finsent.settings import MAX_JSON_DEPTH

Record = dict[str, Any]

_PARTS = {"system": "instruction", "user": "input", "assistant": "output"}


def too_deep(name: str) -> FinSentError:
    return FinSentError(f"{name} is nested more than {MAX_JSON_DEPTH} levels deep. Flatten it.")


def flattened(name: str, record: Record, prefix: str = "", depth: int = 1) -> dict[str, str]:
    if depth > MAX_JSON_DEPTH:
        raise too_deep(name)
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= flattened(name, value, f"{prefix}{key}.", depth + 1)
        elif not isinstance(value, list):
            cells[prefix + key] = cell(value)
        elif not any(isinstance(part, dict | list) for part in value):
            cells[prefix + key] = ", ".join(map(cell, value))
        elif parts := conversation(value):
            cells |= {f"{prefix}{key}.{part}": text for part, text in parts.items()}
        else:
            cells[prefix + key] = _tickers(key, value) or json.dumps(value)
    return cells


def conversation(messages: list[Any]) -> dict[str, str]:
    """A chat model's training example, with its parts named as instruction data names them."""
    if not all(isinstance(each, dict) and str(each.get("role")) in _PARTS for each in messages):
        return {}
    return {_PARTS[each["role"]]: cell(each.get("content")) for each in messages}


def _tickers(key: str, parts: list[Any]) -> str:
    """APIs list a text's tickers as objects."""
    fields = ["symbol", "ticker"]
    if roles.by_name("ticker", [key]):
        fields += ["name", "tag", "text", "code"]
    for field in fields:
        if all(isinstance(part, dict) and part.get(field) for part in parts):
            return ", ".join(str(part[field]) for part in parts)
    return ""


def as_record(value: Any) -> Record | None:
    if isinstance(value, list):
        return {f"column {place}": part for place, part in enumerate(value, 1)}
    return value if isinstance(value, dict) else {"text": value} if isinstance(value, str) else None

"""What the tools share: a person's answer as a label event, and rows that carry such events."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from finsent.files import records
from finsent.files.table import Problems, Table
from finsent.tasks.events import DECISIONS

Record = dict[str, Any]


def vote(annotator: object, label: str, at: str | None = None) -> Record:
    """The same answer always gets the same id, so a second import adds nothing.

    Labels keep their spelling here; the reader maps them as it does a label column.
    """
    event = {"annotator": str(annotator), "label": label}
    if at:
        event["at"] = at
    return event | {"uuid": hashlib.sha256(repr(event).encode()).hexdigest()[:32]}


def correction(event: Record, history: object) -> Record:
    """Changing the one label that stood for people's decision settles the item anew."""
    return event | {"kind": "settle"} if _is_decided(objects(history)) else event


def _is_decided(history: list[Record]) -> bool:
    return any(event.get("kind") in DECISIONS for event in history)


def parsed(cell: str) -> Any:
    try:
        return json.loads(cell, strict=False)
    except (ValueError, RecursionError):
        return None


def objects(value: object) -> list[Record]:
    """The objects in a list, which may still be spelt as JSON."""
    parts = parsed(value) if isinstance(value, str) else value
    return [part for part in parts if isinstance(part, dict)] if isinstance(parts, list) else []


def with_votes(row: Record, votes: list[Record]) -> Record:
    """Once people have voted anew, an exported label is stale: only the starting one stays."""
    history = objects(row.get("history"))
    if votes and "original_label" in row and _is_decided(history):
        imported = [event.get("label") for event in history if event.get("kind") == "import"]
        row = row | {"label": imported[-1] if imported else row["original_label"]}
    return row | {"history": history + votes}


def as_table(
    source: Table, read: Callable[[Problems], Iterable[tuple[int, Record]]], controls: list[str]
) -> Table:
    """`read` gives rows whose `history` is a list of events."""

    def spelt(problems: Problems) -> Iterator[tuple[int, Record]]:
        for line, row in read(problems):
            yield line, row | {"history": json.dumps(row["history"]) if row["history"] else ""}

    table = records.from_records(source.name, spelt, source.unit)
    return replace(table, guarded=source.guarded, controls=controls)

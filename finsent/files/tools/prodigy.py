"""Prodigy's JSON Lines, which hold a text once for each annotator."""

from collections.abc import Iterable
from datetime import UTC, datetime

from finsent.files.table import Problems, Table
from finsent.files.tools.votes import Record, as_table, vote

_KEYS = {"answer", "accept", "label", "options", "config", "tokens", "spans", "score"}


def wrote(table: Table) -> bool:
    if "answer" not in table.columns or "original_label" in table.columns or table.guarded:
        return False
    return table.head()["answer"].iloc[0] in ("accept", "reject", "ignore")


def _votes(record: Record) -> list[Record]:
    label = record.get("accept") or record.get("label")
    if not label or record["answer"] != "accept":
        return []
    who = record.get("_annotator_id") or record.get("_session_id") or "Prodigy"
    seconds = record.get("_timestamp", "").partition(".")[0]
    is_time = seconds.isdecimal() and len(seconds) <= len("2000000000")
    at = datetime.fromtimestamp(int(seconds), UTC).isoformat() if is_time else None
    return [vote(who, label, at)]


def read(table: Table) -> Table:
    own = [n for n in table.columns if n.partition(".")[0] not in _KEYS and not n.startswith("_")]

    def rows(problems: Problems) -> Iterable[tuple[int, Record]]:
        merged: dict[object, tuple[int, Record]] = {}
        for line, record in table.records(problems):
            fresh: Record = {name: record[name] for name in own} | {"history": []}
            _, row = merged.setdefault((record.get("id"), record.get("text")), (line, fresh))
            row["history"] += _votes(record)
        return merged.values()

    return as_table(table, rows, [])

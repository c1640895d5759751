"""doccano, which exports a zip with one file for each member, named after them."""

import ast
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath
from typing import IO

from finsent.files.table import Problems, Table
from finsent.files.tools.votes import Record, as_table, correction, objects, vote, with_votes
from finsent.tasks.events import Event
from finsent.tasks.labels import folded

# The label that FinSent exported, which tells it from one that a member gave.
_EXPORTED = "finsent_label"
# The first member's usual name, and that of the one file of a project with shared labels.
_UPLOADERS = ("admin", "all")

Members = dict[str, list[tuple[int, Record]]]


def wrote(table: Table, *, is_zipped: bool) -> bool:
    if is_zipped and {"id", "text", "label", "Comments"} <= set(table.columns):
        return True
    return "text" in table.columns and not table.listed.isdisjoint(("label", "cats"))


def _answer(record: Record) -> str:
    return str(record.get("label") or record.get("cats") or "")


def _history(record: Record) -> list[Record]:
    cell = record.get("history", "")
    if not cell.startswith("[{'"):
        return objects(cell)
    try:  # doccano's CSV spells a list as Python does.
        return objects(ast.literal_eval(cell))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _exported(record: Record) -> str:
    """The row's label when it left FinSent."""
    if _EXPORTED in record:
        return str(record[_EXPORTED])
    given = [event["label"] for event in _history(record) if event.get("label")]
    return str(given[-1] if given else record.get("original_label", ""))


def _is_echo(record: Record) -> bool:
    return folded(_answer(record)) == folded(_exported(record))


def _uploader(members: Members) -> str | None:
    """The member under whose name doccano files the labels that FinSent exported."""
    echoes = Counter(
        {
            member: sum(_is_echo(record) for _, record in rows if _answer(record))
            for member, rows in members.items()
        }
    )
    (best, most), *others = echoes.most_common()
    usual = [member for member in _UPLOADERS if echoes[member] == most and member in members]
    if usual or not others:
        return next(iter(usual), best)
    # An export of approved rows only may lack the uploader, and gives members different rows.
    is_whole = len({len(rows) for rows in members.values()}) == 1
    labelled = sum(bool(_exported(record)) for _, record in members[best])
    return best if is_whole and most * 2 > labelled else None


def _votes(record: Record, member: str, *, is_uploader: bool) -> list[Record]:
    if not _answer(record) or (is_uploader and _is_echo(record)):
        return []
    event = vote(member, _answer(record))
    return [correction(event, _history(record)) if is_uploader else event]


def _start(record: Record, *, is_from_doccano: bool) -> Record:
    dropped = {"label", "cats", _EXPORTED}
    if is_from_doccano:
        dropped |= {"Comments"} if "original_label" in record else {"Comments", "user"}
    row = {name: cell for name, cell in record.items() if name not in dropped}
    if "original_label" in record:
        row["label"] = _exported(record) if is_from_doccano else _answer(record)
    return row | {"history": _history(record)}


def read(name: str, tables: dict[str, Table]) -> Table:
    first = next(iter(tables.values()))
    is_ours = "original_label" in first.columns
    is_from_doccano = not is_ours or {"id", "Comments"} <= set(first.columns)

    def rows(problems: Problems) -> Iterable[tuple[int, Record]]:
        members: Members = {}
        for path, table in tables.items():
            for line, record in table.records(problems):
                member = record.get("user") if not is_ours else None
                members.setdefault(member or PurePath(path).stem, []).append((line, record))
        uploader = _uploader(members) if is_ours else None
        merged: dict[object, tuple[int, Record, list[Record]]] = {}
        for member, records in members.items():
            repeats = Counter[object]()
            for line, record in records:
                key = record.get("id"), record["text"]
                repeats[key] += 1
                fresh = _start(record, is_from_doccano=is_from_doccano)
                *_, votes = merged.setdefault((key, repeats[key]), (line, fresh, []))
                if is_from_doccano:
                    votes += _votes(record, member, is_uploader=member == uploader)
        return ((line, with_votes(row, votes)) for line, row, votes in merged.values())

    return as_table(replace(first, name=name), rows, [])


def task(row: Record, history: list[Event]) -> Record:
    labels = [row["label"]] if row["label"] else []
    events = [event.record() for event in history]
    return {**row, "label": labels, _EXPORTED: row["label"], "history": events}


def write(tasks: Iterable[Record], sink: IO[bytes]) -> None:
    """In ASCII, because doccano guesses a file's encoding and garbles UTF-8 when it is wrong."""
    sink.writelines(f"{json.dumps(task)}\n".encode() for task in tasks)

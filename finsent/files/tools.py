"""Label Studio, doccano and Prodigy records, as rows with a `history` of who labelled what."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import Any

from finsent.store.history import Event, standing

Record = dict[str, Any]
_NOBODY = "Label Studio"
_TOOL_KEYS = ("annotations", "completions", "answer", "Comments")
_PRODIGY_KEYS = {"answer", "accept", "label", "options", "config", "tokens", "spans", "score"}


def is_annotated(record: Record) -> bool:
    return any(key in record for key in _TOOL_KEYS)


def _vote(annotator: object, label: object, at: object = None) -> Record:
    """Labels keep their spelling here; the reader maps them as it does a label column."""
    vote = {"annotator": str(annotator), "label": str(label)}
    if isinstance(at, int | float) and 0 < at < 1e10:
        at = datetime.fromtimestamp(at, UTC).isoformat()
    vote |= {"at": at} if isinstance(at, str) else {}
    return vote | {"uuid": hashlib.sha256(repr(vote).encode()).hexdigest()[:32]}


def _objects(value: object) -> list[Record]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def _label_studio(task: Record) -> Record:
    votes = []
    for annotation in _objects(task.get("annotations") or task.get("completions")):
        who = annotation.get("completed_by") or _NOBODY
        if isinstance(who, dict):
            who = who.get("email") or who.get("id")
        elif isinstance(who, int):
            who = f"Label Studio user {who}"
        values = _objects([result.get("value") for result in _objects(annotation.get("result"))])
        choices = [value["choices"] for value in values if value.get("choices")]
        if choices and not (annotation.get("was_cancelled") or annotation.get("skipped")):
            votes.append(_vote(who, ", ".join(map(str, choices[0])), annotation.get("created_at")))
    own = task.get("meta")
    if isinstance(own, dict) and _is_unchanged(own, votes):
        return {**task["data"], **own}
    return {**task["data"], "history": votes}


def _is_unchanged(own: Record, votes: list[Record]) -> bool:
    """Whether an export of FinSent's came back with no annotation added or changed."""
    if "original_label" not in own:
        return False
    mine = [(event.get("annotator"), event.get("label")) for event in _objects(own.get("history"))]
    mine.append((_NOBODY, own.get("label")))
    return all((vote["annotator"], vote["label"].lower()) in mine for vote in votes)


def _doccano(record: Record, file_name: str) -> Record:
    rest = {k: v for k, v in record.items() if k not in ("label", "cats", "Comments", "user")}
    labels = ", ".join(map(str, record.get("label", record.get("cats")) or []))
    if "history" in record or "original_label" in record:
        return {**rest, "label": labels}
    # doccano writes one file for each annotator, named after them.
    return {**rest, "history": [_vote(record.get("user") or file_name, labels)] * bool(labels)}


def _prodigy(record: Record) -> Record:
    chosen = record.get("accept") if "accept" in record else [record.get("label")]
    labels = ", ".join(str(label) for label in chosen or [] if label is not None)
    who = record.get("_annotator_id") or record.get("_session_id") or "Prodigy"
    votes = [_vote(who, labels, record.get("_timestamp"))]
    rest = {k: v for k, v in record.items() if k not in _PRODIGY_KEYS and not k.startswith("_")}
    return {**rest, "history": votes if labels and record.get("answer") == "accept" else []}


def _merged(rows: Iterable[tuple[int, Record]]) -> Iterator[tuple[int, Record]]:
    """These tools write a text once for each annotator."""
    merged: dict[object, tuple[int, Record]] = {}
    for line, row in rows:
        key = line if "original_label" in row else repr((row.get("id"), row.get("text")))
        if key in merged:
            merged[key][1]["history"] += row["history"]
        else:
            merged[key] = line, row
    return iter(merged.values())


def convert(records: Iterator[tuple[int, Record]], file_name: str) -> Iterator[tuple[int, Record]]:
    """The records as they are, unless the first shows them to be from one of the tools."""
    if (first := next(records, None)) is None:
        return iter(())
    sample, every = first[1], chain([first], records)
    if isinstance(sample.get("data"), dict) and {"annotations", "completions"} & sample.keys():
        return ((n, _label_studio(r) if isinstance(r.get("data"), dict) else r) for n, r in every)
    if sample.get("answer") in ("accept", "reject", "ignore"):
        return _merged((line, _prodigy(record)) for line, record in every)
    if "text" in sample and isinstance(sample.get("label", sample.get("cats")), list):
        return _merged((line, _doccano(record, file_name)) for line, record in every)
    return every


def to_label_studio(row: Record, history: list[Event]) -> Record:
    latest = {event.annotator: event for event in standing(history) if event.label}
    numbers = {name: number for number, name in enumerate(latest, 1)}

    def result(label: str | None) -> list[Record]:
        names = {"from_name": "sentiment", "to_name": "text", "type": "choices"}
        return [{**names, "value": {"choices": [str(label).title()]}}]

    annotations = [
        {
            "completed_by": {"id": numbers[name], "email": name},
            "created_at": f"{event.at.isoformat()}Z",
            "result": result(event.label),
        }
        for name, event in latest.items()
    ]
    own = {"label": row["label"], "original_label": row["original_label"]}
    events = [event.record() for event in history]
    if not annotations and row["label"]:
        annotations = [{"result": result(row["label"])}]
    data = {key: value for key, value in row.items() if key not in own}
    return {"data": data, "annotations": annotations, "meta": own | {"history": events}}


def to_doccano(row: Record, history: list[Event]) -> Record:
    events = [event.record() for event in history]
    return {**row, "label": [row["label"]] * bool(row["label"]), "history": events}

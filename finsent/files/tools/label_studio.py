"""Label Studio: its JSON, and its CSV, TSV and JSON-MIN, which hold a row for each annotation."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from finsent.files import roles
from finsent.files.choices import Choices
from finsent.files.meanings import Meanings, as_number
from finsent.files.table import HEAD, Problems, Table
from finsent.files.tools.votes import (
    Record,
    as_table,
    correction,
    objects,
    parsed,
    vote,
    with_votes,
)
from finsent.tasks import sentiment
from finsent.tasks.events import DECISIONS, Event, standing
from finsent.tasks.labels import folded

# The field of a task's data that holds what FinSent knew. Every export shape keeps the data.
_OURS = "finsent"
# The name of the Choices control in Label Studio's own template, which FinSent's tasks answer.
_CONTROL = "sentiment"
_FLAT_KEYS = ("annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")
_LONGEST_ANSWER = 100


class Annotation(NamedTuple):
    who: str
    at: str | None
    answers: dict[str, str]
    # Made or changed in Label Studio, as one that came with an imported task is not.
    is_touched: bool
    editor: str


class Task(NamedTuple):
    line: int
    data: Record
    annotations: list[Annotation]


def wrote(table: Table) -> bool:
    columns = set(table.columns)
    if columns & {"annotations", "completions"}:
        return any(name.startswith("data.") for name in columns)
    return {"id", "annotation_id", "annotator"} <= columns and "original_label" not in columns


def _person(who: object) -> str:
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    number = as_number(str(who))
    return str(who or "Label Studio") if number is None else f"Label Studio user {number:.0f}"


def _annotation(annotation: Record) -> Annotation:
    answers: dict[str, str] = {}
    for result in objects(annotation.get("result")):
        value = result.get("value")
        if (
            isinstance(value, dict)
            and isinstance(choices := value.get("choices"), list)
            and choices
        ):
            answers.setdefault(str(result.get("from_name", _CONTROL)), ", ".join(map(str, choices)))
    who, editor = annotation.get("completed_by"), annotation.get("updated_by")
    at = annotation.get("created_at")
    is_touched = bool(editor or annotation.get("lead_time"))
    at = at if isinstance(at, str) else None
    return Annotation(_person(who), at, answers, is_touched, _person(editor or who))


def _nested(table: Table, problems: Problems) -> Iterator[Task]:
    fields = {name: name.partition(".")[2] for name in table.columns if name.startswith("data.")}
    meta = {n.partition(".")[2]: n for n in table.columns if n.startswith("meta.")}
    for line, record in table.records(problems):
        data = {field: record[name] for name, field in fields.items()}
        if "original_label" in meta:
            data[_OURS] = json.dumps({field: record[name] for field, name in meta.items()})
        given = objects(record.get("annotations") or record.get("completions"))
        done = [each for each in given if not (each.get("was_cancelled") or each.get("skipped"))]
        yield Task(line, data, list(map(_annotation, done)))


def _flat_controls(table: Table) -> list[str]:
    """The columns that hold answers, which this shape does not tell from a task's own data."""
    names = [name for name in table.columns if name not in (*_FLAT_KEYS, "id", _OURS)]
    head = table.head()
    bare = head[head["annotation_id"] == ""]
    names = [name for name in names if (bare[name] == "").all() and (head[name] != "").any()]
    names = [name for name in names if head[name].str.len().max() <= _LONGEST_ANSWER]
    # A task's data is the same in all of its rows, so whatever differs is an answer.
    differing = [name for name in names if head.groupby("id")[name].nunique().max() > 1]
    if _CONTROL in names:
        return list(dict.fromkeys([_CONTROL, *differing]))
    named = [name for name in names if name == "choice"] + roles.by_name("label", names)
    alike = [name for name in names if roles.column_kind(head[name].tolist()) == "label"]
    alike += [name for name in names if roles.is_category(head[name].tolist())]
    return differing or [*named, *alike][:1]


def _flat(table: Table, problems: Problems) -> Iterator[Task]:
    controls = _flat_controls(table)
    fields = [name for name in table.columns if name not in (*_FLAT_KEYS, *controls)]
    tasks: dict[object, Task] = {}
    for line, record in table.records(problems):
        data = {name: record[name] for name in fields}
        task = tasks.setdefault(tuple(data.values()), Task(line, data, []))
        answers = {control: record[control] for control in controls if record[control]}
        who, at = _person(record["annotator"]), record.get("created_at")
        task.annotations.append(Annotation(who, at, answers, bool(record.get("lead_time")), who))
    for task in tasks.values():
        task.annotations.sort(key=lambda annotation: annotation.at or "")
        yield task


def _controls(tasks: list[Task], choices: Choices) -> list[str]:
    """Every control that was answered; the one that gives the labels comes first."""
    answers = [a.answers for task in tasks for a in task.annotations]
    meanings = Meanings(choices.label_set or sentiment.LABELS, {})
    fitting = Counter(name for each in answers for name in each if meanings.of(each[name]))
    names = list(dict.fromkeys(name for each in answers for name in each))

    def rank(name: str) -> tuple[bool, int, bool]:
        return name == choices.label, fitting[name], bool(roles.by_name("label", [name]))

    return sorted(names, key=rank, reverse=True)


def _votes(task: Task, control: str, exported: list[str], history: object) -> list[Record]:
    """Without the annotations that FinSent itself wrote, unless someone has changed them."""
    unseen, votes = Counter(map(folded, exported)), []
    for place, annotation in enumerate(task.annotations):
        label = annotation.answers.get(control, "")
        if not annotation.is_touched and unseen[folded(label)]:
            unseen[folded(label)] -= 1
        elif label and place >= len(exported):
            votes.append(vote(annotation.who, label, annotation.at))
        elif label:
            edit = vote(annotation.editor, label, annotation.at)
            is_sole_change = len(exported) == 1 and not unseen[folded(label)]
            votes.append(correction(edit, history) if is_sole_change else edit)
    return votes


def _row(task: Task, controls: list[str]) -> Record:
    row = {name: cell for name, cell in task.data.items() if name != _OURS}
    for control in controls:
        answers = (each.answers[control] for each in task.annotations if control in each.answers)
        row[_column(control, task)] = ", ".join(dict.fromkeys(answers))
    ours = parsed(task.data.get(_OURS, ""))
    ours = ours if isinstance(ours, dict) else {}
    exported = ours.pop("annotations", [ours.get("label")] if ours.get("label") else [])
    control = controls[0] if controls else _CONTROL
    votes = _votes(task, control, list(map(str, exported)), ours.get("history"))
    row = {name: cell for name, cell in row.items() if name not in ours}
    return with_votes(row | ours, votes)


def _column(control: str, task: Task) -> str:
    is_taken = control in task.data or (control == "label" and _OURS in task.data)
    return f"{control} (answers)" if is_taken else control


def read(table: Table, choices: Choices) -> Table:
    is_flat = "annotation_id" in table.columns
    tasks = _flat if is_flat else _nested
    answered = (task for task in tasks(table, Problems()) if task.annotations)
    sample = list(islice(answered, HEAD))
    controls = _controls(sample, choices)

    def rows(problems: Problems) -> Iterator[tuple[int, Record]]:
        return ((task.line, _row(task, controls)) for task in tasks(table, problems))

    return as_table(table, rows, [_column(control, sample[0]) for control in controls])


def _annotated(label: str | None, history: list[Event]) -> list[str]:
    """A settled item's one label, or each person's, or else the item's starting label."""
    decisions = [event for event in standing(history) if event.kind in DECISIONS]
    if decisions and all(event.kind == "label" for event in decisions):
        latest = {folded(event.annotator): str(event.label) for event in decisions}
        return list(latest.values())
    return [label] if label else []


def task(row: Record, history: list[Event]) -> Record:
    """Annotations name nobody, since Label Studio refuses any name but its own members'."""
    ours = {name: row[name] for name in ("label", "original_label")}
    data = {name: cell for name, cell in row.items() if name not in ours}
    names = list(row)
    if "company" in names[names.index("original_label") :]:
        ours["company"] = row["company"]
    labels = _annotated(row["label"], history)
    ours |= {"annotations": labels, "history": [event.record() for event in history]}
    control = {"from_name": _CONTROL, "to_name": "text", "type": "choices"}
    # The template's choices are Positive, Negative and Neutral.
    spelt = [label.title() if label in sentiment.LABELS else label for label in labels]
    annotations = [{"result": [control | {"value": {"choices": [label]}}]} for label in spelt]
    return {"data": data | {_OURS: json.dumps(ours)}, "annotations": annotations}

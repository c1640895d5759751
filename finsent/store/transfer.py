"""Files into datasets, and datasets into files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import orjson
import pandas as pd

from finsent.errors import FinSentError
from finsent.files import dates, tools, writer
from finsent.files.choices import NONE
from finsent.files.reader import Reader
from finsent.store import datasets, events, importing, items
from finsent.store.datasets import Dataset
from finsent.store.importing import Added
from finsent.tasks.events import Event
from finsent.tasks.labels import folded

TOOLS = {"label-studio": ".json", "doccano": ".jsonl"}
_OURS = ("text", "label", "original_label", "date", "ticker", "history")


@dataclass(frozen=True)
class Imported:
    added: Added
    summary: str
    # What was read, and then what the user should be warned of.
    account: list[str]
    notices: list[str]


def for_dataset(reader: Reader, name: str) -> Reader:
    """The reader as it reads into that dataset, if there is one of that name."""
    dataset = datasets.stored().get(name.strip())
    if dataset is None:
        return reader
    asked = reader.given.label_set
    if asked and set(map(folded, asked)) != set(map(folded, dataset.labels)):
        raise FinSentError(
            f"{dataset.name} has the labels {', '.join(dataset.labels)}, not {', '.join(asked)}. "
            "Change them on the Data page, or use a new dataset."
        )
    reader = reader.with_choices(
        label_set=dataset.labels, former_labels=dataset.spellings, keep_labels=False
    )
    # Where the column is stored as the user's own, reading it anew would double every item.
    if reader.given.company is None and reader.choices.company:
        own, present = items.columns(dataset)
        if reader.choices.company in own and "company" not in present:
            return reader.with_choices(company=NONE)
    return reader


def _frames(reader: Reader) -> Iterator[pd.DataFrame]:
    chosen = reader.choices
    taken = {chosen.text, chosen.label}
    # A company column that was only proposed stays the user's own too.
    taken |= {chosen.company} if reader.given.company or reader.is_export else set()
    taken |= {"original_label"} if reader.is_export else set()
    taken |= {"history", *reader.table.controls[:1]} if reader.has_history else set()
    # Dates and tickers under the user's own names stay in the export as they were spelt.
    taken |= {role for role in ("date", "ticker") if getattr(chosen, role) == role}
    for own, read in reader.chunks(labels=True, dated=True):
        rest = own.drop(columns=[name for name in own if name in taken])
        rest = rest.rename(columns={name: _free(name, rest) for name in _OURS})
        if "date" in read:
            unread = read["date"].isna() & (own[chosen.date] != "")
            if chosen.date == "date" and unread.any():
                rest[_free("date", rest)] = own["date"].where(unread, "")
            read = read.assign(date=dates.spell(read["date"]))
        if len(rest.columns):
            read = read.assign(extras=[orjson.dumps(r).decode() for r in writer.records([rest])])
        yield read


def _free(name: str, own: pd.DataFrame) -> str:
    """A name for a column of the user's that would clash with one of FinSent's."""
    name = f"input_{name}"
    return _free(name, own) if name in own else name


def import_file(
    reader: Reader,
    dataset: str,
    *,
    train_only: bool = False,
    on_rows: Callable[[int], None] = lambda count: None,
) -> Imported:
    reader = for_dataset(reader, dataset)
    reader.check()
    labels = reader.label_set
    added = importing.add(
        dataset,
        _frames(reader),
        labels=labels,
        source=reader.name,
        train_only=train_only,
        on_rows=on_rows,
    )
    if added.is_new:
        place = f"{dataset.strip()} is a new dataset, with the labels {', '.join(labels)}."
    else:
        place = f"The dataset {dataset.strip()} existed already."
    notices = reader.notices()
    if added.overruled:
        notices.append(f"Rows that keep people's label, not the file's: {added.overruled:,}.")
    counts = summary(added, reader.unusable.count)
    return Imported(added, f"{counts} {place}", reader.account(), notices)


def summary(added: Added, unusable: int = 0) -> str:
    repeated = f"{added.repeated:,} repeated"
    if added.relabelled:
        repeated += f" ({added.relabelled:,} of them with new labels, now recorded)"
    return f"{added.added:,} rows added, {repeated}, {unusable:,} unusable."


def _pages(dataset: Dataset) -> Iterator[tuple[pd.DataFrame, pd.Series]]:
    """Frames with the same columns throughout, and their items' ids."""
    own, optional = items.columns(dataset)
    for rows in items.pages(dataset):
        frame = rows[["text", "label", "original_label", *optional]].astype(str)
        if own:
            extras = items.extras(rows).reindex(columns=own).astype(str)
            extras = extras.rename(columns={name: _free(name, extras) for name in frame})
            frame = pd.concat([extras, frame], axis=1)
        yield frame, rows["id"]


def _histories(dataset: Dataset, ids: pd.Series) -> list[list[Event]]:
    by_item = events.of_items(dataset, int(ids.iloc[0]), int(ids.iloc[-1]))
    return [by_item.get(item, []) for item in ids.tolist()]


def export_frames(dataset: Dataset, *, history: bool = False) -> Iterator[pd.DataFrame]:
    for frame, ids in _pages(dataset):
        if history:
            frame["history"] = [
                orjson.dumps([event.record() for event in timeline]).decode() if timeline else ""
                for timeline in _histories(dataset, ids)
            ]
        yield frame


def export_for_tool(dataset: Dataset, tool: str, sink: writer.Sink) -> None:
    if tool not in TOOLS:
        raise FinSentError(f"There is no format {tool}. Choose from: {', '.join(TOOLS)}.")
    task = tools.doccano.task if tool == "doccano" else tools.label_studio.task

    def rows() -> Iterator[dict[str, Any]]:
        for frame, ids in _pages(dataset):
            yield from map(task, writer.records([frame]), _histories(dataset, ids))

    (tools.doccano.write if tool == "doccano" else writer.json_list)(rows(), sink)

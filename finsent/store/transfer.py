"""Files into datasets, and datasets into files."""

from collections.abc import Callable, Iterator
from typing import Any

import orjson
import pandas as pd

from finsent.errors import FinSentError
from finsent.files import dates, tools, writer
from finsent.files.reader import Reader
from finsent.store import events, importing, items
from finsent.store.datasets import Dataset
from finsent.store.history import Event
from finsent.store.importing import Added

TOOLS = {"label-studio": ".json", "doccano": ".jsonl"}
_OURS = ("text", "label", "original_label", "date", "ticker", "history")


def _frames(reader: Reader) -> Iterator[pd.DataFrame]:
    chosen = reader.choices
    # Dates and tickers under the user's own names stay in the export as they were spelt.
    taken = {chosen.text, chosen.label, "original_label", *["history"] * reader.has_history}
    taken |= {role for role in ("date", "ticker") if getattr(chosen, role) == role}
    for own, read in reader.chunks(labels=True, dated=True):
        rest = own.drop(columns=[name for name in own if name in taken])
        rest = rest.rename(columns={name: f"input_{name}" for name in _OURS})
        if "date" in read:
            unread = read["date"].isna() & (own[chosen.date] != "")
            if chosen.date == "date" and unread.any():
                rest["input_date"] = own["date"].where(unread, "")
            read = read.assign(date=dates.spell(read["date"]))
        if len(rest.columns):
            read = read.assign(extras=[orjson.dumps(r).decode() for r in writer.records([rest])])
        yield read


def import_file(
    reader: Reader,
    dataset: str,
    *,
    train_only: bool = False,
    on_rows: Callable[[int], None] = lambda count: None,
) -> Added:
    return importing.add(dataset, _frames(reader), train_only=train_only, on_rows=on_rows)


def summary(added: Added, unusable: int = 0) -> str:
    changed = f" ({added.relabelled:,} of them with new labels, now recorded)" * bool(
        added.relabelled
    )
    return (
        f"{added.added:,} rows added, {added.repeated:,} repeated{changed}, {unusable:,} unusable."
    )


def _pages(dataset: Dataset) -> Iterator[tuple[pd.DataFrame, pd.Series]]:
    """Frames with the same columns throughout, and their items' ids."""
    own, optional = items.columns(dataset)
    for rows in items.pages(dataset):
        extras = items.extras(rows).reindex(columns=own).astype(str) if own else None
        ours = rows[["text", "label", "original_label", *optional]].astype(str)
        yield pd.concat([extras, ours], axis=1), rows["id"]


def _histories(dataset: Dataset, ids: pd.Series) -> list[list[Event]]:
    found = events.of_items(dataset, int(ids.iloc[0]), int(ids.iloc[-1]))
    return [found.get(item, []) for item in ids.tolist()]


def export_frames(dataset: Dataset, *, history: bool = False) -> Iterator[pd.DataFrame]:
    for frame, ids in _pages(dataset):
        if history:
            frame["history"] = [
                orjson.dumps([event.record() for event in found]).decode() if found else ""
                for found in _histories(dataset, ids)
            ]
        yield frame


def export_for_tool(dataset: Dataset, tool: str, sink: writer.Sink) -> None:
    if tool not in TOOLS:
        raise FinSentError(f"There is no format {tool}. Choose from: {', '.join(TOOLS)}.")
    convert = tools.to_doccano if tool == "doccano" else tools.to_label_studio

    def rows() -> Iterator[dict[str, Any]]:
        for frame, ids in _pages(dataset):
            yield from map(convert, writer.records([frame]), _histories(dataset, ids))

    (writer.json_lines if tool == "doccano" else writer.json_list)(rows(), sink)

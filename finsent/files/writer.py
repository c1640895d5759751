"""Writes frames, one after another, as CSV, TSV, Excel, JSON, JSON Lines or Parquet."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import IO, Any

import orjson
import pandas as pd
import pyarrow as pa

from finsent.errors import FinSentError
from finsent.files.formulas import guarded
from finsent.files.table import cell

Frames = Iterable[pd.DataFrame]
Sink = IO[bytes]

_EXCEL_ROWS, _EXCEL_CELL, _EXCEL_DIGITS = 1_048_575, 32_767, 15
_PLAIN_NUMBER = re.compile(r"-?\d{1,12}(?:\.\d{1,8})?")


def _typed(frame: pd.DataFrame) -> pd.DataFrame:
    """Columns of objects as strings, so that every frame of a file has one schema."""
    objects = {name: str for name, kind in frame.dtypes.items() if kind == "object"}
    return frame.astype(objects) if objects else frame


def _delimited(frames: Frames, sink: Sink, separator: str) -> None:
    from pyarrow import csv

    for number, frame in enumerate(frames):
        frame = _typed(frame).apply(lambda c: guarded(c) if c.dtype == "str" else c)
        frame.columns = pd.Index(guarded(pd.Series(frame.columns, dtype=str)))
        options = csv.WriteOptions(include_header=number == 0, delimiter=separator)
        csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), sink, options)


def records(frames: Frames) -> Iterator[dict[str, Any]]:
    for frame in frames:
        columns = [frame[name].to_numpy(dtype=object, na_value=None).tolist() for name in frame]
        names = list(frame.columns)
        yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def json_lines(rows: Iterable[dict[str, Any]], sink: Sink) -> None:
    sink.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def json_list(rows: Iterable[dict[str, Any]], sink: Sink) -> None:
    sink.write(b"[")
    sink.writelines((b",\n" if at else b"\n") + orjson.dumps(row) for at, row in enumerate(rows))
    sink.write(b"\n]\n")


def _parquet(frames: Frames, sink: Sink) -> None:
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(_typed(frame), preserve_index=False) for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(sink, first.schema) as file:
        for table in chain([first], tables):
            file.write_table(table)


def workbook(sheets: Mapping[str, Frames], sink: Sink) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(sink, {"constant_memory": True}) as book:
        for title, frames in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            _fill(sheet, frames)


def _fill(sheet: Any, frames: Frames) -> None:
    for row, record in enumerate(records(frames), 1):
        if row > _EXCEL_ROWS:
            raise FinSentError(f"Excel holds {_EXCEL_ROWS:,} rows. Choose CSV or Parquet.")
        for column, name in enumerate(record if row == 1 else ()):
            _write_text(sheet, 0, column, name)
            sheet.set_column(column, column, 80 if name == "text" else 16)
        for column, (name, value) in enumerate(record.items()):
            if isinstance(value, int | float) or (name != "text" and _is_number(value)):
                sheet.write_number(row, column, float(value))
            elif value:
                _write_text(sheet, row, column, value)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    # Excel counts in UTF-16, where an emoji is two characters.
    if len(text) * 2 > _EXCEL_CELL and len(text.encode("utf-16-le")) // 2 > _EXCEL_CELL:
        raise FinSentError(
            f"Row {row} has more than the {_EXCEL_CELL:,} characters that an Excel cell holds. "
            "Choose CSV or Parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for ready-made XML, unless it comes in runs.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


def _is_number(value: str | None) -> bool:
    """Whether the text is a number that reads back the same, as 007 and 1.50 do not."""
    if not value or len(value) > _EXCEL_DIGITS or not _PLAIN_NUMBER.fullmatch(value):
        return False
    return cell(float(value)) == value


WRITERS: dict[str, Callable[[Frames, Sink], None]] = {
    ".csv": lambda frames, sink: _delimited(frames, sink, ","),
    ".xlsx": lambda frames, sink: workbook({"Sheet1": frames}, sink),
    ".jsonl": lambda frames, sink: json_lines(records(frames), sink),
    ".parquet": _parquet,
    ".tsv": lambda frames, sink: _delimited(frames, sink, "\t"),
    ".json": lambda frames, sink: json_list(records(frames), sink),
}


def write(frames: Frames, suffix: str, sink: Sink) -> None:
    if suffix.lower() not in WRITERS:
        raise FinSentError(f"FinSent cannot write {suffix or 'that'}. Use {', '.join(WRITERS)}.")
    WRITERS[suffix.lower()](frames, sink)


def to_bytes(frames: Frames, suffix: str) -> bytes:
    """For a download. CSV starts with a byte-order mark, by which Excel knows it for UTF-8."""
    sink = io.BytesIO()
    if suffix == ".csv":
        sink.write("\ufeff".encode())
    write(frames, suffix, sink)
    return sink.getvalue()

"""Tells a file's format from its content, and opens it as a table."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from time import strftime

import chardet

from finsent.errors import FinSentError
from finsent.files import delimited, grid, records, roles
from finsent.files.table import CHUNK, Problems, Row, Table, cell, empty
from finsent.settings import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MEGABYTE

_UNREADABLE = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"RIFF": "an image or a recording",
    b"II*\0": "an image",
    b"\x1f\x8b": "a compressed archive",
    b"{\\rtf": "a rich-text document",
}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "iso-8859-1")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|$))')
_MARKUP_START = re.compile(r"\s*<(?:\?xml|rss|feed|rdf:|!doctype|html)", re.IGNORECASE)


def _refusal(name: str, what: str) -> FinSentError:
    return FinSentError(f"{name} is {what}. Save its texts as CSV, Excel, JSON or plain text.")


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FinSentError(f"{name} is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it.")


def _check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise FinSentError(f"{name} unpacks to more than {limit:,} MB. Split it.")


def open_table(
    name: str, data: bytes, *, sheet: str | None = None, hints: Sequence[str] = ()
) -> Table:
    """`hints` are column names that the user gave, which help to find the header."""
    check_size(name, len(data))
    suffix = PurePath(name).suffix.lower()
    if not data:
        raise empty(name)
    for magic, what in _UNREADABLE.items():
        if data.startswith(magic):
            raise _refusal(name, what)
    if data.startswith(b"PAR1") or suffix == ".parquet":
        return _parquet(name, data)
    if data.startswith(b"PK\3\4"):
        return _archive(name, data, sheet, hints)
    if data.startswith(b"\xd0\xcf\x11\xe0") or suffix in (".xlsx", ".xlsm"):
        return _workbook(name, data, sheet, hints)
    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise _refusal(name, "not a text file")

    def lines() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), found, errors="replace", newline="")

    start = lines().read(4096)
    if _MARKUP_START.match(start):
        return _feed(name, data)
    if suffix in (".jsonl", ".ndjson") or records.is_json_lines(lines()):
        return records.from_records(name, lambda p: records.parse_lines(name, lines(), p), "line")
    if suffix == ".json" or _JSON_START.match(start):
        return records.document(name, lines().read())
    return delimited.table(name, lines, hints, tabular=suffix in (".csv", ".tsv", *_WORKBOOKS))


def _archive(name: str, data: bytes, sheet: str | None, hints: Sequence[str]) -> Table:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_unpacked(name, sum(member.file_size for member in archive.infolist()))
        members = archive.namelist()
        if any(member.startswith("xl/") or member == "content.xml" for member in members):
            return _workbook(name, data, sheet, hints)
        files = {PurePath(m).stem: archive.read(m) for m in members if m.endswith(".jsonl")}
    except (zipfile.BadZipFile, RuntimeError):
        raise _refusal(name, "a broken workbook or archive") from None
    if not files:
        raise _refusal(name, "a document or archive, not a table")

    def doccano(problems: Problems) -> Iterator[tuple[int, records.Record]]:
        for user, content in files.items():
            lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace")
            for line, record in records.parse_lines(name, lines, problems):
                yield line, {"user": user} | record

    return records.from_records(name, doccano, "line")


def _workbook(name: str, data: bytes, sheet: str | None, hints: Sequence[str]) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            raise FinSentError(f"{name} has no sheet {sheet}. Choose from: {', '.join(shown)}.")
        contents = {
            title: book.get_sheet_by_name(title, load_merged_cells=False)
            for title in ([sheet] if sheet else shown)
        }
    except CalamineError:
        raise _refusal(name, "a broken or password-protected workbook") from None

    def open_sheet(title: str) -> Table:
        def read() -> Iterator[Row]:
            for number, row in enumerate(contents[title].iter_rows(), 1):
                yield number, list(map(cell, row))

        return grid.table(name, read, hints, "row")

    def promise(title: str) -> tuple[bool, int]:
        try:
            head = open_sheet(title).head()
        except FinSentError:
            return False, 0
        wordy = max(roles.wordiness(head[column].tolist()) for column in head) >= 2
        named = bool(roles.by_name("text", list(head))) or not set(hints).isdisjoint(head)
        return named, contents[title].height * wordy

    filled = [title for title, content in contents.items() if content.height]
    if not filled:
        raise empty(name)
    chosen = max(filled, key=promise)
    table = open_sheet(chosen)
    table.sheets, table.sheet = shown if sheet else filled, chosen
    return table


def _parquet(name: str, data: bytes) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
    except (pa.ArrowException, OSError):
        raise _refusal(name, "a broken Parquet file") from None
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    _check_unpacked(name, sum(group.total_byte_size for group in groups))
    columns = [column for column in file.schema_arrow.names if not column.startswith("__index")]

    def rows(problems: Problems) -> Iterator[Row]:
        done = 0
        for batch in file.iter_batches(CHUNK, columns=columns):
            cells = [map(cell, column.to_pylist()) for column in batch.columns]
            yield from enumerate(zip(*cells, strict=True), done + 1)
            done += batch.num_rows

    return Table(name, columns, rows, "row")


def _feed(name: str, data: bytes) -> Table:
    import feedparser

    # A stream, because feedparser would take a string or bytes for an address to fetch.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise _refusal(name, "a web page or XML, but not an RSS or Atom feed")
    found = []
    for entry in feed.entries:
        moment = entry.get("published_parsed") or entry.get("updated_parsed")
        date = strftime("%Y-%m-%d %H:%M:%S", moment) if moment else entry.get("published", "")
        found.append(
            [entry.get("title", ""), date, entry.get("link", ""), entry.get("summary", "")]
        )
    columns = ["title", "published", "link", "summary"]
    return Table(name, columns, lambda problems: iter(enumerate(found, 1)), "entry")

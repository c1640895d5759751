"""Tells a file's format from its content, and opens it as a table."""

import io
import re
from dataclasses import replace
from pathlib import PurePath

import chardet

from finsent.errors import FinSentError
from finsent.files import (
    archives,
    delimited,
    feeds,
    grid,
    parquet,
    records,
    reshape,
    tools,
    workbooks,
)
from finsent.files.choices import Choices
from finsent.files.documents import pdf, prose, web, word, wrapping
from finsent.files.documents.lines import Line, from_text
from finsent.files.table import Table, empty, refusal
from finsent.settings import MAX_FILE_BYTES, MEGABYTE

_UNREADABLE = {
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"RIFF": "an image or a recording",
    b"II*\0": "an image",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
    b"{\\rtf": "a rich-text document",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "iso-8859-1")
_TABULAR = (".csv", ".tsv", ".xls", ".xlsb", ".ods")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|$))')
_LIST_OF_RECORDS = re.compile(r"\s*\[\s*\n\s*\{")
_MARKUP_START = re.compile(r"\s*<(?:\?xml|rss|feed|rdf:|!doctype|html|!--|head|body)", re.I)
_PAGE_START = re.compile(r"(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->)*<(?:!doctype h|h|body)", re.I)
# How much of a text file's start shows its format, and whether it is prose.
_START, _PROSE_SAMPLE = 4096, 100_000
_TERMINAL_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_FENCE = re.compile(rb"(?P<mark>(?:\xef\xbb\xbf)?)```\w*(?=\r?\n)")


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise FinSentError(f"{name} is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it.")


def open_table(name: str, data: bytes, choices: Choices) -> Table:
    """The columns that the user named help to find the header."""
    check_size(name, len(data))
    files = archives.members(name, data) if _is_archive(name, data) else {name: data}
    if not files:
        raise empty(name)
    if len({PurePath(path).suffix for path in files}) > 1:
        raise reshape.unlike(name, list(files))
    tables = {path: _single(path, content, choices) for path, content in files.items()}
    if annotated := tools.read(name, tables, choices):
        return annotated
    table = reshape.joined(name, tables) if len(tables) > 1 else next(iter(tables.values()))
    return reshape.stacked(table, list(choices.columns.values()))


def _is_archive(name: str, data: bytes) -> bool:
    return archives.is_archive(data) and not (_is_workbook(name, data) or _is_word(name, data))


def _is_word(name: str, data: bytes) -> bool:
    if not data.startswith(archives.ZIP):
        return False
    paths = archives.open_zip(name, data).namelist()
    if "ppt/presentation.xml" in paths:
        raise refusal(name, "a presentation")
    return any(path.startswith("word/") for path in paths) and "[Content_Types].xml" in paths


def _is_workbook(name: str, data: bytes) -> bool:
    if not data.startswith(archives.ZIP):
        return data.startswith(_OLD_OFFICE) or name.lower().endswith((".xlsx", ".xlsm"))
    paths = archives.open_zip(name, data).namelist()
    return any(path.startswith("xl/") or path == "content.xml" for path in paths)


def _single(name: str, data: bytes, choices: Choices) -> Table:
    if not data:
        raise empty(name)
    for mark, what in _UNREADABLE.items():
        if data.startswith(mark):
            raise refusal(name, what)
    if data.startswith(b"PAR1") or name.lower().endswith(".parquet"):
        return parquet.table(name, data)
    if data.startswith(b"%PDF") or name.lower().endswith(".pdf"):
        lines, notices = pdf.read(name, data)
        return replace(_document(name, lines, choices, is_wrapped=True), notices=notices)
    if _is_word(name, data):
        return _document(name, word.read(name, data), choices)
    if data.startswith(_OLD_OFFICE) and name.lower().endswith((".doc", ".docx")):
        raise FinSentError(
            f"{name} is encrypted, or in Word's old format. Save a plain .docx copy."
        )
    if _is_workbook(name, data):
        return workbooks.table(name, data, choices.sheet, list(choices.columns.values()))
    if archives.is_archive(data):
        raise refusal(name, "an archive within an archive")
    return _text(name, _unfenced(_TERMINAL_COLOUR.sub(b"", data)), choices)


def _unfenced(data: bytes) -> bytes:
    """Without the Markdown fence around a table that was copied from a chat."""
    opening = _FENCE.match(data)
    if opening is None or not data.rstrip().endswith(b"```"):
        return data
    return opening["mark"] + data[opening.end() :].rstrip().removesuffix(b"```")


def _text(name: str, data: bytes, choices: Choices) -> Table:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise refusal(name, "not a text file")

    def lines() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")

    suffix, start = PurePath(name).suffix.lower(), lines().read(_START)
    if _PAGE_START.match(start) or (suffix in (".html", ".htm") and "<rss" not in start):
        return _page(name, web.read(name, lines().read()), choices)
    if _MARKUP_START.match(start):
        return feeds.table(name, data)
    is_named_so = suffix in (".jsonl", ".ndjson") and not _LIST_OF_RECORDS.match(start)
    is_json_lines = is_named_so or records.is_json_lines(lines())
    if not is_json_lines and (suffix == ".json" or _JSON_START.match(start)):
        return records.document(name, lines().read())
    delimited.check_line_count(name, data, lines)
    if is_json_lines:
        return records.json_lines(name, lines)
    hints = list(choices.columns.values())
    if table := delimited.table(name, lines, hints, tabular=suffix in _TABULAR):
        return table
    is_prose = not choices.split and prose.is_prose(from_text(lines().read(_PROSE_SAMPLE)))
    if is_prose or choices.split == "sentences":
        return _document(name, from_text(lines().read()), replace(choices, split="sentences"))
    return delimited.plain_lines(name, lines, hints)


def _page(name: str, lines: list[Line], choices: Choices) -> Table:
    """A page with a table and no prose around it was saved for the table."""
    rows = [line.text.split("\t") for line in lines if line.style == "table"]
    if len(rows) * 2 > len(lines) and prose.is_list(lines):
        return grid.table(name, lambda: enumerate(rows, 1), list(choices.columns.values()), "row")
    return _document(name, lines, choices)


def _document(name: str, lines: list[Line], choices: Choices, *, is_wrapped: bool = False) -> Table:
    split = choices.split or ("lines" if prose.is_list(lines) else "sentences")
    is_wrapped = is_wrapped or wrapping.is_wrapped(lines)
    return prose.table(name, prose.paragraphs(lines, split, is_wrapped=is_wrapped), split)

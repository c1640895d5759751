"""Excel and OpenDocument workbooks: the sheet that holds the texts, as a table."""

import io
import re
from collections.abc import Iterator, Sequence
from zipfile import ZipFile

from finsent.errors import FinSentError
from finsent.files import archives, grid, roles
from finsent.files.table import Row, Table, cell, empty, refusal
from finsent.settings import MAX_COLUMNS, MEGABYTE

# A cell that holds a value; one that is only formatted closes its own tag.
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s[^<>]*?\br=[\"']([A-Z]{1,4})(\d{1,12})[\"'][^<>]*(?<!/)>")
# The parser gives memory to every cell of the rectangle around a sheet's values, empty or not.
# That is harmless up to column Z and row 200,000, and a quick search finds any cell beyond.
_FREE_AREA = 26 * 200_000
_FAR_CELL = re.compile(rb"r=[\"'][A-Z](?:[A-Z]|[2-9]\d{5}|\d{7})")
_AREA_PER_VALUE = 20


def _blocks(archive: ZipFile, path: str) -> Iterator[bytes]:
    """A sheet's XML in parts, none of which ends within a cell's opening tag."""
    rest = b""
    with archive.open(path) as sheet:
        while block := sheet.read(MEGABYTE):
            whole, _, rest = (rest[-MEGABYTE:] + block).rpartition(b"</")
            yield whole


def _extent(blocks: Iterator[bytes]) -> tuple[bytes, int, int]:
    """The last column's letters, the last row's number, and how many cells hold a value."""
    last_column, last_row, count = b"A", 0, 0
    for block in blocks:
        if places := _FILLED_CELL.findall(block):
            columns, rows = map(set, zip(*places, strict=True))
            last_column = max(last_column, *columns, key=lambda letters: (len(letters), letters))
            last_row = max(last_row, *map(int, rows))
            count += len(places)
    return last_column, last_row, count


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_extents(name: str, data: bytes) -> None:
    archive = archives.open_zip(name, data)
    for path in archive.namelist():
        is_sheet = path.endswith(".xml") and "sharedStrings" not in path
        if not (is_sheet and any(map(_FAR_CELL.search, _blocks(archive, path)))):
            continue
        letters, rows, count = _extent(_blocks(archive, path))
        columns = _column_number(letters)
        if columns * rows > max(_FREE_AREA, _AREA_PER_VALUE * count):
            what = f"more than {MAX_COLUMNS:,} columns" if columns > MAX_COLUMNS else "stray cells"
            raise FinSentError(
                f"{name} has {what}: a sheet reaches column {letters.decode()} and row {rows:,}. "
                "Clear the cells outside its table."
            )


def table(name: str, data: bytes, sheet: str | None, hints: Sequence[str]) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(archives.ZIP):
            _check_extents(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            raise FinSentError(f"{name} has no sheet {sheet}. Choose from: {', '.join(shown)}.")
        contents = {
            title: book.get_sheet_by_name(title, load_merged_cells=False)
            for title in ([sheet] if sheet else shown)
        }
    except (CalamineError, *archives.BROKEN):
        raise refusal(name, "a broken or password-protected workbook or document") from None

    def open_sheet(title: str) -> Table:
        def read() -> Iterator[Row]:
            for number, row in enumerate(contents[title].iter_rows(), 1):
                yield number, [value if type(value) is str else cell(value) for value in row]

        return grid.table(name, read, hints, "row")

    def promise(title: str) -> tuple[bool, int]:
        try:
            head = open_sheet(title).head()
        except FinSentError:
            return False, 0
        is_wordy = max(roles.wordiness(head[column].tolist()) for column in head) >= 2
        is_named = bool(roles.by_name("text", list(head))) or not set(hints).isdisjoint(head)
        return is_named, contents[title].height if is_wordy else 0

    filled = [title for title, content in contents.items() if content.height]
    if not filled:
        raise empty(name)
    chosen = max(filled, key=promise) if len(filled) > 1 else filled[0]
    rows = open_sheet(chosen)
    rows.sheets, rows.sheet = shown if sheet else filled, chosen
    if others := [title for title in rows.sheets if title != chosen]:
        rows.notices.insert(0, f"Read the sheet {chosen}, not: {', '.join(others)}.")
    return rows

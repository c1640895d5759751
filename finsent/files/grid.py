"""Finds the header in rows of cells, below any title rows. For CSV and Excel alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from finsent.files import roles
from finsent.files.table import HEAD, Problems, Row, Table, check_width, empty

Cells = Sequence[str]

_TITLE_ROWS = 20
# Above a single column or headerless rows, more lone cells than this are data.
_LONE_TITLE_ROWS = 3
_NAME_LENGTH, _NAME_WORDS = 60, 3
_VALUES = ("label", "date", "time", "number")


def filled_width(cells: Cells) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _filled(cells: Cells) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def usual(widths: Sequence[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def columns_of(rows: Sequence[Cells]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [[row[at] for row in rows if at < len(row)] for at in range(width)]


def names_columns(cells: Cells, hints: Sequence[str]) -> bool:
    if {roles.plain(hint) for hint in hints} & {roles.plain(cell) for cell in cells} - {""}:
        return True
    kinds = [roles.kind(cell) for cell in cells]
    known = sum(map(roles.is_known_name, cells))
    # One label in a row is that row's. Several name the columns of a model's scores.
    if "date" in kinds or (kinds.count("label") == 1 and known < 2):
        return False
    # One known name is not enough beside prose: "Stock, bond markets rally" is a headline.
    needed = 2 if any(len(cell.split()) > 2 for cell in cells) else 1
    return known >= needed


def has_index(head: Sequence[Cells]) -> bool:
    """Whether pandas wrote the rows: its header has no name above the row numbers."""
    header, *body = head
    is_named = all(len(cell.split()) <= _NAME_WORDS for cell in header)
    if not is_named or all(map(str.strip, header)) or not _filled(header):
        return False
    unnamed = []
    for cell, column in zip(header, columns_of(body), strict=False):
        kind = roles.column_kind(column)
        if not cell.strip() and any(map(str.strip, column)):
            unnamed.append(kind)
        elif kind and kind == roles.kind(cell):
            return False
    return unnamed == ["number"] and (not header[0].strip() or names_columns(header, ()))


def _differs_from_body(first: Cells, body: Sequence[Cells]) -> bool:
    pairs = list(zip(first, columns_of([row for row in body if row != first]), strict=False))
    kinds = [roles.column_kind(column) for _, column in pairs]
    if any(len(cell) > _NAME_LENGTH or roles.kind(cell) in ("date", "number") for cell in first):
        return False
    for (cell, column), kind in zip(pairs, kinds, strict=True):
        is_label = roles.kind(cell) == "label" and kind != "number"
        if is_label or (cell.strip() and cell in column and roles.is_category([cell, *column])):
            return False
    if any(cell.strip() and kind in _VALUES for cell, kind in zip(first, kinds, strict=False)):
        return True
    # In a single column, an unknown first cell is more likely a short text than a name.
    is_short = all(len(cell.split()) <= _NAME_WORDS for cell in first) and _filled(first) > 1
    return is_short and any(roles.wordiness(column) >= roles.PROSE_WORDS for _, column in pairs)


def find_header(head: Sequence[Cells], hints: Sequence[str]) -> tuple[int, bool]:
    """The first row of the table proper, and whether it is a header."""
    if has_index(head):
        return 0, True
    filled = usual([_filled(row) for row in head[len(head) // 2 :]])
    top = head[:_TITLE_ROWS]
    named = []
    for at, row in enumerate(top):
        is_names = names_columns(row, hints)
        is_full = _filled(row) >= max(filled, 2) and not _is_caption(row)
        if is_full and not is_names and roles.word_count(max(row, key=len)) >= roles.PROSE_WORDS:
            break  # The data have begun.
        is_wide = _filled(row) * 2 > filled or has_index(head[at:])
        if is_names and is_wide and (filled > 1 or at <= _LONE_TITLE_ROWS):
            named.append(at)
    if named:
        return max(named, key=lambda at: sum(map(roles.is_known_name, head[at]))), True
    starts = (at for at, row in enumerate(top) if _filled(row) >= filled or has_index(head[at:]))
    start = next(starts, 0)
    if has_index(head[start:]) or _differs_from_body(head[start], head[start + 1 :]):
        return start, True
    return 0, False


def _lone_cells(head: Sequence[Cells]) -> int:
    """How many top rows have a single cell, where every row below has more."""
    lone = [_filled(row) == 1 for row in head]
    count = sum(lone)
    is_above_table = count <= _LONE_TITLE_ROWS and count + 2 <= len(head) and all(lone[:count])
    return count if is_above_table else 0


def _is_rule(row: Cells) -> bool:
    return "---" in "".join(row) and not "".join(row).strip(" :-")


def _is_caption(row: Cells) -> bool:
    return row[0].strip().endswith(":") or row[0].startswith("#")


def _notices(titles: int, doubtful: int) -> list[str]:
    if doubtful:
        return [
            f"Top rows with a single cell, read as data: {doubtful}. "
            "If they are a title, put an empty row or a header below them."
        ]
    return [f"Rows above the table, left out: {titles}."] if titles else []


def table(name: str, read: Callable[[], Iterator[Row]], hints: Sequence[str], unit: str) -> Table:
    def filled_rows() -> Iterator[Row]:
        return (row for row in read() if "".join(row[1]).strip())

    numbered = []
    for row in islice(filled_rows(), HEAD):
        check_width(name, filled_width(row[1]))
        numbered.append(row)
    head = [cells for _, cells in numbered]
    if not head:
        raise empty(name)
    start, has_header = find_header(head, hints)
    doubtful = 0 if has_header else _lone_cells(head)
    if doubtful and numbered[doubtful][0] > numbered[doubtful - 1][0] + 1:
        start, doubtful = doubtful, 0  # An empty row sets them apart, so they are titles.
    first_row = start + 1 if has_header else start
    body = head[first_row:] or head
    width = usual([filled_width(row) for row in body])
    if has_header:
        width = max(width if len(head[start]) >= width else 0, filled_width(head[start]))
        header = _fitted(head[start], width)
    else:
        width = max(width, min(usual(list(map(len, body))), max(map(filled_width, body))))
        header = [""] * width

    # Markdown draws a line under the header.
    rule = numbered[first_row][0] if _is_rule(body[0]) and first_row < len(head) else None

    def rows(problems: Problems) -> Iterator[Row]:
        for line, cells in islice(filled_rows(), first_row, None):
            if len(cells) != width:
                if filled_width(cells) > width:
                    problems.add([line], f"it has {filled_width(cells)} cells, not {width}")
                    continue
                cells = _fitted(cells, width)
            if cells != header and line != rule:  # Joined files repeat their header.
                yield line, cells

    notices = _notices(start, doubtful)
    return Table(name, list(header), rows, unit, has_header, unit == "line", notices)


def _fitted(cells: Cells, width: int) -> list[str]:
    return [*cells, *[""] * width][:width]

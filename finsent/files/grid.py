"""Finds the header in rows of cells, below any title rows. For CSV and Excel alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from finsent.files import roles
from finsent.files.table import HEAD, Problems, Row, Table, check_width, empty

_TITLE_ROWS = 20


def filled_width(cells: Sequence[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def usual(widths: Sequence[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def columns_of(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [[row[at] for row in rows if at < len(row)] for at in range(width)]


def names_columns(cells: Sequence[str], hints: Sequence[str]) -> bool:
    if {roles.plain(hint) for hint in hints} & {roles.plain(cell) for cell in cells} - {""}:
        return True
    if any(roles.kind(cell) in ("label", "date") for cell in cells):
        return False
    # One known name is not enough beside prose: "Stock, bond markets rally" is a headline.
    needed = 2 if any(len(cell.split()) > 2 for cell in cells) else 1
    return sum(map(roles.is_known_name, cells)) >= needed


def _differs_from_body(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    if any(roles.kind(cell) in ("label", "date", "number") or len(cell) > 60 for cell in first):
        return False
    for cell, column in zip(first, columns_of(body), strict=False):
        if cell.strip() and roles.column_kind(column) in ("label", "date", "number"):
            return True
    # In a single column, an unknown first cell is more likely a short text than a name.
    short = all(len(cell.split()) <= 3 for cell in first) and _filled(first) > 1
    return short and any(roles.wordiness(column) >= 4 for column in columns_of(body))


def find_header(head: Sequence[Sequence[str]], hints: Sequence[str]) -> tuple[int, bool]:
    """The first row of the table proper, and whether it is a header."""
    filled = usual([_filled(row) for row in head[len(head) // 2 :]])
    top = head[:_TITLE_ROWS]
    named = []
    for at, row in enumerate(top):
        is_full = _filled(row) >= max(filled, 2) and not _is_caption(row)
        if is_full and roles.wordiness([max(row, key=len)]) >= 4 and not names_columns(row, hints):
            break  # The data have begun.
        if names_columns(row, hints) and _filled(row) * 2 > filled and (filled > 1 or at < 4):
            named.append(at)
    if named:
        known = [sum(map(roles.is_known_name, head[at])) for at in named]
        return named[known.index(max(known))], True
    start = next((at for at, row in enumerate(top) if _filled(row) >= filled), 0)
    if _differs_from_body(head[start], head[start + 1 :]):
        return start, True
    return 0, False


def _lone_cells(head: Sequence[Sequence[str]]) -> int:
    """How many top rows have a single cell, where every row below has more."""
    lone = [_filled(row) == 1 for row in head]
    count = sum(lone)
    return count if count <= 3 and count + 2 <= len(head) and all(lone[:count]) else 0


def _is_caption(row: Sequence[str]) -> bool:
    return row[0].strip().endswith(":") or row[0].startswith("#")


def table(name: str, read: Callable[[], Iterator[Row]], hints: Sequence[str], unit: str) -> Table:
    def filled_rows() -> Iterator[Row]:
        return (row for row in read() if any(map(str.strip, row[1])))

    numbered = list(islice(filled_rows(), HEAD))
    head = [cells for _, cells in numbered]
    if not head:
        raise empty(name)
    check_width(name, max(map(filled_width, head)))
    start, has_header = find_header(head, hints)
    doubtful = 0 if has_header else _lone_cells(head)
    if doubtful and numbered[doubtful][0] > numbered[doubtful - 1][0] + 1:
        start, doubtful = doubtful, 0  # An empty row sets them apart, so they are titles.
    body = head[start + has_header :] or head
    width = usual([filled_width(row) for row in body])
    if has_header:
        width = max(width if len(head[start]) >= width else 0, filled_width(head[start]))
        header = [*head[start], *[""] * width][:width]
    else:
        width = max(width, min(usual(list(map(len, body))), max(map(filled_width, body))))
        header = [""] * width

    def rows(problems: Problems) -> Iterator[Row]:
        for line, cells in islice(filled_rows(), start + has_header, None):
            if len(cells) != width:
                if filled_width(cells) > width:
                    problems.add([line], f"it has {filled_width(cells)} cells, not {width}")
                    continue
                cells = [*cells, *[""] * width][:width]
            if cells != header:  # Files that were joined together repeat their header.
                yield line, cells

    return Table(name, list(header), rows, unit, has_header, unit == "line", start, doubtful)

"""Parquet files, with every cell read as text."""

from collections.abc import Iterator

from finsent.files import archives
from finsent.files.table import (
    PART_CELLS,
    PART_ROWS,
    Problems,
    Row,
    Table,
    cell,
    check_length,
    empty,
    refusal,
)


def table(name: str, data: bytes) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    broken = pa.ArrowException, OSError, ValueError, OverflowError
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
    except broken:
        raise refusal(name, "a broken Parquet file") from None
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    archives.check_unpacked(name, sum(group.total_byte_size for group in groups))
    check_length(name, file.metadata.num_rows)
    # An index without a name holds only row numbers, unless it holds dates.
    fields = [
        f
        for f in file.schema_arrow
        if not f.name.startswith("__index") or pa.types.is_temporal(f.type)
    ]
    columns = [field.name for field in fields]
    if not columns:
        raise empty(name)

    def rows(problems: Problems) -> Iterator[Row]:
        done, size = 0, min(PART_ROWS, PART_CELLS // len(columns))
        try:
            for batch in file.iter_batches(size, columns=columns):
                cells = [map(cell, column.to_pylist()) for column in batch.columns]
                yield from enumerate(zip(*cells, strict=True), done + 1)
                done += batch.num_rows
        except broken:
            raise refusal(name, "a broken Parquet file") from None

    names = ["index" if column.startswith("__index") else column for column in columns]
    return Table(name, names, rows, "row")

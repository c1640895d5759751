"""Files at and past the limits, under a cap on memory and time: `python -m benchmarks.limits`."""

import gzip
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
import xlsxwriter

from benchmarks.harness import FINSENT
from benchmarks.workspace import scratch
from finsent.settings import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, MEGABYTE

MEMORY_CAP, SECONDS_CAP = 1000 * MEGABYTE, 180
_WIDE_BYTES = 79_000_000


def stray_cell(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "Profit rose", "Sales fell"])
        sheet.write("XFD5000", "x")


def wide(path: Path) -> None:
    with path.open("w") as file:
        file.write(",".join(["text", *(f"c{place}" for place in range(1, MAX_COLUMNS))]) + "\n")
        cells = ",1" * (MAX_COLUMNS - 1)
        for row in range(_WIDE_BYTES // len(cells)):
            file.write(f"Profit rose {row}%{cells}\n")


def too_long(path: Path) -> None:
    with path.open("w") as file:
        file.write("text,label\n")
        file.writelines(f"Profit rose {row}%,positive\n" for row in range(MAX_ROWS + 1))


def too_large_unpacked(path: Path) -> None:
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.writelines(b"a" * MEGABYTE for _ in range(MAX_UNPACKED_BYTES // MEGABYTE + 1))


def long_reference(path: Path) -> None:
    path.write_text(f"text\nProfit rose &#{'1' * 4301};\nSales fell\n")


FILES: dict[str, Callable[[Path], None]] = {
    "stray_cell.xlsx": stray_cell,
    "wide.csv": wide,
    "too_long.csv": too_long,
    "too_large.csv.gz": too_large_unpacked,
    "long_reference.csv": long_reference,
}


def capped(folder: Path, command: str) -> bool:
    """Whether the command ended by itself. Processor time is shown too, for a busy machine."""
    started, peak, used = time.perf_counter(), 0, 0.0
    with (folder / "said").open("w+") as said:
        process = psutil.Popen(
            [FINSENT, *command.split()], cwd=folder, stdout=said, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak, used = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
                if peak > MEMORY_CAP or time.perf_counter() - started > SECONDS_CAP:
                    process.kill()
            time.sleep(0.02)
        said.seek(0)
        outcome = said.readline().strip() if process.returncode >= 0 else "STOPPED AT THE CAP"
    stored = sum(path.stat().st_size for path in folder.glob("home/finsent.db*"))
    print(
        f"finsent {command}\n  {time.perf_counter() - started:.1f} s ({used:.1f} s busy), ", end=""
    )
    print(f"{peak / 1e6:.0f} MB, database {stored / 1e6:.1f} MB: {outcome[:110]}", flush=True)
    return bool(process.returncode >= 0)


def main(*names: str) -> None:
    ended = []
    for name in names or FILES:
        with scratch() as folder:
            FILES[name](folder / name)
            ended.append(capped(folder, f"predict {name} --model lr --output out.csv"))
            ended.append(capped(folder, f"import {name} --dataset d"))
    if not all(ended):
        sys.exit("A command passed the cap.")


if __name__ == "__main__":
    main(*sys.argv[1:])

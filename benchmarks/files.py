"""Whole commands on large files, start-up included: `python -m benchmarks.files TEXTS`."""

import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.harness import FINSENT
from benchmarks.workspace import headlines, scratch


def timed(folder: Path, command: str) -> None:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([FINSENT, *command.split()], cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{command} failed")
    print(
        f"{time.perf_counter() - started:6.1f} s {peak / 1e6:5.0f} MB  finsent {command}",
        flush=True,
    )


def main(source: str) -> None:
    with scratch() as folder:
        rows = headlines(source, 1_000_000)
        rows.to_csv(folder / "1m.csv", index=False)
        rows.head(100_000).to_csv(folder / "100k.csv", index=False)
        rows.head(1).to_csv(folder / "1.csv", index=False)
        for command in (
            "models list",
            "predict 1.csv",
            "import 100k.csv --dataset d",
            "import 100k.csv --dataset d",
            *(f"export d --output out.{kind}" for kind in ("csv", "parquet", "jsonl", "xlsx")),
            *(f"import out.{kind} --dataset {kind}" for kind in ("parquet", "jsonl", "xlsx")),
            "evaluate lr --dataset d",
            "backup copy.zip",
            "predict 100k.csv --model lr --output out.csv",
            "predict 1m.csv --model lr --output out.csv",
        ):
            timed(folder, command)


if __name__ == "__main__":
    main(*sys.argv[1:])

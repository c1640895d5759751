"""Options that commands share, and what they show on the terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from finsent.files.choices import Choices
    from finsent.files.reader import Reader
    from finsent.progress import Progress

File = Annotated[Path, typer.Argument(metavar="FILE", help="A file, or - for standard input.")]
TextColumn = Annotated[str | None, typer.Option(help="The column that holds the texts.")]
Split = Annotated[
    Literal["sentences", "lines"] | None,
    typer.Option(
        help="Score each sentence, or each line as it stands. Default: as the text looks."
    ),
]
ForDataset = Annotated[
    str | None, typer.Option("--for", metavar="DATASET", help="That dataset's own models.")
]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.")]


def say(message: str) -> None:
    """On standard error, which leaves standard output to the results."""
    print(message, file=sys.stderr)


def open_reader(file: Path, choices: "Choices") -> "Reader":
    from finsent.files.reader import Reader
    from finsent.settings import MAX_FILE_BYTES

    if str(file) == "-":
        return Reader("standard input", sys.stdin.buffer.read(MAX_FILE_BYTES + 1), choices)
    return Reader.open(file, choices)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar on a terminal; elsewhere, a line for each stage."""
    from rich import progress as bars
    from rich.console import Console

    from finsent.progress import Progress

    console = Console(stderr=True)
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    bar = bars.Progress(
        *columns,
        bars.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = bar.add_task("")

    class Shown(Progress):
        stage = ""

        def step(self, stage: str, fraction: float) -> None:
            bar.update(task, description=stage, completed=100 * fraction)
            if bar.disable and stage != self.stage:
                say(stage)
            self.stage = stage

        def count(self, rows: int) -> None:
            bar.update(task, description=f"{rows:,} rows", total=None)

    with bar:
        yield Shown()

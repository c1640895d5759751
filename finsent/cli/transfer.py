"""`finsent import` and `finsent export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from finsent.cli import terminal

cli = typer.Typer()

Column = Annotated[str | None, typer.Option(help='A column\'s name, or "" for none.')]


@cli.command("import")
def import_file(
    file: terminal.File,
    dataset: Annotated[str, typer.Option(help="A new or existing dataset.")],
    text_column: terminal.TextColumn = None,
    label_column: Column = None,
    date_column: Column = None,
    ticker_column: Column = None,
    sheet: terminal.Sheet = None,
    labels: Annotated[str, typer.Option(help="Such as 0=negative,1=neutral,2=positive.")] = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    train_only: Annotated[
        bool, typer.Option("--train-only", help="Train on every row, and evaluate on none.")
    ] = False,
) -> None:
    """Store a file's rows: all of them or none."""
    from finsent.files.reader import Choices, label_map
    from finsent.store import transfer

    columns = text_column, label_column, date_column, ticker_column
    reader = terminal.open_reader(file, Choices(*columns, sheet, label_map(labels), date_order))
    with terminal.progress_bar() as progress:
        added = transfer.import_file(reader, dataset, train_only=train_only, on_rows=progress.count)
    print(transfer.summary(added, reader.unusable.count))
    for notice in reader.notices():
        terminal.say(notice)


@cli.command()
def export(
    dataset: str,
    output: Annotated[Path, typer.Option(help="Its extension sets the format.")],
    history: Annotated[bool, typer.Option("--history", help="Add every label event.")] = False,
    tool: Annotated[
        Literal["label-studio", "doccano"] | None,
        typer.Option("--format", help="Write that tool's format."),
    ] = None,
) -> None:
    """Write a dataset with its original and current labels."""
    from finsent.files import writer
    from finsent.store import datasets, transfer

    found = datasets.get(dataset)
    with writer.replacing(output) as sink:
        if tool:
            transfer.export_for_tool(found, tool, sink)
        else:
            writer.write(transfer.export_frames(found, history=history), output.suffix, sink)

"""`finsent import` and `finsent export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from finsent.cli import terminal
from finsent.errors import FinSentError

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pandas as pd

    from finsent.store.datasets import Dataset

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
    company_column: Annotated[
        str | None, typer.Option(help='The company that each label is for, or "" for none.')
    ] = None,
    sheet: terminal.Sheet = None,
    split: terminal.Split = None,
    label_set: Annotated[
        str | None, typer.Option(help="A new dataset's labels, in order, such as dovish,hawkish.")
    ] = None,
    labels: Annotated[str, typer.Option(help="Such as 0=negative,1=neutral,2=positive.")] = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    train_only: Annotated[
        bool, typer.Option("--train-only", help="Train on every row, and evaluate on none.")
    ] = False,
) -> None:
    """Store a file's rows: all of them or none."""
    from finsent.corpora import sample
    from finsent.files.choices import Choices, parse_label_map, parse_label_set
    from finsent.files.questions import LabelsQuestion
    from finsent.store import transfer

    choices = Choices(
        text=text_column,
        label=label_column,
        date=date_column,
        ticker=ticker_column,
        company=company_column,
        sheet=sheet,
        split=split,
        date_order=date_order,
        label_set=None if label_set is None else parse_label_set(label_set),
    )
    mapping = parse_label_map(labels)
    reader = terminal.open_reader(file, choices)
    sample.ensure()
    # The mapping can be checked only once the dataset's own labels are known.
    reader = transfer.for_dataset(reader, dataset).with_choices(labels=mapping)
    with terminal.progress_bar() as progress:
        imported = transfer.import_file(
            reader, dataset, train_only=train_only, on_rows=progress.count
        )
    print(imported.summary)
    for line in imported.account + imported.notices:
        terminal.say(line)
    for question in reader.questions():
        if isinstance(question, LabelsQuestion) and question.has_strays:
            terminal.say(f"Some labels were not known. {question.options}")


def _with_the_rest_labelled(
    dataset: "Dataset", model: str | None, threshold: float
) -> "Iterator[pd.DataFrame]":
    from finsent.labelling import outlook, pool, the_rest

    model = model or the_rest.choices(dataset)[0]
    if model == the_rest.QUICK:
        record = outlook.of(pool.Pool(dataset, pool.drawn(dataset))).record
    else:
        record = the_rest.stored_record(model, dataset)
    terminal.say(record.at_threshold(threshold))
    return the_rest.frames(dataset, model, threshold)


@cli.command()
def export(
    dataset: str,
    output: Annotated[Path, typer.Option(help="Its extension sets the format.")],
    history: Annotated[bool, typer.Option("--history", help="Add every label event.")] = False,
    tool: Annotated[
        Literal["label-studio", "doccano"] | None,
        typer.Option("--format", help="Write that tool's format."),
    ] = None,
    label_the_rest: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Add a model's labels where it is at least this sure."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Which of the dataset's own models labels the rest.")
    ] = None,
) -> None:
    """Write a dataset with its original and current labels."""
    from finsent.corpora import sample
    from finsent.files import outputs, writer
    from finsent.store import datasets, transfer

    outputs.check(output)
    sample.ensure()
    chosen = datasets.get(dataset)
    if label_the_rest is not None and (tool or history):
        raise FinSentError(
            "--label-the-rest writes a plain table. Leave out --format and --history."
        )
    if model and label_the_rest is None:
        raise FinSentError("--model is for labelling the rest. Add --label-the-rest THRESHOLD.")
    with outputs.replacing(output) as sink:
        if label_the_rest is not None:
            rows = _with_the_rest_labelled(chosen, model, label_the_rest)
            writer.write(rows, output.suffix, sink)
        elif tool:
            transfer.export_for_tool(chosen, tool, sink)
        else:
            writer.write(transfer.export_frames(chosen, history=history), output.suffix, sink)

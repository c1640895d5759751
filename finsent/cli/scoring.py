"""`finsent predict`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from finsent.cli import terminal
from finsent.errors import FinSentError

cli = typer.Typer()


@cli.command()
def predict(
    file: terminal.File,
    model: Annotated[
        list[str] | None, typer.Option(help="A model or version; repeat for several.")
    ] = None,
    for_dataset: terminal.ForDataset = None,
    text_column: terminal.TextColumn = None,
    output: Annotated[
        Path | None, typer.Option(help="Its extension sets the format. Default: CSV on stdout.")
    ] = None,
    score: Annotated[bool, typer.Option("--score", help="Add a score and an aspect.")] = False,
    companies: Annotated[
        bool, typer.Option("--companies", help="A row, and a verdict, for each company named.")
    ] = False,
    sheet: terminal.Sheet = None,
    split: terminal.Split = None,
    cluster: Annotated[
        str | None, typer.Option(help="For a folder of Parquet files: `local` or a Dask address.")
    ] = None,
) -> None:
    """Score a file, or a folder of Parquet files."""
    from finsent.files import outputs, writer
    from finsent.files.choices import Choices
    from finsent.inference.dataset_models import dataset_named
    from finsent.inference.prediction import Predictor, scored_frames

    if file.is_dir():
        from finsent.inference.batch import Request, score_folder

        if output is None:
            raise FinSentError("A folder is scored into another folder. Name one with --output.")
        outputs.check(output)
        request = Request(
            models=model,
            text_column=text_column,
            score=score,
            companies=companies,
            split=split,
            for_dataset=for_dataset,
        )
        with terminal.progress_bar() as progress:
            notices = score_folder(file, output, request, cluster, progress)
    elif cluster:
        raise FinSentError("--cluster scores a folder of Parquet files. Give a folder.")
    else:
        reader = terminal.open_reader(file, Choices(text=text_column, sheet=sheet, split=split))
        if output is not None:
            outputs.check(output, sys.stdin.fileno() if str(file) == "-" else file)
        predictor = Predictor(
            model, score=score, companies=companies, dataset=dataset_named(for_dataset)
        )
        if output is None:
            writer.write(scored_frames(reader, predictor), ".csv", sys.stdout.buffer)
        else:
            with terminal.progress_bar() as progress, outputs.replacing(output) as sink:
                writer.write(scored_frames(reader, predictor, progress.count), output.suffix, sink)
        notices = reader.account(labels=False) + reader.notices()
    for notice in notices:
        terminal.say(notice)

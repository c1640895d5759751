"""Assembles the commands, and turns errors into one sentence."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from finsent.cli import backup, companies, corpora, datasets, models, scoring, transfer
from finsent.errors import cause

_OBJECTS_A_COLLECTION = 50_000

cli = typer.Typer(
    help="Compare, explain, correct and retrain financial sentiment models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@cli.command()
def app(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    host: Annotated[str, typer.Option(help="Anything but loopback needs sign-in.")] = "127.0.0.1",
    base_path: Annotated[str | None, typer.Option(help="Serve under this path.")] = None,
) -> None:
    """Start the app."""
    from finsent.ui.launch import launch

    launch(host, port, base_path)


for group in (scoring, companies, transfer, datasets, corpora, backup, models):
    cli.add_typer(group.cli)


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Imports and rows set off many collections that find nothing, and so does the exit.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    try:
        cli()
    except Exception as error:
        print(cause(error), file=sys.stderr)
        sys.exit(1)

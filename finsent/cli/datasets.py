"""`finsent datasets`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from finsent.cli import terminal
from finsent.errors import FinSentError

if TYPE_CHECKING:
    from finsent.store.datasets import Dataset

cli = typer.Typer(name="datasets", help="The workspace's datasets.", no_args_is_help=True)


def _stored() -> dict[str, "Dataset"]:
    from finsent.corpora import sample
    from finsent.store import datasets

    sample.ensure()
    return datasets.stored()


def _named(name: str) -> "Dataset":
    from finsent.store import datasets

    return _stored().get(name) or datasets.get(name)


@cli.command("list")
def list_datasets() -> None:
    """Show every dataset, with its size and its labels."""
    from finsent.store import items

    rows = []
    for dataset in _stored().values():
        reviewed, total = items.progress(dataset)
        use = "archived" if dataset.archived else "train-only" if dataset.train_only else "in use"
        rows.append((dataset.name, f"{total:,}", f"{reviewed:,}", ", ".join(dataset.labels), use))
    terminal.table(["dataset", "items", "reviewed", "labels", "state"], rows)


@cli.command()
def rename(old: str, new: str) -> None:
    """Give a dataset another name. People who are labelling it can carry on."""
    from finsent.store import datasets

    datasets.rename(_named(old), new)
    print(f"{old} is now {new.strip()}.")


@cli.command()
def delete(
    dataset: str, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Erase a dataset, with every label in it."""
    from finsent.store import removal

    loss = removal.loss_from_deleting(_named(dataset))
    if not yes:
        print(f"{loss} Delete it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise FinSentError("Nothing was deleted. Answer y, or pass --yes.")
    removal.delete(loss)
    print(f"Deleted {dataset}: {loss.items:,} items and {loss.peoples_labels:,} people's labels.")


@cli.command()
def undo_import(dataset: str) -> None:
    """Take back a dataset's latest import. Items that people have worked on stay."""
    from finsent.store import removal

    chosen = _named(dataset)
    if not (imports := removal.imports(chosen)):
        raise FinSentError(
            f"{dataset} has no recorded import to undo. "
            "To remove all of it, use `finsent datasets delete`."
        )
    print(removal.undo_import(chosen, imports[0]))

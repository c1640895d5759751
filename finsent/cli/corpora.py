"""`finsent corpora`."""

import typer

from finsent.cli import terminal

cli = typer.Typer(name="corpora", help="The public corpora.", no_args_is_help=True)


@cli.command("list")
def list_corpora() -> None:
    """Show each corpus with its credit and licence."""
    from finsent.corpora.catalogue import CORPORA
    from finsent.store import datasets

    present = datasets.every()
    terminal.table(
        ["corpus", "added", "content", "licence", "credit"],
        [
            (name, "yes" if name in present else "no", found.summary, found.licence, found.credit)
            for name, found in CORPORA.items()
        ],
    )


@cli.command("add")
def add_corpora(names: list[str]) -> None:
    """Download corpora, or read them from FINSENT_CORPORA."""
    from finsent.corpora import catalogue, fetch
    from finsent.store import transfer

    for name, found in {name: catalogue.corpus(name) for name in names}.items():
        added = fetch.add(name, progress_bar=True)
        print(f"{name}: {transfer.summary(added)} Licence: {found.licence}.")

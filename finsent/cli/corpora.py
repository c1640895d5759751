"""`finsent corpora`."""

import typer

from finsent.cli import terminal

cli = typer.Typer(name="corpora", help="The public corpora.", no_args_is_help=True)


@cli.command("list")
def list_corpora() -> None:
    """Show each corpus with its credit and licence."""
    from finsent.corpora.catalogue import CORPORA
    from finsent.store import datasets

    added = [name for name, dataset in datasets.every().items() if dataset.corpus]
    terminal.table(
        ["corpus", "added", "content", "licence", "credit"],
        [
            (name, "yes" if name in added else "no", corpus.summary, corpus.licence, corpus.credit)
            for name, corpus in CORPORA.items()
        ],
    )


@cli.command("add")
def add_corpora(names: list[str]) -> None:
    """Download corpora, or read them from FINSENT_CORPORA."""
    from finsent.corpora import catalogue, fetch
    from finsent.store import transfer

    for name, corpus in {name: catalogue.corpus(name) for name in names}.items():
        added = fetch.add(name, progress_bar=True)
        print(f"{name}: {transfer.summary(added)} Licence: {corpus.licence}.")

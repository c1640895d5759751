"""`finsent backup` and `finsent restore`."""

from pathlib import Path

import typer

cli = typer.Typer()


@cli.command()
def backup(output: Path) -> None:
    """Copy the workspace, even while it is in use, into a zip file."""
    from finsent.store import backup

    backup.backup(output)
    print(f"Wrote {output}.")


@cli.command()
def restore(file: Path) -> None:
    """Unpack a backup into a new workspace."""
    from finsent.settings import settings
    from finsent.store import backup

    for journal in backup.restore(file):
        print(f"An earlier database had left a journal, which is now {journal}.")
    print(f"Restored into {settings().folder()}.")

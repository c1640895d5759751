"""`finsent tone`, `finsent brief` and `finsent watchlist`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from finsent.cli import terminal
from finsent.errors import FinSentError

if TYPE_CHECKING:
    from finsent.analysis.coverage import Coverage

cli = typer.Typer()
watchlist_cli = typer.Typer(
    name="watchlist", help="The companies to report on, and their names.", no_args_is_help=True
)
cli.add_typer(watchlist_cli)

Tagged = Annotated[
    bool, typer.Option("--tagged", help="Also count rows that are only tagged with a company.")
]
Tickers = Annotated[list[str], typer.Argument(help="Tickers, or companies' names.")]


def _check(output: Path, suffixes: list[str]) -> None:
    """Before the scoring, which may be long."""
    from finsent.files import outputs

    outputs.check(output)
    if output.suffix.lower() not in suffixes:
        raise FinSentError(f"{output} has no extension to write. Use {', '.join(suffixes)}.")


def _up_to_date(name: str, *, tagged: bool) -> "Coverage":
    from finsent.analysis import company_scoring
    from finsent.analysis.coverage import Coverage
    from finsent.corpora import sample
    from finsent.store import datasets

    sample.ensure()
    dataset = datasets.get(name)
    with terminal.progress_bar() as progress:
        while (standing := company_scoring.standing(dataset)).waiting or not standing.shown:
            company_scoring.catch_up(dataset, progress)
    company_scoring.relink(dataset)
    return Coverage.of(dataset, standing.shown, tagged=tagged)


@cli.command()
def tone(
    dataset: str,
    output: Annotated[Path, typer.Option(help="Its extension sets the format.")],
    tagged: Tagged = False,
) -> None:
    """Write each company's stories and tone, a row a day. Scores what is new first."""
    from finsent.analysis.brief import NEEDS_DATES
    from finsent.files import outputs, writer

    _check(output, list(writer.WRITERS))
    with outputs.replacing(output) as sink:
        coverage = _up_to_date(dataset, tagged=tagged)
        writer.write(coverage.daily(), output.suffix, sink)
    if coverage.catalogue.last_day is None:
        terminal.say(f"Each company has one row, with no date. {NEEDS_DATES}")


@cli.command()
def brief(
    dataset: str,
    output: Annotated[Path, typer.Option(help="An .html or .xlsx file.")],
    day: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The day to look back from; else the last."),
    ] = None,
    tagged: Tagged = False,
) -> None:
    """Write the Companies page's overview. Scores what is new first."""
    from finsent.analysis import mentions, overview
    from finsent.analysis.brief import FORMATS
    from finsent.files import outputs

    _check(output, list(FORMATS))
    with outputs.replacing(output) as sink:
        coverage = _up_to_date(dataset, tagged=tagged)
        figures = overview.of(coverage, None if day is None else mentions.day_of(day))
        sink.write(FORMATS[output.suffix.lower()](figures))


@watchlist_cli.command("list")
def list_watched() -> None:
    """Show the watchlist, and the names that you have added."""
    from finsent.store import watchlist

    watched, own = watchlist.tickers(), watchlist.own_names()
    rows = [
        (each, "yes" if each in watched else "no", ", ".join(n for n in own if own[n] == each))
        for each in sorted({*watched, *own.values()})
    ]
    terminal.table(["ticker", "watched", "your names"], rows)


@watchlist_cli.command()
def add(tickers: Tickers) -> None:
    """Put companies on the watchlist."""
    from finsent.store import watchlist

    wanted = watchlist.resolved(",".join(tickers))
    watchlist.watch(wanted)
    print(watchlist.account(wanted))


@watchlist_cli.command()
def remove(tickers: Tickers) -> None:
    """Take companies off the watchlist."""
    from finsent.store import watchlist

    removed = watchlist.unwatch(watchlist.resolved(",".join(tickers)))
    print(f"Removed: {', '.join(removed) or 'none, as none was on it'}.")


@watchlist_cli.command()
def link(name: str, ticker: str) -> None:
    """Say which ticker a name means, on any market."""
    from finsent.store import watchlist

    print(f"{name} now means {watchlist.add_name(name, ticker)}.")


@watchlist_cli.command()
def unlink(name: str) -> None:
    """Take back a name that you have added."""
    from finsent.store import watchlist

    if not watchlist.remove_name(name):
        raise FinSentError(f"You have not added the name {name}. See `finsent watchlist list`.")
    print(f"{name} is no longer among your names.")

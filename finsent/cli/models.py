"""Commands that train, measure and choose models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from finsent.cli import terminal
from finsent.errors import FinSentError

if TYPE_CHECKING:
    from finsent.training.options import Options

cli = typer.Typer()
models = typer.Typer(help="Model versions.", no_args_is_help=True)
cli.add_typer(models, name="models")

Force = Annotated[bool, typer.Option("--force", help="Activate even a clearly worse version.")]


@cli.command()
def train(
    model: Annotated[str | None, typer.Argument(help="Default: update all four.")] = None,
    for_dataset: Annotated[
        str | None,
        typer.Option("--for", metavar="DATASET", help="Make that dataset a model of its own."),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Build anew instead of updating.")] = False,
    dataset: Annotated[
        list[str] | None, typer.Option(help="Learn from these alone; repeat for several.")
    ] = None,
    distil: Annotated[bool, typer.Option(help="Learn from the transformer's labels too.")] = True,
    teacher: Annotated[
        list[str] | None, typer.Option(help="Learn from this version's labels; repeat for several.")
    ] = None,
    base: Annotated[str | None, typer.Option(help="transformer: an encoder or its folder.")] = None,
    vectors: Annotated[str | None, typer.Option(help="paper-cnn: a word2vec file.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, max=200)] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, max=8192)] = None,
    learning_rate: Annotated[float | None, typer.Option(min=1e-9, max=1)] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    force: Force = False,
) -> None:
    """Update or rebuild a model, and activate the result unless it is clearly worse."""
    from finsent.training.options import Options

    options = Options(
        full=full,
        datasets=dataset,
        distil=distil,
        teachers=teacher,
        base=base,
        vectors=vectors,
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=learning_rate,
        seed=seed,
    )
    if model is None:
        _update_all(options, for_dataset, force=force)
    elif for_dataset is None:
        _train_general(model, options, force=force)
    else:
        _train_for(for_dataset, model, options)


def _update_all(options: "Options", for_dataset: str | None, *, force: bool) -> None:
    from finsent.models.registry import updatable

    if for_dataset or options.full or options.base or options.vectors or options.teachers:
        raise FinSentError(
            "--for, --full, --base, --vectors and --teacher are for one model. "
            "Name it, as in `finsent train lr`."
        )
    for model in updatable():
        _train_general(model, options, force=force)


def _train_for(name: str, model: str, options: "Options") -> None:
    from finsent.corpora import sample
    from finsent.store import datasets
    from finsent.training.specialising.build import specialise

    sample.ensure()
    with terminal.progress_bar() as progress:
        card = specialise(model, datasets.get(name), options, progress)
    assert card.specialised
    print(f"Trained {card.version} in {card.seconds:.0f} s on {card.device}.")
    print(*card.specialised.lines(), *card.notes, sep="\n")
    print(f"{card.version} is active for {name}.")


def _way_out(model: str, cause: str, options: "Options") -> str:
    import shlex

    from finsent.training import rows

    others = rows.without(cause, options).datasets or []
    command = ["finsent", "train", model, *(f"--dataset={name}" for name in others)]
    if rows.updated(model, options) is None:
        command.append("--full")
    advice = f"Check the labels of {cause}, or undo its last import"
    return f"{advice}, or leave it out: `{shlex.join(command)}`." if others else f"{advice}."


def _train_general(model: str, options: "Options", *, force: bool) -> None:
    from finsent.training.build import build

    with terminal.progress_bar() as progress:
        card = build(model, options, progress)
    print(f"Trained {card.version} in {card.seconds:.0f} s on {card.device}.")
    comparison = card.comparison.lines() if card.comparison else []
    print(*comparison, *card.notes, sep="\n")
    if card.comparison and card.comparison.objection and not force:
        print(f"Not activated: {card.comparison.objection}.")
        if cause := card.comparison.cause:
            print(_way_out(model, cause, options))
        print(f"To insist, run `finsent models activate {card.version} --force`.")
    else:
        activate(card.version, force=True)


@cli.command()
def evaluate(
    model: str,
    dataset: Annotated[str | None, typer.Option(help="Default: every news dataset.")] = None,
    for_dataset: terminal.ForDataset = None,
    against: Literal["original", "corrected"] | None = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Measure a model or version on test rows."""
    import json

    from finsent.cli import evaluation
    from finsent.corpora import sample
    from finsent.evaluation import report
    from finsent.inference import dataset_models
    from finsent.store import datasets, items
    from finsent.text.split import TEST

    sample.ensure()
    loaded = dataset_models.load(model, dataset_models.dataset_named(for_dataset))
    if own := loaded.card.specialised:
        owner = datasets.by_id(own.dataset_id)
        if not dataset and (owner.train_only or not items.has_labels(owner, TEST)):
            evaluation.show_trained(loaded.card.version, owner, own, as_json=as_json)
            return
        dataset = dataset or owner.name
        against = against or "corrected"  # It has learnt the labels as they stand.
    every = filter(report.is_news, report.evaluable(loaded.labels).values())
    chosen = [datasets.get(dataset)] if dataset else list(every)
    measured = (evaluation.measure(loaded, each, against, strict=bool(dataset)) for each in chosen)
    reports = list(filter(None, measured))
    if as_json:
        print(json.dumps(reports[0] if dataset else reports, indent=1))
    else:
        evaluation.show(reports)


@cli.command()
def reproduce(
    vectors: Annotated[str | None, typer.Option(help="A word2vec file for paper-cnn.")] = None,
) -> None:
    """Train both papers' recipes and print their tables. Run it again to resume."""
    from finsent.papers.reproduce import tables

    with terminal.progress_bar() as progress:
        for title, rows in tables(vectors, progress):
            print(f"\n{title}")
            terminal.table(["", "paper", "ours (95% interval)"], rows)


@models.command("list")
def list_versions() -> None:
    """Show every version."""
    from finsent.inference import dataset_models
    from finsent.models import versions

    active = [*versions.active().values()]
    owned = [(card, "") for card in versions.cards()]
    for dataset in dataset_models.owners():
        active += dataset_models.active(dataset).values()
        owned += [(card, dataset.name) for card in dataset_models.cards(dataset)]
    terminal.table(
        ["model", "version", "active", "created", "for", "trained on"],
        [
            (
                card.model,
                card.version,
                "yes" if card.version in active else "",
                f"{card.created:%Y-%m-%d %H:%M}",
                owner,
                ", ".join(source.name for source in card.sources)
                + (" (non-commercial)" if card.non_commercial else ""),
            )
            for card, owner in owned
        ],
    )
    for message in versions.broken().values():
        terminal.say(message)


@models.command()
def activate(version: str, force: Force = False) -> None:
    """Make a version the one that answers; an older one rolls back."""
    from finsent.inference import dataset_models
    from finsent.models import versions

    dataset_models.card(version)  # Refuses a dataset's version that has other labels than it.
    versions.activate(version, force=force)
    print(f"{version} is active.")


@models.command()
def off(model: str) -> None:
    """Stop a paper's model from answering. Its versions stay."""
    from finsent.models import versions

    versions.switch_off(model)
    print(f"{model} is off.")


@models.command()
def delete(version: str) -> None:
    """Delete a version that is not active, or any of a dataset's."""
    from finsent.models import versions

    versions.delete(version)
    print(f"Deleted {version}.")


@models.command()
def bundle(
    unlabelled: Annotated[Path, typer.Argument(help="A folder of files of unlabelled texts.")],
    model_labelled: Annotated[
        Path, typer.Argument(help="The folder of news.jsonl and calls.jsonl.")
    ],
    only: Annotated[list[str] | None, typer.Option(help="Rebuild just these.")] = None,
    bfloat16: Annotated[
        bool, typer.Option("--bfloat16", help="Twice as fast where the hardware has it.")
    ] = False,
) -> None:
    """Rebuild the models that ship with FinSent. For maintainers, in a checkout."""
    from finsent.training.bundle import Bundle

    if not unlabelled.is_dir():
        raise FinSentError(f"There is no folder {unlabelled}. Check the path.")
    with terminal.progress_bar() as progress:
        Bundle(unlabelled, model_labelled, progress, bfloat16=bfloat16).rebuild(only)

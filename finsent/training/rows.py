"""Gathers the rows of a run from the workspace, and refuses a run that cannot work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from finsent.corpora import sample
from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.models import versions
from finsent.models.card import Card, Source
from finsent.models.registry import recipe
from finsent.store import datasets, items
from finsent.store.datasets import SAMPLE, Dataset
from finsent.tasks.labels import Labels
from finsent.tasks.sentiment import LABELS
from finsent.text.split import TRAIN, VALIDATION
from finsent.training import ledger
from finsent.training.bundle_data import MODEL_LABELLED
from finsent.training.options import Options
from finsent.training.run import Rows

LEAST_ROWS = 30
_MOST_UNLABELLED_IN_UPDATE, _MOST_UNLABELLED = 20_000, 300_000  # Of each dataset.
_ENOUGH_WITHOUT_SAMPLE = 1000


class MissingCorporaError(FinSentError):
    def __init__(self, model: str, names: Sequence[str]) -> None:
        listed = " ".join(names)
        super().__init__(f"{model} needs {', '.join(names)}. Run `finsent corpora add {listed}`.")
        self.names = names


def require(model: str, corpora: Sequence[str]) -> None:
    if missing := [name for name in corpora if name not in datasets.every()]:
        raise MissingCorporaError(model, missing)


def updated(model: str, options: Options) -> Card | None:
    """The active version if the run updates it, or None if it builds anew."""
    known = recipe(model)
    if not known.trainer:
        raise FinSentError(f"{model} comes ready, and cannot be trained here.")
    if options.base and "base" not in known.settings:
        raise FinSentError("Only transformer has a base encoder. Leave out --base.")
    if options.vectors and "vectors" not in known.settings:
        raise FinSentError("Only paper-cnn takes word vectors. Leave out --vectors.")
    anew = options.full or options.base or not known.updatable
    version = None if anew else versions.active().get(model)
    return versions.card(version) if version else None


def usable() -> dict[str, Dataset]:
    """The datasets that the everyday models can learn from."""
    return {
        name: dataset
        for name, dataset in datasets.every().items()
        if dataset.is_sentiment and (not dataset.corpus or CORPORA[name].news)
    }


def chosen(model: str, options: Options) -> list[Dataset]:
    if corpora := recipe(model).corpora:
        require(model, corpora)
        return [datasets.get(name) for name in corpora]
    sample.ensure()
    names = usable() if options.datasets is None else dict.fromkeys(options.datasets)
    wanted = [datasets.get(name) for name in names]
    if other := next((dataset for dataset in wanted if not dataset.is_sentiment), None):
        raise FinSentError(
            f"{other.name} has the labels {', '.join(other.labels)}, and {model} learns "
            f"{', '.join(LABELS)}. Leave that dataset out."
        )
    return wanted


def without(name: str, options: Options) -> Options:
    names = usable() if options.datasets is None else options.datasets
    return options.model_copy(update={"datasets": [other for other in names if other != name]})


def _with_sentiment() -> list[Dataset]:
    return [dataset for dataset in datasets.every().values() if dataset.is_sentiment]


def standing() -> pd.DataFrame:
    """Every training label that an everyday model could have learnt, without its text."""
    sample.ensure()
    stored = datasets.stored().values()
    parts = [items.training_labels(dataset, stored) for dataset in _with_sentiment()]
    rows = pd.concat(parts, ignore_index=True)
    return rows.assign(mark=ledger.marks(rows))


def backlogs(labels: pd.DataFrame) -> dict[str, ledger.Backlog]:
    """Of each model that can be updated, given the `standing` labels."""
    wanted = labels["dataset"].isin(usable()).to_numpy()
    return {
        model: ledger.backlog(versions.card(version), labels, wanted)
        for model, version in versions.active().items()
        if recipe(model).updatable and version not in versions.broken()
    }


def count_to_learn(model: str, options: Options, labels: pd.DataFrame) -> int:
    """About how many labelled rows the run would learn, given the `standing` labels."""
    wanted = chosen(model, options)
    if recipe(model).corpora:
        return sum(len(items.training_labels(dataset, [])) for dataset in wanted)
    is_chosen = labels["dataset"].isin([dataset.name for dataset in wanted])
    if active := updated(model, options):
        is_chosen &= ~ledger.learnt(ledger.starting_point(active, labels), labels)
    return int(is_chosen.sum())


def _read(wanted: Sequence[Dataset], most_unlabelled: int) -> pd.DataFrame:
    stored = datasets.stored().values()
    parts = [items.for_training(dataset, stored, most_unlabelled) for dataset in wanted]
    rows = pd.concat(parts, ignore_index=True)
    is_labelled = rows["label"].isin(LABELS)
    rows["mark"] = np.int64(0)
    rows.loc[is_labelled, "mark"] = ledger.marks(rows[is_labelled])
    return rows


def _marked_unseen(rows: pd.DataFrame, active: Card | None) -> pd.DataFrame:
    is_learnt = ledger.learnt(active, rows) if active else np.zeros(len(rows), dtype=bool)
    return rows.assign(unseen=~is_learnt & (rows["split"] == TRAIN))


def _for_update(active: Card, wanted: list[Dataset]) -> Rows:
    """What the active version learnt from other datasets than the chosen ones is kept."""
    rows = _read(wanted, _MOST_UNLABELLED_IN_UPDATE)
    if others := [dataset for dataset in _with_sentiment() if dataset not in wanted]:
        rest = _read(others, 0)
        kept = rest[(rest["split"] == TRAIN) & ledger.learnt(active, rest)]
        # A corpus that is not news is only in a run by request, now or earlier.
        by_origin = ledger.learnt(ledger.lineage(active)[-1], kept)
        kept = kept[kept["dataset"].isin(usable()) | ~by_origin]
        is_measured = (rest["split"] == VALIDATION) & rest["dataset"].isin(kept["dataset"])
        rows = pd.concat([rows, kept, rest[is_measured]], ignore_index=True)
    is_labelled = rows["label"].notna()
    parent = ledger.starting_point(active, rows[is_labelled & (rows["split"] == TRAIN)])
    is_source = rows["dataset"].isin([source.name for source in parent.sources])
    was_read = is_source & (rows["id"] <= parent.last_item)
    rows["new"] = ~np.where(is_labelled, ledger.learnt(parent, rows), was_read)
    # A label that has gone back to an earlier one must be learnt as firmly as it was changed.
    rows["corrected"] |= is_labelled & ledger.revised(parent, rows)
    return replace(_divided(_marked_unseen(rows, active), LABELS), parent=parent.version)


def gather(model: str, options: Options) -> Rows:
    active, wanted = updated(model, options), chosen(model, options)
    if not wanted:
        raise FinSentError("No dataset is chosen. Choose at least one.")
    if active:
        return _for_update(active, wanted)
    rows = _read(wanted, _MOST_UNLABELLED).assign(new=True)
    # The sample is model-labelled, so it is a last resort unless someone asked for it.
    fillers = (rows["dataset"] == SAMPLE) & ~rows["corrected"]
    enough = rows["label"][~fillers].count() >= _ENOUGH_WITHOUT_SAMPLE
    if enough and options.datasets is None:
        rows = rows[~fillers]
    replaced = versions.active().get(model)
    readable = versions.card(replaced) if replaced and replaced not in versions.broken() else None
    gathered = _divided(_marked_unseen(rows, readable), LABELS)
    _check(model, gathered)
    return gathered


def _divided(rows: pd.DataFrame, labels: Labels) -> Rows:
    labelled, of_company = rows["label"].notna(), rows["company"].notna()
    texts, companies = rows[labelled & ~of_company], rows[labelled & of_company]
    complete = [name for name, entry in CORPORA.items() if entry.names_every_company]
    companies = companies.assign(complete=companies["dataset"].isin(complete))
    return Rows(
        labels,
        texts[texts["split"] == TRAIN],
        texts[texts["split"] == VALIDATION],
        rows[~labelled & ~of_company],
        companies[companies["split"] == TRAIN],
        companies[companies["split"] == VALIDATION],
    )


def _check(model: str, rows: Rows) -> None:
    train = rows.train
    if len(train) < LEAST_ROWS:
        raise FinSentError(
            f"A rebuild needs {LEAST_ROWS} labelled training rows, and the chosen datasets have "
            f"{len(train)}. Add a corpus, label more, or update the active version instead."
        )
    missing = [label for label in rows.labels if not (train["label"] == label).any()]
    if missing and recipe(model).everyday:
        raise FinSentError(
            f"The chosen datasets have no {' or '.join(missing)} training row. "
            "Label some, or choose another dataset too."
        )


def source(name: str, count: int) -> Source:
    if entry := CORPORA.get(name):
        return Source(
            name=name,
            rows=count,
            licence=entry.licence,
            credit=entry.credit,
            non_commercial=entry.non_commercial,
        )
    if name == SAMPLE:
        return Source(
            name=name, rows=count, licence="MIT", credit="Model-written and model-labelled"
        )
    credit = "Labelled by a language model; no person checked" if name in MODEL_LABELLED else ""
    return Source(name=name, rows=count, licence="Not recorded", credit=credit)


def sources(frames: Sequence[pd.DataFrame], inherited: Sequence[Source]) -> list[Source]:
    """The datasets of the rows used, and those behind the versions continued or learnt from."""
    used = pd.concat([frame[["dataset", "text"]] for frame in frames if len(frame)] or frames)
    counts = used.groupby("dataset", sort=False)["text"].nunique()
    own = [source(str(name), count) for name, count in counts.items()]
    return list({each.name: each for each in [*inherited, *own]}.values())

"""Gathers the rows of a run from the workspace, and refuses a run that cannot work."""

from collections.abc import Sequence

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


def parent_of(model: str, options: Options) -> Card | None:
    """The version that the run continues from, or None if it builds anew."""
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


def last_seen(dataset: Dataset, parent: Card | None) -> int:
    """The dataset's items past this id are new to the version being updated."""
    if parent is None:
        return 0
    known = dataset.name in {source.name for source in parent.sources}
    if dataset.name == SAMPLE or (known and dataset.corpus):
        return dataset.last_item
    return parent.last_item if known else 0


def gather(model: str, options: Options) -> Rows:
    parent, wanted = parent_of(model, options), chosen(model, options)
    everything = datasets.stored().values()
    if not wanted:
        raise FinSentError("No dataset is chosen. Choose at least one.")
    most = _MOST_UNLABELLED_IN_UPDATE if parent else _MOST_UNLABELLED
    rows = pd.concat([items.for_training(d, everything, most) for d in wanted], ignore_index=True)
    # The sample is model-labelled, so it is a last resort unless someone asked for it.
    fillers = (rows["dataset"] == SAMPLE) & ~rows["corrected"]
    enough = rows["label"][~fillers].count() >= _ENOUGH_WITHOUT_SAMPLE
    if enough and not parent and options.datasets is None:
        rows = rows[~fillers]
    rows["new"] = rows["id"] > rows["dataset"].map({d.name: last_seen(d, parent) for d in wanted})
    gathered = _divided(rows, LABELS)
    if not parent:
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

"""Gathers the rows of a run from the workspace, and refuses a run that cannot work."""

from collections.abc import Sequence

import pandas as pd

from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.models import versions
from finsent.models.card import Card, Source
from finsent.models.registry import recipe
from finsent.store import datasets, items
from finsent.store.datasets import SAMPLE, Dataset
from finsent.tasks.sentiment import LABELS
from finsent.text.split import TRAIN, VALIDATION
from finsent.training.options import Options
from finsent.training.run import Rows

LEAST_ROWS = 30
_MOST_UNLABELLED = {True: 20_000, False: 300_000}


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
    if options.base and model != "transformer":
        raise FinSentError("Only transformer has a base encoder. Leave out --base.")
    if options.vectors and model != "paper-cnn":
        raise FinSentError("Only paper-cnn takes word vectors. Leave out --vectors.")
    anew = options.full or options.base or not recipe(model).everyday
    version = None if anew else versions.active().get(model)
    return versions.card(version) if version else None


def usable() -> dict[str, Dataset]:
    """The datasets that the everyday models can learn from."""
    return {n: d for n, d in datasets.every().items() if not d.corpus or CORPORA[n].news}


def chosen(model: str, options: Options) -> list[Dataset]:
    if corpora := recipe(model).corpora:
        require(model, corpora)
        return [datasets.get(name) for name in corpora]
    names = usable() if options.datasets is None else dict.fromkeys(options.datasets)
    return [datasets.get(name) for name in names]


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
    most = _MOST_UNLABELLED[parent is not None]
    rows = pd.concat([items.for_training(d, everything, most) for d in wanted], ignore_index=True)
    rows["corrected"] = rows["last_event"].notna()
    # The sample is model-labelled, so it is a last resort unless someone asked for it.
    fillers = (rows["dataset"] == SAMPLE) & ~rows["corrected"]
    if not parent and options.datasets is None and rows["label"][~fillers].count() >= 1000:
        rows = rows[~fillers]
    rows["new"] = rows["id"] > rows["dataset"].map({d.name: last_seen(d, parent) for d in wanted})
    labelled = rows["label"].notna()
    found = Rows(
        rows[labelled & (rows["split"] == TRAIN)],
        rows[labelled & (rows["split"] == VALIDATION)],
        rows[~labelled],
    )
    if not parent:
        _check(model, found.train)
    return found


def _check(model: str, train: pd.DataFrame) -> None:
    if len(train) < LEAST_ROWS:
        raise FinSentError(
            f"A rebuild needs {LEAST_ROWS} labelled training rows, and the chosen datasets have "
            f"{len(train)}. Add a corpus, label more, or update the active version instead."
        )
    missing = [label for label in LABELS if not (train["label"] == label).any()]
    if missing and recipe(model).everyday:
        raise FinSentError(
            f"The chosen datasets have no {' or '.join(missing)} training row. "
            "Label some, or choose another dataset too."
        )


def source(name: str, count: int) -> Source:
    if name in CORPORA:
        found = CORPORA[name]
        return Source(
            name=name, rows=count, licence=found.licence, non_commercial=found.non_commercial
        )
    licence = "MIT; model-written and model-labelled" if name == SAMPLE else "Not recorded"
    return Source(name=name, rows=count, licence=licence)


def sources(rows: Rows, inherited: Sequence[Source], *, unlabelled: bool) -> list[Source]:
    """The run's datasets, and those behind the versions that it continued or learnt from."""
    used = pd.concat([rows.train, rows.unlabelled]) if unlabelled else rows.train
    own = [source(str(name), n) for name, n in used["dataset"].value_counts(sort=False).items()]
    return list({found.name: found for found in [*inherited, *own]}.values())

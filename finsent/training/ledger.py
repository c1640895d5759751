"""Which labels a version has learnt, and so where its next update must start.

An update starts again from the bundled or rebuilt version that the active one comes from, and
learns the labels as they stand. So whatever was taken back is unlearnt, and drift never adds up.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from finsent.arrays import Bools, Ints
from finsent.corpora.catalogue import CORPORA
from finsent.errors import FinSentError
from finsent.models import versions
from finsent.models.card import Card
from finsent.store.datasets import SAMPLE
from finsent.tasks.labels import to_indices
from finsent.tasks.sentiment import LABELS
from finsent.training.run import Run

_FILE = "ledger.npz"
# A mark packs an item's id, its label, and who gave that: its first file, a later one, or a person.
_FIRST_FILE, _LATER_FILE, _PERSON = 0, 1, 2
_A_LABEL, _AN_ITEM = 4, 16
# An update that learnt more imported rows than this is worth starting from, to save their time.
_MOST_RELEARNT = 1000


class _Ledger(NamedTuple):
    """An update's marks leave out what its origin had learnt."""

    marks: Ints
    origin: str


def marks(rows: pd.DataFrame) -> Ints:
    giver = np.select([rows["by_person"], rows["corrected"]], [_PERSON, _LATER_FILE], _FIRST_FILE)
    ids = rows["id"].to_numpy(dtype=np.int64)
    return np.asarray(ids * _AN_ITEM + to_indices(rows["label"], LABELS) * _A_LABEL + giver)


def _read(card: Card) -> _Ledger | None:
    """Bundled versions have none, and nor have those of 0.1.0 and 0.2.0."""
    if not (path := versions.folder(card.version) / _FILE).exists():
        return None
    with np.load(path) as stored:
        return _Ledger(stored["marks"], str(stored["origin"]))


def _marks_of(card: Card) -> Ints:
    ledger = _read(card)
    return ledger.marks if ledger else np.empty(0, dtype=np.int64)


def _stored(model: str, version: str | None) -> Card | None:
    if version and version.startswith(f"{model}-bundled"):
        version = versions.bundled_version(model)
    try:
        return versions.card(version) if version else None
    except FinSentError:
        return None


def lineage(card: Card) -> list[Card]:
    """The version and those that it comes from, as far as they are still stored."""
    ledger = _read(card)
    earlier = _stored(card.model, card.parent) or _stored(card.model, ledger and ledger.origin)
    return [card, *lineage(earlier)] if earlier else [card]


def _held(card: Card, rows: pd.DataFrame) -> Bools:
    is_source = rows["dataset"].isin([source.name for source in card.sources])
    is_corpus = rows["dataset"].isin(CORPORA)
    held = ~rows["corrected"] & ((is_source & is_corpus) | (rows["dataset"] == SAMPLE))
    if ledger := _read(card):
        return np.asarray(held | np.isin(rows["mark"], ledger.marks))
    if versions.is_bundled(card.version):
        return held.to_numpy()
    was_there = is_source & (is_corpus | (rows["id"] <= card.last_item))
    return np.asarray(held | (was_there & ~(rows["last_event"] > card.last_event)))


def revised(card: Card, rows: pd.DataFrame) -> Bools:
    """The rows that the version learnt with another label than they have now."""
    learnt = _marks_of(card)
    is_known = np.isin(rows["id"], learnt // _AN_ITEM)
    return is_known & ~np.isin(rows["mark"] // _A_LABEL, learnt // _A_LABEL)


def learnt(card: Card, rows: pd.DataFrame) -> Bools:
    """Which of the rows the version has learnt, with the label that they have now."""
    origin = lineage(card)[-1]
    by_origin = _held(origin, rows) & ~revised(origin, rows)
    if card is origin:
        return by_origin
    if ledger := _read(card):
        return np.isin(rows["mark"], ledger.marks) | (by_origin & ~revised(card, rows))
    return _held(card, rows)


def _saves_time(card: Card, rows: pd.DataFrame) -> bool:
    """It learnt a large import, and nothing that has been taken back, unless a person has since
    put an imported label right: that is learnt over it."""
    own = _marks_of(card)
    is_imported = own % _A_LABEL != _PERSON
    parent = _stored(card.model, card.parent)
    inherited = np.isin(own, _marks_of(parent)) if parent else np.zeros(len(own), dtype=bool)
    overruled = is_imported & np.isin(own // _AN_ITEM, rows.loc[rows["by_person"], "id"])
    stands = np.isin(own, rows["mark"]) | overruled
    return bool((is_imported & ~inherited).sum() > _MOST_RELEARNT and stands.all())


def starting_point(active: Card, rows: pd.DataFrame) -> Card:
    """The version that an update continues from, given every training label as it stands."""
    *updates, origin = lineage(active)
    return next((card for card in updates if _saves_time(card, rows)), origin)


def write(run: Run, *, companies: bool) -> None:
    rows = pd.concat([run.rows.train, run.rows.companies]) if companies else run.rows.train
    origin = lineage(run.parent.card)[-1] if run.parent else None
    if origin:
        rows = rows[~learnt(origin, rows)]
    own = rows["mark"].to_numpy(dtype=np.int64)
    np.savez_compressed(run.folder / _FILE, marks=own, origin=origin.version if origin else "")


class Backlog(NamedTuple):
    """How a version stands to the labels as they are now."""

    corrections: int
    imported: int
    taken_back: int
    # Labels that are gone, but in the weights that every update starts from.
    built_in: int
    # An earlier release updated it, and kept no record of what it learnt.
    is_unrecorded: bool

    @property
    def needs_update(self) -> bool:
        return bool(self.corrections or self.imported or self.taken_back or self.is_unrecorded)


def backlog(card: Card, rows: pd.DataFrame, wanted: Bools) -> Backlog:
    """`rows` are all training labels, and `wanted` those that an update learns unasked."""
    origin = lineage(card)[-1]
    unseen = wanted & ~learnt(card, rows)
    if not card.finds_companies:
        unseen &= rows["company"].isna().to_numpy()
    corrections = unseen & rows["corrected"].to_numpy()
    imported = unseen & ~corrections & ~revised(card, rows)
    own = _marks_of(card)
    is_gone = ~np.isin(own // _AN_ITEM, rows["id"])
    undone = revised(card, rows) & ~corrections
    return Backlog(
        corrections=int(corrections.sum()),
        imported=int(imported.sum()),
        taken_back=int(undone.sum()) + (0 if card is origin else int(is_gone.sum())),
        built_in=int((~np.isin(_marks_of(origin) // _AN_ITEM, rows["id"])).sum()),
        is_unrecorded=card is not origin and _read(card) is None,
    )

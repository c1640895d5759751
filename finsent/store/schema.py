"""The tables. A change here needs a migration in db/versions."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, ForeignKey, Index, MetaData, SmallInteger, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


def now() -> datetime:
    """UTC without a zone, which every database stores alike."""
    return datetime.now(UTC).replace(tzinfo=None)


# An id is never given twice, so a late action on an erased row cannot land on another.
_LASTING_IDS = {"sqlite_autoincrement": True}
_REVIEWED = text("votes > 0")


class Base(DeclarativeBase):
    metadata = MetaData()
    type_annotation_map = {str: Text}  # noqa: RUF012


class DatasetRow(Base):
    __tablename__ = "datasets"
    __table_args__ = _LASTING_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    corpus: Mapped[bool]
    train_only: Mapped[bool]
    guidelines: Mapped[str]
    overlap_percent: Mapped[int]
    # Items past this id belong to an import that has not finished, and nothing may see them.
    last_item: Mapped[int]
    archived: Mapped[bool] = mapped_column(server_default="0")
    label_set: Mapped[str]  # JSON
    # Counts the changes to its items or its label set, which put stored scores out of date.
    revision: Mapped[int] = mapped_column(server_default="0")


class Import(Base):
    """What one import added: the dataset's items after `after_item`, up to `last_item`."""

    __tablename__ = "imports"
    __table_args__ = _LASTING_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    source: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
    after_item: Mapped[int]
    last_item: Mapped[int | None]  # None until the import has finished.
    added: Mapped[int] = mapped_column(server_default="0")
    relabelled: Mapped[int] = mapped_column(server_default="0")


class Item(Base):
    __tablename__ = "items"
    __table_args__ = (
        Index("items_in_order", "dataset_id", "id", "votes", "bucket", "label"),
        Index("items_touched", "last_event"),
        Index("items_reviewed", "key", sqlite_where=_REVIEWED, postgresql_where=_REVIEWED),
        _LASTING_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    fingerprint: Mapped[int] = mapped_column(BigInteger)
    key: Mapped[int] = mapped_column(BigInteger)
    bucket: Mapped[int] = mapped_column(SmallInteger)
    original_label: Mapped[str | None]
    # The original label as it was given, once a merge of labels has changed it.
    unmerged_label: Mapped[str | None]
    # The next six follow from the item's events, by the rule in `finsent.store.history`.
    label: Mapped[str | None]
    votes: Mapped[int] = mapped_column(server_default="0")
    disputed: Mapped[bool] = mapped_column(server_default="0")
    settled: Mapped[bool] = mapped_column(server_default="0")
    flag: Mapped[str | None]
    last_event: Mapped[int | None]
    date: Mapped[str | None]
    ticker: Mapped[str | None]
    # As the text writes it. With one, the item's label is for that company.
    company: Mapped[str | None]
    text: Mapped[str]
    extras: Mapped[str | None]


class EventRow(Base):
    """Append-only: a change is taken back by adding an `undo` that names it."""

    __tablename__ = "events"
    __table_args__ = _LASTING_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    uuid: Mapped[str] = mapped_column(unique=True)
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    annotator: Mapped[str] = mapped_column(index=True)
    kind: Mapped[str]
    label: Mapped[str | None]
    note: Mapped[str | None]
    undoes: Mapped[str | None]
    batch: Mapped[str | None] = mapped_column(index=True)
    suggestion: Mapped[str | None]
    at: Mapped[datetime]
    # The import that brought it, if a file did.
    import_id: Mapped[int | None] = mapped_column(index=True)
    # Follows from the item's later events.
    undone: Mapped[bool] = mapped_column(server_default="0")


class Annotator(Base):
    __tablename__ = "annotators"

    folded: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]


class Claim(Base):
    """An item that one browser tab holds for a while, so that no other is offered it."""

    __tablename__ = "claims"

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), primary_key=True)
    tab: Mapped[str] = mapped_column(primary_key=True)
    expires: Mapped[datetime]


class Holder(Base):
    """A browser tab that is working on a dataset, whether or not it holds items yet."""

    __tablename__ = "holders"

    tab: Mapped[str] = mapped_column(primary_key=True)
    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    expires: Mapped[datetime]


class Score(Base):
    """What the models make of an item; orders the queues. It can always be computed again."""

    __tablename__ = "scores"
    __table_args__ = (
        Index("scores_by_confidence", "dataset_id", "confidence"),
        Index("scores_by_disagreement", "dataset_id", "disagreement"),
    )

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), primary_key=True)
    dataset_id: Mapped[int]
    suggestion: Mapped[str]
    confidence: Mapped[float]
    disagreement: Mapped[float]
    verdicts: Mapped[str]


class LabelIssue(Base):
    """An item whose label is probably wrong, with the label that is likelier."""

    __tablename__ = "label_issues"
    __table_args__ = (Index("label_issues_by_probability", "dataset_id", "error_probability"),)

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), primary_key=True)
    dataset_id: Mapped[int]
    error_probability: Mapped[float]
    suggestion: Mapped[str]
    confidence: Mapped[float]


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject: Mapped[str]
    options: Mapped[str]
    activate: Mapped[bool] = mapped_column(default=False)
    state: Mapped[str]
    stage: Mapped[str] = mapped_column(default="")
    fraction: Mapped[float] = mapped_column(default=0.0)
    curves: Mapped[str] = mapped_column(default="[]")
    device: Mapped[str] = mapped_column(default="")
    version: Mapped[str | None]
    message: Mapped[str | None]
    process: Mapped[int | None]
    created: Mapped[datetime] = mapped_column(default=now)

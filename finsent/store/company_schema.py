"""The tables behind the Companies page. A change here needs a migration in db/versions."""

from sqlalchemy import BigInteger, ForeignKey, Index, SmallInteger, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from finsent.store.schema import Base


class CompanyRun(Base):
    """One model version's pass over a dataset, which goes on as the dataset grows."""

    __tablename__ = "company_runs"
    __table_args__ = (
        UniqueConstraint("dataset_id", "version", name="one_run_a_version"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"))
    version: Mapped[str]
    # It has scored the dataset's items up to this id.
    last_item: Mapped[int]
    # The digest of the names by which its mentions are linked.
    links: Mapped[str]


class Mention(Base):
    """A company that an item names or is tagged with. It can always be computed again."""

    __tablename__ = "mentions"
    __table_args__ = (Index("mentions_by_company", "run_id", "company", "name", "day"),)

    item_id: Mapped[int] = mapped_column(
        ForeignKey("items.id", ondelete="CASCADE"), primary_key=True
    )
    run_id: Mapped[int] = mapped_column(
        ForeignKey("company_runs.id", ondelete="CASCADE"), primary_key=True
    )
    place: Mapped[int] = mapped_column(SmallInteger, primary_key=True)
    # The other columns are those of `finsent.analysis.mentions`.
    company: Mapped[str]
    name: Mapped[str | None]
    tags: Mapped[str]
    day: Mapped[int | None]
    story: Mapped[int] = mapped_column(BigInteger)
    label: Mapped[str | None]
    tone: Mapped[float | None]
    aspect: Mapped[str | None]


class Watched(Base):
    __tablename__ = "watchlist"

    ticker: Mapped[str] = mapped_column(primary_key=True)


class OwnName(Base):
    """A name that users have given a ticker."""

    __tablename__ = "own_names"

    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    ticker: Mapped[str]


class Price(Base):
    __tablename__ = "prices"

    ticker: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[str] = mapped_column(primary_key=True)
    close: Mapped[float]

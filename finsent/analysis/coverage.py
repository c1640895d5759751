"""A dataset's stored results, with people's labels in them, as pages and commands read them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from finsent.analysis import mentions, tone
from finsent.store import company_runs, corrections, database, watchlist
from finsent.store.company_runs import Run
from finsent.store.datasets import Dataset
from finsent.text.stories import REPEAT_DAYS

_COMPANIES_AT_ONCE = 500


@dataclass(frozen=True)
class Catalogue:
    """Who is in a run. It takes a pass over all mentions, and changes only with the run."""

    # By company, the most mentioned first: `name`, `mentions`, `named`, `dated` and `last_day`.
    companies: pd.DataFrame
    unreadable: int

    @classmethod
    def of(cls, run: Run) -> "Catalogue":
        spelt = mentions.typed(company_runs.spellings(run)).astype({"last_day": float})
        is_unreadable = spelt["company"] == mentions.UNREADABLE
        unreadable = int(spelt["mentions"][is_unreadable].sum())
        spelt = spelt[~is_unreadable].sort_values("mentions", ascending=False, kind="stable")
        is_named = spelt["name"].notna()
        spelt["named"] = spelt["mentions"].where(is_named, 0)
        is_ticker = spelt["name"].str.startswith("$") | (spelt["name"] == spelt["company"])
        spelt["name"] = spelt["name"].mask(is_ticker)
        sums = dict.fromkeys(("mentions", "named", "dated"), "sum")
        companies = spelt.groupby("company").agg({"name": "first", **sums, "last_day": "max"})
        order = ["named", "mentions"]
        return cls(companies.sort_values(order, ascending=False, kind="stable"), unreadable)

    @property
    def has_undated(self) -> bool:
        return bool((self.companies["dated"] < self.companies["mentions"]).any())

    @property
    def last_day(self) -> int | None:
        last = self.companies["last_day"].max()
        return None if pd.isna(last) else int(last)


def peoples_mentions(dataset: Dataset, run: Run) -> pd.DataFrame:
    texts = company_runs.reviewed_texts(dataset, run)
    return mentions.by_people(texts, corrections.of_texts(texts["text"]), watchlist.linker())


@dataclass(frozen=True)
class Coverage:
    dataset: Dataset
    run: Run
    catalogue: Catalogue
    peoples: pd.DataFrame
    # Whether a row counts for a company that it is tagged with, but does not name.
    tagged: bool

    @classmethod
    def of(cls, dataset: Dataset, run: Run, *, tagged: bool) -> "Coverage":
        return cls(dataset, run, Catalogue.of(run), peoples_mentions(dataset, run), tagged)

    def _peoples(self, days: tuple[int, int] | None) -> pd.DataFrame:
        rows = self.peoples if self.tagged else self.peoples.dropna(subset="name")
        return rows[rows["day"].between(*days)] if days else rows

    def companies(self) -> list[str]:
        """The most mentioned first."""
        counts = self.catalogue.companies["mentions" if self.tagged else "named"]
        stored = counts[counts > 0].sort_values(ascending=False, kind="stable").index.tolist()
        return list(dict.fromkeys([*stored, *self._peoples(None)["company"]]))

    def most_mentioned(self, days: tuple[int, int]) -> list[str]:
        """On those days; among equals, overall."""
        counts = company_runs.counts(self.run, days, tagged=self.tagged)
        counts = self._peoples(days)["company"].value_counts().to_dict() | counts
        return sorted(self.companies(), key=lambda company: -counts.get(company, 0))

    def names(self, companies: Sequence[str]) -> pd.Series:
        """What the texts most often call each; failing that, the SEC or a user."""
        linker = watchlist.linker()
        own = {ticker: name for name, ticker in watchlist.own_names().items()}
        listed = {each: own.get(each) or linker.legal_name(each) for each in companies}
        written = self.catalogue.companies["name"].reindex(pd.Index(companies, dtype=str))
        return written.fillna(pd.Series(listed, dtype=str))

    def stories(
        self, companies: Sequence[str], days: tuple[int, int] | None = None
    ) -> pd.DataFrame:
        # What was told just before the first day decides what is news on it.
        read = days and (days[0] - REPEAT_DAYS, days[1])
        stored = company_runs.mentions(self.run, companies, read, tagged=self.tagged)
        peoples = self._peoples(read)
        peoples = peoples[peoples["company"].isin(companies)]
        told = tone.stories(mentions.corrected(mentions.typed(stored), peoples))
        return told[told["day"] >= days[0]] if days else told

    def daily(self) -> Iterator[pd.DataFrame]:
        """One row for each company and day, for the watchlist or else for every linked company."""
        chosen = watchlist.tickers() or sorted(filter(mentions.is_linked, self.companies()))
        for some in list(database.chunks(chosen, _COMPANIES_AT_ONCE)) or [[]]:
            yield self.by_day(self.stories(some))

    def by_day(self, told: pd.DataFrame) -> pd.DataFrame:
        days = tone.summed(told, ["company", "date"]).reset_index()
        names = self.names(days["company"].unique().tolist())
        return days.assign(
            date=days["date"].dt.strftime("%Y-%m-%d").astype(str),
            tone=days["tone"].round(4),
            name=days["company"].map(names).astype(str),
            version=self.run.version,
        ).rename(columns={"company": "ticker"})


def with_texts(told: pd.DataFrame) -> pd.DataFrame:
    """A story whose item has been erased meanwhile is left out."""
    texts = company_runs.texts_of(told["item_id"])
    return told.assign(text=told["item_id"].map(texts).astype(str)).dropna(subset="text")

"""Scored texts as mentions: one row for each company that a text names or is tagged with.

A mention has its `item_id`, its `company` (a ticker, or else a name in quotation marks), the
`name` as written (none if the row is only tagged), the row's `tags`, its `day` (counted from
1970), its `story`, and a `label`, `tone` and `aspect`. A named company has a verdict of its own,
and a tagged one has the text's.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import pandas as pd

from finsent.models.score_aspect import UNSURE
from finsent.tasks.sentiment import NEGATIVE, POLARITY, POSITIVE
from finsent.text import stories, tickers
from finsent.text.linking import Linker, is_only_a_word

# The company of the one row that marks a text without a verdict.
UNREADABLE = ""
COLUMNS: dict[str, Any] = {
    "item_id": int,
    "company": str,
    "name": str,
    "tags": str,
    "day": float,
    "story": int,
    "label": str,
    "tone": float,
    "aspect": str,
}
FIRST_DAY = -(10**5)  # Before any date that is read.
_EPOCH = pd.Timestamp(0).as_unit("s")
_OPEN, _CLOSE = "“”"
# A longer name or tag is a mistake, and would not fit a database's index.
_LONGEST_NAME = 200


def day_of(date: datetime) -> int:
    return (pd.Timestamp(date) - _EPOCH).days


def date_of(day: int) -> pd.Timestamp:
    return pd.Timestamp(day, unit="D")


def dates_of(days: pd.Series) -> pd.Series:
    return pd.to_datetime(days, unit="D")


def is_linked(company: str) -> bool:
    return company != UNREADABLE and not company.startswith(_OPEN)


def as_written(company: str) -> str:
    return company.removeprefix(_OPEN).removesuffix(_CLOSE)


def company_of(name: str | None, tags: str, linker: Linker) -> str:
    """Without a `name`, `tags` is the one tag that the mention is for."""
    if not name and not tags:
        return UNREADABLE
    ticker = linker.link(name, tags.splitlines()) if name else linker.entry(tags)
    return ticker or f"{_OPEN}{name or tags}{_CLOSE}"


def typed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype({name: kind for name, kind in COLUMNS.items() if name in rows})


def _listed(rows: pd.DataFrame, columns: Iterable[str]) -> list[list[Any]]:
    """With None for what is missing, be it a cell or a column."""
    chosen = rows.reindex(columns=list(columns)).astype(object)
    listed: list[list[Any]] = chosen.where(chosen.notna(), None).to_numpy().tolist()
    return listed


def _tags(text: str, cell: str | None) -> list[str]:
    return [tag for tag in tickers.tags(text, cell) if len(tag) <= _LONGEST_NAME]


def of(
    texts: pd.DataFrame, companies: pd.DataFrame, linker: Linker, told: stories.Stories
) -> pd.DataFrame:
    """`texts` has `text`, `verdict` and `tone`, and may have `date`, `ticker` and `aspect`.

    `companies` has a predictor's company columns, and is indexed by the texts' index.
    """
    named = companies.dropna(subset="company_label")
    named = named.assign(tone=named[f"company_{POSITIVE}"] - named[f"company_{NEGATIVE}"])
    verdicts = defaultdict(list)
    for item, verdict in zip(
        named.index, _listed(named, ["company", "company_label", "tone"]), strict=True
    ):
        verdicts[item].append(verdict)
    rows = []
    cells = _listed(texts, ["text", "date", "ticker", "verdict", "tone", "aspect"])
    for item, (text, date, cell, label, tone, aspect) in zip(texts.index, cells, strict=True):
        tags = _tags(text, cell)
        subjects = [
            (name, "\n".join(tags), *verdict)
            for name, *verdict in verdicts.get(item, ())
            if len(name) <= _LONGEST_NAME and not is_only_a_word(name, text)
        ]
        subjects += [(None, tag, label, tone) for tag in tags]
        if label is None:
            subjects.append((None, "", None, None))
        if not subjects:
            continue
        linked = [company_of(name, own_tags, linker) for name, own_tags, *_ in subjects]
        day = date and day_of(date)
        # Two texts are rewrites only if the model agrees on what they mean for their subject.
        story = told.number(text, day, (linked[0], subjects[0][2]))
        rows += [
            (item, company, name, own_tags, day, story, own_label, own_tone, aspect)
            for company, (name, own_tags, own_label, own_tone) in zip(linked, subjects, strict=True)
        ]
    return typed(pd.DataFrame(rows, columns=list(COLUMNS)))


def by_people(texts: pd.DataFrame, labelled: pd.DataFrame, linker: Linker) -> pd.DataFrame:
    """The mentions that people's labels make, with `corrected_by`. The model may have missed some.

    `labelled` is what `store.corrections.of_texts` gives.
    """
    given = texts.filter(["text", "date", "ticker"]).rename_axis("item_id").reset_index()
    given = labelled.merge(given, on="text")
    wanted = "item_id", "text", "date", "ticker", "company", "label", "annotator"
    rows = []
    for item, text, date, cell, name, label, annotator in _listed(given, wanted):
        tags, story = _tags(text, cell), stories.number(stories.wording(text))
        for own_tags in ["\n".join(tags)] if name else tags:
            company = company_of(name, own_tags, linker)
            verdict = label, POLARITY[label], UNSURE, annotator
            rows.append((item, company, name, own_tags, date and day_of(date), story, *verdict))
    frame = pd.DataFrame(rows, columns=[*COLUMNS, "corrected_by"])
    return typed(frame).astype({"corrected_by": str})


def corrected(by_model: pd.DataFrame, peoples: pd.DataFrame) -> pd.DataFrame:
    """People's mentions in place of the model's, and none that lacks a verdict."""
    shared = by_model[by_model["item_id"].isin(peoples["item_id"])]
    known = shared.drop_duplicates("item_id").set_index("item_id")
    own = peoples.set_index("item_id")
    for column in ("story", "aspect"):
        own[column] = known[column].reindex(own.index).fillna(own[column])
    own = typed(own.reset_index())

    def subjects(rows: pd.DataFrame) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([rows["item_id"], rows["company"], rows["name"].isna()])

    own = own[~subjects(own).duplicated(keep="last")]
    standing = by_model.drop(shared.index[subjects(shared).isin(subjects(own))])
    every = pd.concat([standing, own], ignore_index=True).drop(columns="tags")
    return every.dropna(subset="label")

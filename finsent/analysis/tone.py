"""From mentions to stories, and from stories to a company's tone and how it has changed."""

import numpy as np
import pandas as pd

from finsent.analysis import mentions
from finsent.tasks.sentiment import LABELS
from finsent.text.stories import REPEAT_DAYS

WEEK_DAYS, MONTH_DAYS = 7, 30
PERIODS = "day", "week", "month"
# With fewer stories on either side, one headline decides a change.
ENOUGH_STORIES = 3
_MOVERS = 2


def stories(rows: pd.DataFrame) -> pd.DataFrame:
    """One mention for each story of each company, dated by its first telling, with its `tellings`.

    The first telling that names the company speaks for the story, unless a person labelled one.
    """
    order = pd.DataFrame(
        {
            "company": pd.factorize(rows["company"])[0],
            "story": rows["story"],
            # Undated texts repeat each other, and no others.
            "day": rows["day"].fillna(mentions.FIRST_DAY),
            "item_id": rows["item_id"],
            "is_tag": rows["name"].isna(),
            "is_models": rows["corrected_by"].isna(),
        }
    ).sort_values(["company", "story", "day", "item_id"])
    step = order[["company", "story", "day", "item_id"]].diff()
    begins = step["company"].ne(0) | step["story"].ne(0) | step["day"].gt(REPEAT_DAYS)
    order["number"] = begins.cumsum()
    tellings = (begins | step["item_id"].ne(0)).groupby(order["number"]).sum()
    speakers = order.sort_values(["number", "is_tag", "is_models"], kind="stable")
    told = rows.loc[speakers.drop_duplicates("number").index]
    told = told.assign(
        day=rows["day"][order.index[begins]].to_numpy(), tellings=tellings.to_numpy()
    )
    return told.assign(date=mentions.dates_of(told["day"])).reset_index(drop=True)


def summed(told: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group: its `stories`, their mean `tone`, and how many have each label."""
    marked = told.assign(**{label: told["label"] == label for label in LABELS})
    counts = {label: (label, "sum") for label in LABELS}
    groups = marked.groupby(by, dropna=False)
    return groups.agg(stories=("tone", "size"), tone=("tone", "mean"), **counts)


def _between(told: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    return told[told["day"].between(first, last)]


def _change(
    now: pd.DataFrame, before: pd.DataFrame, companies: pd.Index, period: str
) -> pd.DataFrame:
    ours, theirs = (summed(told, ["company"]).reindex(companies) for told in (now, before))
    change = ours["tone"] - theirs["tone"]
    fewest = np.minimum(ours["stories"], theirs["stories"])
    figures = {
        "tone": ours["tone"],
        "stories": ours["stories"].fillna(0).astype(int),
        "stories_before": theirs["stories"].fillna(0).astype(int),
        "change": change,
        "is_thin": fewest < ENOUGH_STORIES,
    }
    return pd.DataFrame(figures).add_prefix(f"{period}_")


def changes(told: pd.DataFrame, companies: pd.Index, day: int) -> pd.DataFrame:
    """For each of `PERIODS`: its `_tone`, `_stories`, `_stories_before`, `_change` and `_is_thin`.

    A day is set against the company's last earlier day with a story, as Monday against Friday.
    """
    earlier = _between(told, day - MONTH_DAYS + 1, day - 1)
    last_day = earlier[earlier["day"] == earlier.groupby("company")["day"].transform("max")]
    figures = [_change(_between(told, day, day), last_day, companies, "day")]
    for period, days in (("week", WEEK_DAYS), ("month", MONTH_DAYS)):
        now = _between(told, day - days + 1, day)
        before = _between(told, day - 2 * days + 1, day - days)
        figures.append(_change(now, before, companies, period))
    return pd.concat(figures, axis=1)


def _by_pull(told: pd.DataFrame, now: pd.Series, change: pd.Series) -> pd.DataFrame:
    """Those first that pull hardest the way that the tone went, or else the way that it leans."""
    way = np.where(told["company"].map(change.fillna(now)) < 0, -1, 1)
    ranked = told.assign(pull=told["tone"] * way)
    return ranked.sort_values(["pull", "day", "item_id"], ascending=False).drop(columns="pull")


def movers(told: pd.DataFrame, figures: pd.DataFrame, day: int) -> pd.DataFrame:
    """For each company: the day's strongest story, then the week's; or else its latest."""
    today = _by_pull(_between(told, day, day), figures["day_tone"], figures["day_change"])
    week = _between(told, day - WEEK_DAYS + 1, day)
    week = _by_pull(week, figures["week_tone"], figures["week_change"])
    quiet = told[~told["company"].isin(week["company"])].sort_values("day", ascending=False)
    ranked = pd.concat([today.groupby("company").head(1), week, quiet.groupby("company").head(1)])
    return ranked[~ranked.index.duplicated()].groupby("company").head(_MOVERS)


def strongest(told: pd.DataFrame, tones: pd.Series) -> pd.DataFrame:
    """The `movers` of stories that have no dates."""
    return _by_pull(told, tones, tones).groupby("company").head(_MOVERS)

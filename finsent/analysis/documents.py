"""A document's tone by part, and what changed between two documents.

Both take scored sentences: `text`, `verdict`, `tone`, `paragraph`, and whichever of `score`,
`aspect`, `section` and `speaker` are known.
"""

import re

import numpy as np
import pandas as pd

from finsent.files.documents.calls import OPERATOR
from finsent.tasks.sentiment import POLARITY

# A sentence is strong if its label is this much likelier than the opposite one.
STRONG_TONE = 0.8
# Cosine of word weights. At 0.3, one product's falling revenue passed for another's.
_COUNTERPART_SIMILARITY = 0.4
_LEAST_WORDS = 4  # "But yes." has no subject, and so is no one's counterpart.
_MOST_CANDIDATES = 300
_WORD = r"[^\W\d_]{2,}"  # No figures: those are what differs between two quarters' same sentence.
_WORD_BEGINNING = 6  # Letters that stand in for a stem.


def spoken(sentences: pd.DataFrame) -> pd.DataFrame:
    """Without what a call's operator says."""
    return sentences[sentences["speaker"] != OPERATOR] if "speaker" in sentences else sentences


def judged(sentences: pd.DataFrame) -> pd.DataFrame:
    return spoken(sentences).dropna(subset="verdict")


def strongest_first(sentences: pd.DataFrame) -> pd.DataFrame:
    """Good and bad news alternate, so that a document's few bad lines are not buried."""
    polarity = sentences["verdict"].map(POLARITY).astype(float).fillna(0)
    # Tone says how sure the verdict is, and the score how much the news weighs.
    strength = (sentences["tone"] + sentences.get("score", 0)).fillna(0) * polarity
    is_weak = sentences["tone"].fillna(0).abs() < STRONG_TONE
    place = strength.groupby(polarity).rank(method="first", ascending=False).mask(is_weak)
    order = pd.DataFrame({"place": place, "weakness": -strength})
    return sentences.loc[order.sort_values(["place", "weakness"]).index]


def surest_first(sentences: pd.DataFrame) -> pd.DataFrame:
    """For labels that have no tone: each in turn, so that the commonest does not bury the rest."""
    place = sentences.groupby("verdict")["confidence"].rank(method="first", ascending=False)
    return sentences.loc[place.sort_values(kind="stable").index]


def along(sentences: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most so many stretches, each with its mean `tone`, and its strongest sentence's `id`."""
    stretch = np.arange(len(sentences)) * min(most, len(sentences)) // len(sentences)
    strongest = sentences["tone"].abs().groupby(stretch).idxmax()
    tone = sentences["tone"].groupby(stretch).mean().to_numpy()
    return sentences.loc[strongest, ["id", "text"]].assign(tone=tone).reset_index(drop=True)


def _mean_tone(sentences: pd.DataFrame) -> pd.Series:
    """With its variance, for which a paragraph counts as one observation: its sentences agree."""
    tone = sentences["tone"]
    several = sentences["paragraph"].nunique() > 1
    sums = (tone - tone.mean()).groupby(sentences["paragraph"] if several else tone.index).sum()
    freedom = len(sums) - 1
    variance = (sums**2).sum() / len(tone) ** 2 * len(sums) / freedom if freedom else np.nan
    figures = {"tone": tone.mean(), "variance": variance, "freedom": freedom}
    return pd.Series({"sentences": len(tone), **figures})


def _margin(variance: pd.Series, freedom: pd.Series) -> pd.Series:
    """Half of a 95% interval."""
    from scipy.special import stdtrit

    return variance**0.5 * stdtrit(freedom.to_numpy(float), 0.975)


def _by(sentences: pd.DataFrame, column: str | None) -> pd.DataFrame:
    sentences = judged(sentences)
    groups = sentences[column].replace("", np.nan) if column else np.repeat("all", len(sentences))
    rows = {name: _mean_tone(part) for name, part in sentences.groupby(groups, sort=False)}
    columns = ["sentences", "tone", "variance", "freedom"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns, dtype=float)


def tone_by(sentences: pd.DataFrame, column: str) -> pd.DataFrame:
    """For each value, in the document's order: `sentences`, their `tone`, and its `margin`."""
    parts = _by(sentences, column)
    margin = _margin(parts["variance"], parts["freedom"])
    return parts[["sentences", "tone"]].assign(margin=margin).astype({"sentences": int})


def change(before: pd.DataFrame, after: pd.DataFrame, column: str | None = None) -> pd.DataFrame:
    """For each value that both have, or overall: each one's tone and sentences, and the `change`
    with its `margin`. Degrees of freedom are the smaller side's, which errs on the wide side."""
    old, new = _by(before, column).align(_by(after, column), join="inner", axis=0)
    freedom = np.minimum(old["freedom"], new["freedom"])
    return pd.DataFrame(
        {
            "before": old["tone"],
            "after": new["tone"],
            "change": new["tone"] - old["tone"],
            "margin": _margin(old["variance"] + new["variance"], pd.Series(freedom)),
            "sentences before": old["sentences"].astype(int),
            "sentences after": new["sentences"].astype(int),
        }
    )


def without_counterpart(sentences: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """Strong sentences that nothing in `other` matches in both subject and verdict, strongest
    first. `instead` is what the other says on the same subject, if anything."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

    sentences, other = judged(sentences), judged(other)
    other = other[other["text"].str.count(_WORD) >= _LEAST_WORDS]
    strong = strongest_first(sentences[sentences["tone"].abs() >= STRONG_TONE])
    strong = strong.drop_duplicates("text").head(_MOST_CANDIDATES)
    if strong.empty or other.empty:
        return strong.assign(instead=None)

    def beginnings(text: str) -> list[str]:
        words = re.findall(_WORD, text.lower())
        return [word[:_WORD_BEGINNING] for word in words if word not in ENGLISH_STOP_WORDS] or [""]

    weigh = TfidfVectorizer(analyzer=beginnings, binary=True)
    weigh.fit(pd.concat([sentences["text"], other["text"]]))
    similarity = (weigh.transform(strong["text"]) @ weigh.transform(other["text"]).T).toarray()
    is_alike = similarity >= _COUNTERPART_SIMILARITY
    agrees = strong["verdict"].to_numpy()[:, None] == other["verdict"].to_numpy()
    nearest = other["text"].to_numpy()[similarity.argmax(axis=1)]
    strong = strong.assign(instead=np.where(is_alike.any(axis=1), nearest, None))
    return strong[~(is_alike & agrees).any(axis=1)]

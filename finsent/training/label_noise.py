"""Tells labels that have nothing to do with their texts from labels that are merely hard.

Random validation labels cannot show a drop in accuracy, so the labels themselves are examined.
Disagreeing with a model proves nothing: its mistakes do, and so does a desk's own convention.
But those can be predicted from the texts, by some model or by a regression on the other rows.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from finsent.arrays import Floats, softmax
from finsent.models import companies, versions
from finsent.models.registry import BEST, EVERYDAY
from finsent.store import datasets, removal
from finsent.tasks.labels import one_hot
from finsent.tasks.sentiment import LABELS
from finsent.training.run import Rows

# Fewer rows, or fewer outside the commonest label, can look like anything.
_LEAST_ROWS, _LEAST_IN_MINORITY = 50, 15
_LEAST_BY_PEOPLE = 200  # People correct the odd cases, and a few of those show no pattern.
_LEAST_UNSEEN_SHARE = 0.2  # What the active version has learnt was accepted before.
_STRETCHES, _LEAST_A_STRETCH = 4, 200
_MOST_ROWS, _MOST_EXAMINED = 1000, 4  # The second look takes 5 ms a row.
_LEAST_EVIDENCE, _PLAIN_EVIDENCE = 2.6, 4  # In standard deviations of chance.
_UNLIKELIEST = 0.2  # The share of rows in which a label is next to impossible.
_COMMON_LABEL = 0.6  # A label with a larger share has too few such rows.
# True labels, even a model's mistakes alone, were measured at up to 0.15.
_MOST_NOISE = 0.22
_FOLDS, _COMPONENTS = 5, 48


class Suspect(NamedTuple):
    dataset: str
    objection: str


class _Part(NamedTuple):
    dataset: str
    description: str
    # With `stratum`: labels are compared with chance among the rows that share one.
    rows: pd.DataFrame


class _Finding(NamedTuple):
    """How far the labels follow the scores, and the share of them that seems to be random."""

    evidence: float
    noise: float
    least_noise: float


def _finding(rows: pd.DataFrame, scores: Floats) -> _Finding:
    """`scores` order the rows for each label, and are NaN for one of which they say nothing.

    True labels hardly occur where they are least likely, and random ones as often as anywhere.
    """
    strata, given = rows["stratum"].to_numpy(), one_hot(rows["label"], LABELS)
    shares = pd.DataFrame(given).groupby(strata).transform("mean").to_numpy()
    ranks = pd.DataFrame(scores).groupby(strata).rank(pct=True)
    centred = (ranks - ranks.groupby(strata).transform("mean")).fillna(0).to_numpy()
    expected = (shares * centred).sum(axis=1)
    variance = (shares * centred**2).sum() - (expected**2).sum()
    evidence = ((given * centred).sum() - expected.sum()) / max(variance, 1e-9) ** 0.5
    unlikely = (ranks.to_numpy() <= _UNLIKELIEST) & (shares <= _COMMON_LABEL)
    seen, by_chance = given[unlikely].sum(), max(shares[unlikely].sum(), 1e-9)
    least_seen = gammaincinv(seen, 0.05) if seen else 0  # Poisson's lower limit.
    return _Finding(evidence, seen / by_chance, least_seen / by_chance)


def _by_direction(logits: Floats) -> Floats:
    """Even a model that is wrong about a text seldom takes good news for bad."""
    lean = logits[:, -1] - logits[:, 0]
    return np.column_stack([-lean, np.full(len(lean), np.nan), lean])


def _out_of_fold(features: Floats, rows: pd.DataFrame) -> Floats:
    from sklearn.linear_model import RidgeCV

    given, strata = pd.DataFrame(one_hot(rows["label"], LABELS)), rows["stratum"].to_numpy()
    targets = (given - given.groupby(strata).transform("mean")).to_numpy()
    # Repeats of a text share a fold.
    folds, scores = pd.factorize(rows["text"])[0] % _FOLDS, np.zeros(targets.shape)
    for fold in np.unique(folds):
        fitted = folds != fold
        ridge = RidgeCV([1, 10, 100]).fit(features[fitted], targets[fitted])
        scores[~fitted] = (features[~fitted] - features.mean(axis=0)) @ ridge.coef_.T
    return scores


def _logits(model: str, rows: pd.DataFrame) -> Floats:
    return versions.load(versions.bundled_version(model)).forward(rows["text"].tolist()).logits


def _first_look(rows: pd.DataFrame) -> _Finding:
    return _finding(rows, _by_direction(_logits("lr", rows)))


def _second_look(rows: pd.DataFrame) -> list[_Finding]:
    """By the bundled models, which no label of the workspace has touched."""
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    best, texts = versions.load(versions.bundled_version(BEST)), rows["text"].tolist()
    output = best.forward(texts)
    logits = [output.logits, *(_logits(model, rows) for model in EVERYDAY if model != BEST)]
    if rows["company"].notna().all():
        logits = [np.nan_to_num(companies.logits_for(best, texts, rows["company"].tolist()))]
    answers = np.hstack([softmax(each) for each in logits])
    embeddings = scale(np.asarray(output.embeddings, dtype=float))
    topics = PCA(min(_COMPONENTS, len(rows)), random_state=0).fit_transform(embeddings)
    topics /= max(topics[:, 0].std(), 1e-9)
    scores = (
        _by_direction(np.mean(logits, axis=0)),
        _out_of_fold(answers, rows),
        _out_of_fold(np.hstack([answers, topics]), rows),
    )
    return [_finding(rows, each) for each in scores]


def _fault(findings: list[_Finding]) -> str | None:
    if max(finding.evidence for finding in findings) < _LEAST_EVIDENCE:
        return "look random: nothing in their texts predicts them"
    if min(finding.least_noise for finding in findings) > _MOST_NOISE:
        noise = min(1, *(finding.noise for finding in findings))
        return f"look partly random: about {round(noise, 1):.0%} have nothing to do with their text"
    return None


def _parts(name: str, rows: pd.DataFrame) -> Iterator[_Part]:
    """Good labels can hide bad ones, so each lot that came together is also examined alone."""
    imported = rows[~rows["by_person"]].assign(stratum="")
    yield _Part(name, f"the labels of {name}", imported)
    dataset = datasets.stored().get(name)
    for past in removal.imports(dataset) if dataset else []:
        added = imported[imported["id"].between(past.after_item + 1, past.last_item)]
        if len(added) < len(imported):
            source = past.source or "an import"
            yield _Part(name, f"the labels that {source} added to {name}", added)
    # A label that was changed cannot be the one before, so chance is judged apart for each.
    changed = imported[imported["corrected"]]
    changed = changed.assign(stratum=changed["original_label"].fillna(""))
    yield _Part(name, f"the labels that a later file changed in {name}", changed)
    unseen = imported[imported["unseen"]].sort_values("id")
    if (count := min(len(unseen) // _LEAST_A_STRETCH, _STRETCHES)) > 1:
        for stretch in np.array_split(np.arange(len(unseen)), count):
            yield _Part(name, f"the labels of a stretch of {name}", unseen.iloc[stretch])
    if len(by_people := rows[rows["by_person"]]) >= _LEAST_BY_PEOPLE:
        yield _Part(name, f"the labels that people gave in {name}", by_people.assign(stratum=""))


def _can_tell(rows: pd.DataFrame) -> bool:
    commonest = rows.groupby("stratum")["label"].value_counts().groupby("stratum").max().sum()
    return (
        rows["text"].nunique() >= _LEAST_ROWS
        and len(rows) - commonest >= _LEAST_IN_MINORITY
        and rows["unseen"].mean() >= _LEAST_UNSEEN_SHARE
    )


def _candidates(rows: Rows, *, of_companies: bool) -> Iterator[_Part]:
    frames = [(rows.train, rows.validation)]
    if of_companies:
        frames.append((rows.companies, rows.validation_companies))
    for train, validation in frames:
        for name in train.loc[train["unseen"], "dataset"].unique():
            labelled = pd.concat([train, validation])
            for part in _parts(name, labelled[labelled["dataset"] == name]):
                drawn = part.rows.sample(min(len(part.rows), _MOST_ROWS), random_state=0)
                if _can_tell(drawn):
                    yield part._replace(rows=drawn)


def suspect(rows: Rows, *, of_companies: bool) -> Suspect | None:
    """A dataset whose new labels look random, wholly or in good part."""
    looks = [(_first_look(p.rows), p) for p in _candidates(rows, of_companies=of_companies)]
    doubtful = [
        part
        for finding, part in sorted(looks, key=lambda look: -look[0].least_noise)
        if finding.evidence < _PLAIN_EVIDENCE or finding.noise > _MOST_NOISE
    ]
    for part in doubtful[:_MOST_EXAMINED]:
        if reason := _fault(_second_look(part.rows)):
            return Suspect(part.dataset, f"{part.description} {reason}")
    return None

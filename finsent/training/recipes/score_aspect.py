"""Fits the score and aspect regressions on FiQA, and measures them five-fold."""

import tempfile
from collections import Counter
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from finsent.arrays import Floats
from finsent.corpora import fiqa
from finsent.evaluation import metrics
from finsent.models import score_aspect, versions, weights
from finsent.models.registry import BEST
from finsent.models.score_aspect import ScoreAspect, ScoreAspectCard, readings
from finsent.progress import Progress
from finsent.tasks.labels import to_indices
from finsent.tasks.sentiment import keywords
from finsent.tasks.sentiment.aspects import ASPECTS, NO_ASPECT
from finsent.text import split
from finsent.text.tokens import tokens
from finsent.training.bundle_data import NEWS
from finsent.training.rows import source


class _Regression(NamedTuple):
    """How much each group of features counts, and the ridge penalty."""

    depths: tuple[float, ...]  # Low layers keep the topic, and high ones the sentiment.
    head: float
    hints: float
    penalty: float

    def shares(self, read: Floats, hint_count: int, word_count: int) -> Floats:
        """One for each feature. A depth's are shared among its numbers, each standardised."""
        embeddings = read[:, : -len(ASPECTS)]
        width = embeddings.shape[1] // len(self.depths)
        by_depth = np.repeat(self.depths, width) / width / (embeddings.var(axis=0) + 1e-9)
        others = np.repeat([self.head, self.hints, 1], [len(ASPECTS), hint_count, word_count])
        return np.concatenate([by_depth, others])


_SCORE = _Regression((0.0, 0.15, 0.35, 0.5), 0.0, 0.02, 3.0)
_ASPECT = _Regression((0.2, 0.4, 0.3, 0.1), 0.15, 0.3, 1.0)
# More weight for the head, or for these rows, gains on everyday news what it loses on FiQA's
# headlines, whose aspects differ. Chosen on FiQA's folds 1 to 4 and the news's validation rows.
_REGRESSION_WEIGHT, _HEAD_WEIGHT = 7.5, 0.45
_NEWS_ROWS, _NEWS_WEIGHT = 2000, 0.03
_SCORE_BINS = 20


def _fit(rows: pd.DataFrame, read: Floats, aspects: list[str], folder: Path) -> ScoreAspect:
    """Rows without a score are model-labelled, and teach the aspect alone."""
    texts, posts = rows["text"].tolist(), rows[rows["kind"] == "posts"]
    is_fiqa = rows["score"].notna().to_numpy()
    tokenised = [tokens(text) for text in texts]
    counts = Counter(
        word for words in compress(tokenised, is_fiqa) for word in score_aspect.beginnings(words)
    )
    rules = keywords.derive(posts["text"].tolist(), posts["aspect"].tolist())
    card = ScoreAspectCard(aspects=aspects, keywords=rules, words=sorted(counts))
    card.regression_weight, card.head_weight = _REGRESSION_WEIGHT, _HEAD_WEIGHT
    idf = np.log((1 + is_fiqa.sum()) / (1 + np.array([counts[word] for word in card.words]))) + 1
    index, bag = {word: at for at, word in enumerate(card.words)}, np.zeros((len(texts), len(idf)))
    for row, words in zip(bag, tokenised, strict=True):
        columns, values = score_aspect.word_values(words, index, idf)
        row[columns] = values
    hints = score_aspect.hints(texts, tokenised, card)
    kernels, biases = [], []
    row_weights = np.where(is_fiqa, 1, _NEWS_WEIGHT)
    one_hot = (rows["aspect"].to_numpy()[:, None] == np.array(aspects)).astype(float)
    x = np.hstack([read, hints, bag])
    for regression, targets in ((_SCORE, rows[["score"]].to_numpy()), (_ASPECT, one_hot)):
        chosen = ~np.isnan(targets[:, 0])
        scale = np.sqrt(regression.shares(read, hints.shape[1], len(idf)))
        model = Ridge(regression.penalty).fit(
            x[chosen] * scale, targets[chosen], row_weights[chosen]
        )
        kernels.append(np.atleast_2d(model.coef_) * scale)
        biases.append(np.atleast_1d(model.intercept_))
    parts = np.split(np.vstack(kernels).T, np.cumsum([read.shape[1], hints.shape[1]]))
    arrays = dict(zip(("readings", "hints", "words"), parts, strict=True))
    arrays |= {"idf": idf, "bias": np.concatenate(biases)}
    folder.mkdir(exist_ok=True)
    weights.write(folder, {name: array.astype(np.float32) for name, array in arrays.items()})
    card.write(folder)
    return ScoreAspect(folder)


def _record(card: ScoreAspectCard, rows: pd.DataFrame, scores: Floats, logits: Floats) -> None:
    squared = (scores - rows["score"].to_numpy()) ** 2
    card.errors = {"all": metrics.mean(squared)}
    counts = np.histogram2d(rows["score"], scores, _SCORE_BINS, [(-1, 1), (-1, 1)])[0]
    card.score_counts = counts.astype(int).tolist()
    truth = to_indices(rows["aspect"], tuple(card.aspects))
    likeliest = logits[:, :-1].argmax(axis=1)
    for kind, name in fiqa.CORPORA.items():
        own = (rows["kind"] == kind).to_numpy()
        card.errors[kind] = metrics.mean(squared[own])
        matrix = metrics.confusion(truth[own], likeliest[own], len(card.aspects))
        card.aspect_matrices[kind] = matrix.tolist()
        card.sources.append(source(name, int((rows["fold"][own] > 0).sum())))


def train(folder: Path, news: pd.DataFrame, progress: Progress) -> None:
    """What ships is fitted without fold 0, the test rows. `news` has aspects, of every split."""
    rows, encoder = fiqa.rows(*fiqa.CORPORA), versions.load(versions.bundled_version(BEST))
    output, aspects = encoder.forward(rows["text"].tolist()), sorted(set(rows["aspect"]))
    extra = news.loc[news["split"] == split.TRAIN, ["text", "aspect"]]
    extra = extra.sample(min(len(extra), _NEWS_ROWS), random_state=0)
    read, extra_read = readings(output), readings(encoder.forward(extra["text"].tolist()))
    regressed = np.zeros((len(rows), 1 + len(aspects)))
    with tempfile.TemporaryDirectory() as scratch:
        for fold in range(split.FOLDS):
            progress.step("Score and aspect, five-fold", fold / split.FOLDS)
            out = (rows["fold"] == fold).to_numpy()
            place = folder if fold == 0 else Path(scratch)
            fitted_read = np.vstack([read[~out], extra_read])
            fitted = _fit(pd.concat([rows[~out], extra]), fitted_read, aspects, place)
            regressed[out] = fitted.regressed(rows["text"][out].tolist(), read[out])
    shipped = ScoreAspect(folder)
    card = shipped.card
    assert output.aspects is not None
    scores = score_aspect.agreeing(regressed[:, 0], encoder.calibrated(output))
    _record(card, rows, scores, card.aspect_logits(regressed, output.aspects))
    tested = news[(news["split"] == split.TEST) & (news["aspect"] != NO_ASPECT)]
    texts = tested["text"].tolist()
    on_news = encoder.forward(texts)
    named = shipped.estimate(texts, on_news, encoder.calibrated(on_news))["aspect"]
    card.sources.append(source(NEWS, len(extra)))
    card.news_accuracy = metrics.mean(named == tested["aspect"].to_numpy())
    card.write(folder)

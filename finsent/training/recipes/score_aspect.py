"""Fits the score and aspect regressions on FiQA, and measures them five-fold."""

import tempfile
from collections import Counter
from itertools import compress, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from finsent.arrays import Floats, Ints, softmax
from finsent.corpora import fiqa
from finsent.evaluation import metrics
from finsent.models import score_aspect, versions, weights
from finsent.models.base import ModelOutput
from finsent.models.registry import BEST
from finsent.models.score_aspect import ScoreAspect, ScoreAspectCard
from finsent.progress import Progress
from finsent.tasks.labels import to_indices
from finsent.tasks.sentiment import keywords
from finsent.tasks.sentiment.aspects import NO_ASPECT
from finsent.text import split
from finsent.text.tokens import tokens
from finsent.training.bundle_data import NEWS
from finsent.training.rows import source


class _Regression(NamedTuple):
    """How much each group of features counts, and the ridge penalty."""

    depths: tuple[float, ...]  # Low layers keep the topic, and high ones the sentiment.
    hints: float
    penalty: float


_SCORE = _Regression((0.0, 0.15, 0.35, 0.5), 0.02, 3.0)
_ASPECT = _Regression((0.1, 0.25, 0.35, 0.3), 0.15, 0.5)
_REGRESSION_WEIGHTS, _HEAD_WEIGHTS = np.arange(0, 12, 0.5), np.arange(0, 1.3, 0.05)
# More of them would gain on everyday news what it lost on FiQA's headlines, whose aspects differ.
_NEWS_ROWS, _NEWS_WEIGHT = 2000, 0.1
_SCORE_BINS = 20


def _fit(rows: pd.DataFrame, embeddings: Floats, aspects: list[str], folder: Path) -> ScoreAspect:
    """Rows without a score are model-labelled, and teach the aspect alone."""
    texts, posts = rows["text"].tolist(), rows[rows["kind"] == "posts"]
    is_fiqa = rows["score"].notna().to_numpy()
    tokenised = [tokens(text) for text in texts]
    counts = Counter(
        word for words in compress(tokenised, is_fiqa) for word in score_aspect.beginnings(words)
    )
    rules = keywords.derive(posts["text"].tolist(), posts["aspect"].tolist())
    card = ScoreAspectCard(aspects=aspects, keywords=rules, words=sorted(counts))
    idf = np.log((1 + is_fiqa.sum()) / (1 + np.array([counts[word] for word in card.words]))) + 1
    index, bag = {word: at for at, word in enumerate(card.words)}, np.zeros((len(texts), len(idf)))
    for row, words in zip(bag, tokenised, strict=True):
        columns, values = score_aspect.word_values(words, index, idf)
        row[columns] = values
    hints = score_aspect.hints(texts, tokenised, card)
    kernels, biases = [], []
    row_weights = np.where(is_fiqa, 1, _NEWS_WEIGHT)
    one_hot = (rows["aspect"].to_numpy()[:, None] == np.array(aspects)).astype(float)
    x = np.hstack([embeddings, hints, bag])
    for regression, targets in ((_SCORE, rows[["score"]].to_numpy()), (_ASPECT, one_hot)):
        chosen = ~np.isnan(targets[:, 0])
        width = embeddings.shape[1] // len(regression.depths)
        by_depth = np.repeat(regression.depths, width) / width / (embeddings.var(axis=0) + 1e-9)
        shares = [by_depth, np.full(hints.shape[1], regression.hints), np.ones(len(idf))]
        scale = np.sqrt(np.concatenate(shares))
        model = Ridge(regression.penalty).fit(
            x[chosen] * scale, targets[chosen], row_weights[chosen]
        )
        kernels.append(np.atleast_2d(model.coef_) * scale)
        biases.append(np.atleast_1d(model.intercept_))
    parts = np.split(np.vstack(kernels).T, np.cumsum([embeddings.shape[1], hints.shape[1]]))
    arrays = dict(zip(("embedding", "hints", "words"), parts, strict=True))
    arrays |= {"idf": idf, "bias": np.concatenate(biases)}
    folder.mkdir(exist_ok=True)
    weights.write(folder, {name: array.astype(np.float32) for name, array in arrays.items()})
    card.write(folder)
    return ScoreAspect(folder)


class _Answers(NamedTuple):
    """For texts that neither saw: the regressions' outputs, the network's, and the true aspect."""

    regressed: Floats
    head: Floats
    truth: Ints

    def shares(self, card: ScoreAspectCard) -> Floats:
        return softmax(card.aspect_logits(self.regressed, self.head))


def _answers(
    rows: pd.DataFrame, regressed: Floats, output: ModelOutput, names: list[str]
) -> _Answers:
    assert output.aspects is not None
    return _Answers(regressed, output.aspects, to_indices(rows["aspect"], (*names, NO_ASPECT)))


def _weighed(card: ScoreAspectCard, *groups: _Answers) -> ScoreAspectCard:
    """With the two weights under which the true aspects are likeliest. Each group counts alike."""

    def loss(candidate: ScoreAspectCard) -> float:
        true_shares = [np.take_along_axis(g.shares(candidate), g.truth[:, None], 1) for g in groups]
        return -sum(float(np.log(shares).mean()) for shares in true_shares)

    candidates = [
        card.model_copy(update={"regression_weight": float(regression), "head_weight": float(head)})
        for regression, head in product(_REGRESSION_WEIGHTS, _HEAD_WEIGHTS.round(2))
    ]
    return min(candidates, key=loss)


def _record(card: ScoreAspectCard, rows: pd.DataFrame, scores: Floats, answers: _Answers) -> None:
    squared = (scores - rows["score"].to_numpy()) ** 2
    card.errors = {"all": metrics.mean(squared)}
    counts = np.histogram2d(rows["score"], scores, _SCORE_BINS, [(-1, 1), (-1, 1)])[0]
    card.score_counts = counts.astype(int).tolist()
    likeliest = answers.shares(card)[:, :-1].argmax(axis=1)
    for kind, name in fiqa.CORPORA.items():
        own = (rows["kind"] == kind).to_numpy()
        card.errors[kind] = metrics.mean(squared[own])
        matrix = metrics.confusion(answers.truth[own], likeliest[own], len(card.aspects))
        card.aspect_matrices[kind] = matrix.tolist()
        card.sources.append(source(name, int((rows["fold"][own] > 0).sum())))


def train(folder: Path, news: pd.DataFrame, progress: Progress) -> None:
    """What ships is fitted without fold 0, the test rows. `news` has aspects, of every split."""
    rows, encoder = fiqa.rows(*fiqa.CORPORA), versions.load(versions.bundled_version(BEST))
    output, aspects = encoder.forward(rows["text"].tolist()), sorted(set(rows["aspect"]))
    assert output.embeddings is not None
    extra = news.loc[news["split"] == split.TRAIN, ["text", "aspect"]]
    extra = extra.sample(_NEWS_ROWS, random_state=0)
    extra_embeddings = encoder.forward(extra["text"].tolist()).embeddings
    assert extra_embeddings is not None
    regressed = np.zeros((len(rows), 1 + len(aspects)))
    with tempfile.TemporaryDirectory() as scratch:
        for fold in range(split.FOLDS):
            progress.step("Score and aspect, five-fold", fold / split.FOLDS)
            out = (rows["fold"] == fold).to_numpy()
            place = folder if fold == 0 else Path(scratch)
            embeddings = np.vstack([output.embeddings[~out], extra_embeddings])
            fitted = _fit(pd.concat([rows[~out], extra]), embeddings, aspects, place)
            regressed[out] = fitted.regressed(rows["text"][out].tolist(), output.embeddings[out])
    shipped, answers = ScoreAspect(folder), _answers(rows, regressed, output, aspects)

    def on_news(part: pd.DataFrame) -> _Answers:
        texts = part["text"].tolist()
        own = encoder.forward(texts)
        assert own.embeddings is not None
        return _answers(part, shipped.regressed(texts, own.embeddings), own, aspects)

    not_test = _Answers(*(values[rows["fold"] > 0] for values in answers))
    card = _weighed(shipped.card, not_test, on_news(news[news["split"] == split.VALIDATION]))
    _record(card, rows, score_aspect.agreeing(regressed[:, 0], encoder.calibrated(output)), answers)
    tested = news[(news["split"] == split.TEST) & (news["aspect"] != NO_ASPECT)]
    named, _ = card.named(on_news(tested).shares(card))
    card.sources.append(source(NEWS, _NEWS_ROWS))
    card.news_accuracy = metrics.mean(named == tested["aspect"].to_numpy())
    card.write(folder)

"""Fits the score and aspect heads on FiQA, and measures them five-fold."""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from finsent.arrays import Floats
from finsent.corpora import fiqa
from finsent.evaluation import metrics
from finsent.models import score_aspect, versions, weights
from finsent.models.registry import BEST
from finsent.models.score_aspect import ScoreAspect, ScoreAspectCard
from finsent.progress import Progress
from finsent.tasks.sentiment import keywords
from finsent.text import split
from finsent.text.tokens import tokens
from finsent.training.rows import source

# How much each part counts: the encoder's four depths, then the hints, then the words.
# Low layers keep the topic and high ones the sentiment.
_SCORE = (0.0, 0.15, 0.35, 0.5), 0.02, 1.0
_ASPECT = (0.15, 0.4, 0.45, 0.0), 0.15, 1.0
_SCORE_PENALTY, _ASPECT_PENALTY = 3.0, 0.5
_SCORE_BINS = 20


def fit(rows: pd.DataFrame, embeddings: Floats, aspects: list[str], folder: Path) -> ScoreAspect:
    texts, posts = rows["text"].tolist(), rows[rows["kind"] == "posts"]
    tokenised = [tokens(text) for text in texts]
    counts = Counter(word for words in tokenised for word in score_aspect.beginnings(words))
    rules = keywords.derive(posts["text"].tolist(), posts["aspect"].tolist())
    card = ScoreAspectCard(aspects=aspects, keywords=rules, words=sorted(counts))
    idf = np.log((1 + len(texts)) / (1 + np.array([counts[word] for word in card.words]))) + 1
    index, bag = {word: at for at, word in enumerate(card.words)}, np.zeros((len(texts), len(idf)))
    for row, words in zip(bag, tokenised, strict=True):
        columns, values = score_aspect.word_values(words, index, idf)
        row[columns] = values
    blocks = embeddings, score_aspect.hints(texts, tokenised, card), bag
    kernels, biases = [], []
    one_hot = rows["aspect"].to_numpy()[:, None] == np.array(aspects)
    for (depths, hinted, worded), penalty, targets in (
        (_SCORE, _SCORE_PENALTY, rows[["score"]].to_numpy()),
        (_ASPECT, _ASPECT_PENALTY, one_hot.astype(float)),
    ):
        width = embeddings.shape[1] // len(depths)
        by_depth = np.repeat(depths, width) / width / (embeddings.var(axis=0) + 1e-9)
        shares = [by_depth, np.full(blocks[1].shape[1], hinted), np.full(len(idf), worded)]
        scale = np.sqrt(np.concatenate(shares))
        model = Ridge(penalty).fit(np.hstack(blocks) * scale, targets)
        kernels.append(np.atleast_2d(model.coef_) * scale)
        biases.append(np.atleast_1d(model.intercept_))
    parts = np.split(np.vstack(kernels).T, np.cumsum([block.shape[1] for block in blocks[:2]]))
    arrays = dict(zip(("embedding", "hints", "words"), parts, strict=True))
    arrays |= {"idf": idf, "bias": np.concatenate(biases)}
    folder.mkdir(exist_ok=True)
    weights.write(folder, {name: array.astype(np.float32) for name, array in arrays.items()})
    (folder / score_aspect.CARD_FILE).write_text(card.model_dump_json(), encoding="utf-8")
    return ScoreAspect(folder)


def train(folder: Path, news: pd.DataFrame, progress: Progress) -> None:
    """The heads that ship are fitted without the test rows, which are fold 0."""
    rows, encoder = fiqa.rows(*fiqa.CORPORA), versions.load(versions.bundled_version(BEST))
    reading, aspects = encoder.forward(rows["text"].tolist()), sorted(set(rows["aspect"]))
    assert reading.embeddings is not None
    outputs = np.zeros((len(rows), 1 + len(aspects)))
    with tempfile.TemporaryDirectory() as scratch:
        for fold in range(split.FOLDS):
            progress.step("Score and aspect, five-fold", fold / split.FOLDS)
            out = (rows["fold"] == fold).to_numpy()
            place = folder if fold == 0 else Path(scratch)
            heads = fit(rows[~out], reading.embeddings[~out], aspects, place)
            outputs[out] = heads.outputs(rows.loc[out, "text"].tolist(), reading.embeddings[out])
    card, truth = ScoreAspect(folder).card, rows["aspect"].map(aspects.index).to_numpy()
    fitted = (rows["fold"] > 0).to_numpy()
    card.temperature = metrics.temperature(outputs[fitted, 1:] * 10, truth[fitted]) / 10
    card.sources = [
        source(name, int((fitted & (rows["kind"] == kind)).sum()))
        for kind, name in fiqa.CORPORA.items()
    ]
    scores = score_aspect.agreeing(outputs[:, 0], encoder.calibrated(reading))
    squared = (scores - rows["score"].to_numpy()) ** 2
    card.errors = {"all": metrics.mean(squared)}
    counts = np.histogram2d(rows["score"], scores, _SCORE_BINS, [(-1, 1), (-1, 1)])[0]
    card.score_counts = counts.astype(int).tolist()
    for kind in fiqa.CORPORA:
        own = (rows["kind"] == kind).to_numpy()
        card.errors[kind] = metrics.mean(squared[own])
        matrix = metrics.confusion(truth[own], outputs[own, 1:].argmax(axis=1), len(aspects))
        card.aspect_matrices[kind] = matrix.tolist()
    (folder / score_aspect.CARD_FILE).write_text(card.model_dump_json(), encoding="utf-8")

"""The `lr` recipe."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import cast

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from finsent.arrays import Floats
from finsent.models import weights
from finsent.models.linear import Lexicon, LinearModel, entries
from finsent.tasks.sentiment import LABELS
from finsent.text.features import features
from finsent.text.tokens import tokens
from finsent.training import mix
from finsent.training.examples import Examples
from finsent.training.run import Run, Trained, examples

_STRENGTH = 10.0
_TRUE_LABEL_WEIGHT = 3
_MOST_FEATURES = 250_000
_COMMON = 50_000
_NEGLIGIBLE = 0.01


def stems_of(tokenised: Iterable[list[str]], known: dict[str, str]) -> dict[str, str]:
    """`known`, then the other words' stems. Stored, so that serving need not load NLTK."""
    counts = Counter(chain.from_iterable(tokenised))
    words = [word for word, _ in counts.most_common() if word.isalpha() and word not in known]
    from nltk.stem import PorterStemmer

    return known | dict(zip(words, map(PorterStemmer().stem, words), strict=True))


def matrix(found: Sequence[list[str]], names: Sequence[str]) -> sparse.csr_array:
    rows, columns, values = entries(found, {name: at for at, name in enumerate(names)})
    known = columns >= 0
    shape = len(found), len(names)
    return sparse.csr_array((values[known], (rows[known], columns[known])), shape=shape)


def vectorise(texts: Sequence[str]) -> tuple[Lexicon, sparse.csr_array]:
    tokenised = [tokens(text) for text in texts]
    stems = stems_of(tokenised, {})
    found = [features(row, stems) for row in tokenised]
    counts = Counter(chain.from_iterable(found)).most_common(_MOST_FEATURES)
    names = [name for name, count in counts if count > 1]
    kept = set(names)
    stems = {word: stem for word, stem in stems.items() if stem in kept}
    return Lexicon(features=names, stems=stems), matrix(found, names)


def encode(texts: Sequence[str], lexicon: Lexicon) -> sparse.csr_array:
    return matrix([features(tokens(text), lexicon.stems) for text in texts], lexicon.features)


def regress(
    x: sparse.csr_array, targets: Floats, row_weights: Floats, strength: float = _STRENGTH
) -> tuple[Floats, Floats]:
    """Weights and bias. A soft target becomes one weighted row for each likely label."""
    rows, labels = np.nonzero(targets > _NEGLIGIBLE)
    model = LogisticRegression(C=strength, solver="newton-cg", tol=1e-5)
    model.fit(x[rows], labels, sample_weight=targets[rows, labels] * row_weights[rows])
    return model.coef_.T, model.intercept_


def train(run: Run) -> Trained:
    lexicon, kernel, bias = _update(run, cast(LinearModel, run.parent)) if run.parent else _new(run)
    lexicon.write(run.folder)
    arrays: weights.Arrays = {"weights": kernel.astype(np.float16), "bias": bias.astype(np.float32)}
    weights.write(run.folder, arrays)
    return Trained("linear", kernel.size + len(LABELS))


def _new(run: Run) -> tuple[Lexicon, Floats, Floats]:
    taught = mix.distilled(run)
    true = examples(run.rows.train, _TRUE_LABEL_WEIGHT if len(taught) else 1)
    corrections = examples(run.rows.train[run.rows.train["corrected"]], 20)
    from_template = mix.practice(run, (len(true) + len(taught)) // 16)
    lesson = true + corrections + taught + from_template
    run.progress.step("Counting features", 0)
    lexicon, x = vectorise(lesson.texts)
    run.progress.step("Fitting", 0.3)
    return lexicon, *regress(x, lesson.targets, lesson.weights)


def _update(run: Run, parent: LinearModel) -> tuple[Lexicon, Floats, Floats]:
    """Fit a correction to the parent's weights, with its logits as three more features."""
    corrections, new, replay = mix.update(run, parent, replay=4000, taught=400)
    run.progress.step("Fitting", 0.5)
    stressed = Examples.soft(corrections.texts, corrections.targets, 40)
    lesson = stressed + new + replay
    tokenised = [tokens(text) for text in lesson.texts]
    taught = len(corrections) + len(new)
    stems = stems_of(tokenised[:taught], parent.lexicon.stems)
    found = [features(row, stems) for row in tokenised]
    # Only what the new rows hold may change, so that other words keep their weights.
    changing = list(dict.fromkeys(chain.from_iterable(found[:taught])))
    names = list(dict.fromkeys([*parent.lexicon.features, *changing]))
    kernel = np.zeros((len(names), len(LABELS)))
    kernel[: len(parent.weights) - 1] = parent.weights[:-1]
    logits = matrix(found, names) @ kernel + parent.bias
    # Features are listed commonest first. Scaling the common ones down makes them dearer to
    # change, so a correction lands on what is particular to its text.
    index = {name: at for at, name in enumerate(names)}
    columns = [index[name] for name in changing]
    freedom = np.minimum((np.array(columns) + 1) / _COMMON, 1) ** 0.5
    own = matrix(found, changing) @ sparse.diags_array(freedom)
    x = sparse.hstack([sparse.csr_array(logits), own], format="csr")
    change, shift = regress(x, lesson.targets, lesson.weights)
    blend = change[: len(LABELS)]
    kernel = kernel @ blend
    kernel[columns] += change[len(LABELS) :] * freedom[:, None]
    return Lexicon(features=names, stems=stems), kernel, parent.bias @ blend + shift

"""Fits logistic regressions on texts, for any set of labels. Serving does not import this."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from finsent.arrays import Bools, Floats, softmax
from finsent.models import untuned
from finsent.models.linear import Lexicon, entries
from finsent.text import split
from finsent.text.features import features
from finsent.text.tokens import tokens

_MOST_FEATURES = 250_000  # Keeps a version to about 3 MB.
_NEGLIGIBLE = 0.01  # A smaller share of a soft target is not worth a row of its own.
_NEVER = -20.0  # The bias of a label that no row has.
# On more rows, the exact fit takes minutes, and is no more accurate than so many steps.
_MOST_FITTED_EXACTLY, _STEPS = 100_000, 200
# Out of fold: few enough rows for seven quick fits, and a strong penalty against wrong labels.
_MOST_FITTED = 40_000
_CAUTIOUS_C = 1.5
_COMPONENTS = 96


def stems_of(tokenised: Iterable[list[str]], known: dict[str, str]) -> dict[str, str]:
    """`known`, then the other words' stems. Stored, so that serving need not load NLTK."""
    from nltk.stem import PorterStemmer

    counts = Counter(chain.from_iterable(tokenised))
    words = [word for word, _ in counts.most_common() if word.isalpha() and word not in known]
    return known | dict(zip(words, map(PorterStemmer().stem, words), strict=True))


def matrix(feature_rows: Sequence[list[str]], names: Sequence[str]) -> sparse.csr_array:
    rows, columns, values = entries(feature_rows, {name: at for at, name in enumerate(names)})
    known = columns >= 0
    shape = len(feature_rows), len(names)
    return sparse.csr_array((values[known], (rows[known], columns[known])), shape=shape)


def vectorise(texts: Sequence[str]) -> tuple[Lexicon, sparse.csr_array]:
    tokenised = [tokens(text) for text in texts]
    stems = stems_of(tokenised, {})
    feature_rows = [features(row, stems) for row in tokenised]
    counts = Counter(chain.from_iterable(feature_rows)).most_common(_MOST_FEATURES)
    names = [name for name, count in counts if count > 1]
    kept = set(names)
    stems = {word: stem for word, stem in stems.items() if stem in kept}
    return Lexicon(features=names, stems=stems), matrix(feature_rows, names)


def encode(texts: Sequence[str], lexicon: Lexicon) -> sparse.csr_array:
    return matrix([features(tokens(text), lexicon.stems) for text in texts], lexicon.features)


def regress(
    x: sparse.csr_array, targets: Floats, row_weights: Floats, c: float = 10
) -> tuple[Floats, Floats]:
    """A kernel and a bias, with one column a label. `c` is the inverse of the L2 penalty.

    A soft target becomes one weighted row for each likely label.
    """
    rows, labels = np.nonzero(targets > _NEGLIGIBLE)
    present, label_count = np.unique(labels), targets.shape[1]
    kernel, bias = np.zeros((x.shape[1], label_count)), np.full(label_count, _NEVER)
    bias[present] = 0
    if len(present) > 1 and x.shape[1]:
        model = LogisticRegression(C=c, solver="newton-cg", tol=1e-5)
        if len(rows) > _MOST_FITTED_EXACTLY:
            model.set_params(solver="lbfgs", max_iter=_STEPS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(x[rows], labels, sample_weight=targets[rows, labels] * row_weights[rows])
        fitted = present[-len(model.intercept_) :]  # Of two labels, only the second has weights.
        kernel[:, fitted], bias[fitted] = model.coef_.T, model.intercept_
    return kernel, bias


def _embedded(texts: Sequence[str], fitted: Bools) -> sparse.csr_array:
    top = untuned.top_embeddings(texts)
    components = min(_COMPONENTS, int(fitted.sum()))
    reduce = make_pipeline(StandardScaler(), PCA(components, random_state=0)).fit(top[fitted])
    return sparse.csr_array(reduce.transform(top) / top.shape[1] ** 0.5)


def out_of_fold(
    texts: Sequence[str], targets: Floats, row_weights: Floats, *, encoder: bool
) -> Floats:
    """Each text's probabilities, from a regression on the other training buckets.

    Repeats of a text share a bucket, and held-out rows are never fitted. With `encoder`, the
    regressions also read the untuned encoder, which takes about 3 ms a text.
    """
    buckets = np.array([split.bucket(text) for text in texts])
    training = split.BUCKETS[split.TRAIN]
    in_training = np.isin(buckets, training)
    drawn = np.random.default_rng(0).random(len(texts)) * in_training.sum() < _MOST_FITTED
    fitted = in_training & drawn
    lexicon, _ = vectorise(list(compress(texts, fitted)))
    x = encode(texts, lexicon)
    if encoder and fitted.sum() > 1:
        x = sparse.hstack([x, _embedded(texts, fitted)], format="csr")
    probabilities = np.zeros(targets.shape)
    for bucket in training:
        keep = np.flatnonzero(fitted & (buckets != bucket))
        kernel, bias = regress(x[keep], targets[keep], row_weights[keep], _CAUTIOUS_C)
        share = np.where(in_training, buckets == bucket, 1 / len(training))
        probabilities += softmax(x @ kernel + bias) * share[:, None]
    return probabilities

"""The `lr` recipe."""

from itertools import chain
from typing import cast

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from finsent.arrays import Floats
from finsent.models import weights
from finsent.models.linear import Lexicon, LinearModel
from finsent.models.regression import matrix, regress, stems_of, vectorise
from finsent.text.features import features
from finsent.text.tokens import tokens
from finsent.training import mix, update
from finsent.training.examples import Examples
from finsent.training.run import Run, Trained

_C = 10.0
# Beside a teacher's label or a replayed one, which counts 1.
_TRUE_LABEL_WEIGHT = 3
_CORRECTION_WEIGHT = 20
# The figures for updates were chosen on benchmarks/conventions/tuning.toml.
_UPDATE_SIZES = update.Sizes(replayed=14_000, copies_each=100, copies=5000, taught=400)
_CORRECTION_WEIGHT_IN_UPDATE, _IMPORTED_WEIGHT = 40, 6
_CONVENTION_C = 50.0  # Overturning a word's weight takes a weaker penalty than fitting an import.
_MARGIN = 2  # In logits: by how much more than a bare win a correction is taught.
_COMMON = 1 / 25  # Of the features. The rarer ones are free to change in an update.
_SEARCH = {"maxiter": 60}


def train(run: Run) -> Trained:
    lexicon, kernel, bias = _update(run, cast(LinearModel, run.parent)) if run.parent else _new(run)
    lexicon.write(run.folder)
    arrays: weights.Arrays = {"weights": kernel.astype(np.float16), "bias": bias.astype(np.float32)}
    weights.write(run.folder, arrays)
    return Trained("linear", kernel.size + len(run.labels))


def _new(run: Run) -> tuple[Lexicon, Floats, Floats]:
    taught = mix.distilled(run)
    true = run.examples(run.rows.train, _TRUE_LABEL_WEIGHT if len(taught) else 1)
    corrections = run.examples(run.rows.train[run.rows.train["corrected"]], _CORRECTION_WEIGHT)
    templates = mix.templates(run, (len(true) + len(taught)) // mix.ROWS_A_TEMPLATE)
    mixed = true + corrections + taught + templates
    run.progress.step("Counting features", 0)
    lexicon, x = vectorise(mixed.texts)
    run.progress.step("Fitting", 0.3)
    return lexicon, *regress(x, mixed.targets, mixed.weights, _C)


def _update(run: Run, parent: LinearModel) -> tuple[Lexicon, Floats, Floats]:
    """Fit a change to the parent's weights."""
    corrections, _, reworded, new, replay = update.gather(run, parent, _UPDATE_SIZES)
    run.progress.step("Fitting", 0.5)
    stressed = corrections.weighted(_CORRECTION_WEIGHT_IN_UPDATE) + reworded
    mixed = stressed + new.weighted(_IMPORTED_WEIGHT) + replay
    tokenised = [tokens(text) for text in mixed.texts]
    real = tokenised[: len(corrections)] + tokenised[len(stressed) : len(stressed) + len(new)]
    stems = stems_of(real, parent.lexicon.stems)
    feature_rows = [features(row, stems) for row in tokenised]
    # Real texts may bring new features. A rewording's word pairs are accidents, and may not.
    brought = chain.from_iterable(features(row, stems) for row in real)
    names = list(dict.fromkeys([*parent.lexicon.features, *brought]))
    kernel = np.zeros((len(names), len(run.labels)))
    kernel[: len(parent.weights) - 1] = parent.weights[:-1]
    counts = matrix(feature_rows, names)
    logits = counts @ kernel + parent.bias
    logits[: len(stressed)] -= _MARGIN * stressed.targets
    # Only what the new rows hold may change, so that other words keep their weights.
    columns = np.unique(counts[: len(stressed) + len(new)].indices)
    # Features are listed commonest first. Scaling the common ones down makes them dearer to
    # change, so a correction lands on what is particular to its kind.
    freedom = np.minimum((columns + 1) / (len(names) * _COMMON), 1)
    own = counts[:, columns] @ sparse.diags_array(freedom)
    change = _fit_change(own, logits, mixed, _CONVENTION_C if len(reworded) > len(new) else _C)
    kernel[columns] += change * freedom[:, None]
    return Lexicon(features=names, stems=stems), kernel, parent.bias


def _fit_change(x: sparse.csr_array, logits: Floats, examples: Examples, c: float) -> Floats:
    """A logistic regression on top of given logits, which scikit-learn cannot take."""
    shape, transposed = (x.shape[1], logits.shape[1]), x.T.tocsr()
    row_weights = examples.weights[:, None]

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        logs = log_softmax(logits + x @ flat.reshape(shape), axis=1)
        loss = -(row_weights * examples.targets * logs).sum() + flat @ flat / (2 * c)
        errors = row_weights * (np.exp(logs) - examples.targets)
        return loss, (transposed @ errors).ravel() + flat / c

    start = np.zeros(shape).ravel()
    if not start.size:
        return start.reshape(shape)
    best = minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True, options=_SEARCH)
    return np.asarray(best.x.reshape(shape))

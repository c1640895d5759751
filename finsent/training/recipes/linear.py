"""The `lr` recipe."""

from itertools import chain
from typing import cast

import numpy as np
from scipy import sparse

from finsent.arrays import Floats
from finsent.models import weights
from finsent.models.linear import Lexicon, LinearModel
from finsent.models.regression import matrix, regress, stems_of, vectorise
from finsent.text.features import features
from finsent.text.tokens import tokens
from finsent.training import mix
from finsent.training.run import Run, Trained

_C = 10.0
# Beside a teacher's label or a replayed one, which counts 1.
_TRUE_LABEL_WEIGHT = 3
_CORRECTION_WEIGHT = 20
_CORRECTION_WEIGHT_IN_UPDATE = 40
_REPLAYED, _TAUGHT = 4000, 400  # Texts in an update, which has ten seconds.
_COMMON = 50_000  # Features past this rank are free to change in an update.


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
    """Fit a correction to the parent's weights, with its logits as three more features."""
    corrections, new, replay = mix.update(run, parent, replay=_REPLAYED, taught=_TAUGHT)
    run.progress.step("Fitting", 0.5)
    stressed = corrections.weighted(_CORRECTION_WEIGHT_IN_UPDATE)
    mixed = stressed + new + replay
    tokenised = [tokens(text) for text in mixed.texts]
    taught = len(corrections) + len(new)
    stems = stems_of(tokenised[:taught], parent.lexicon.stems)
    feature_rows = [features(row, stems) for row in tokenised]
    # Only what the new rows hold may change, so that other words keep their weights.
    changing = list(dict.fromkeys(chain.from_iterable(feature_rows[:taught])))
    names = list(dict.fromkeys([*parent.lexicon.features, *changing]))
    kernel = np.zeros((len(names), len(run.labels)))
    kernel[: len(parent.weights) - 1] = parent.weights[:-1]
    logits = matrix(feature_rows, names) @ kernel + parent.bias
    # Features are listed commonest first. Scaling the common ones down makes them dearer to
    # change, so a correction lands on what is particular to its text.
    index = {name: at for at, name in enumerate(names)}
    columns = [index[name] for name in changing]
    freedom = np.minimum((np.array(columns) + 1) / _COMMON, 1) ** 0.5
    own = matrix(feature_rows, changing) @ sparse.diags_array(freedom)
    x = sparse.hstack([sparse.csr_array(logits), own], format="csr")
    change, shift = regress(x, mixed.targets, mixed.weights, _C)
    blend = change[: len(run.labels)]
    kernel = kernel @ blend
    kernel[columns] += change[len(run.labels) :] * freedom[:, None]
    return Lexicon(features=names, stems=stems), kernel, parent.bias @ blend + shift

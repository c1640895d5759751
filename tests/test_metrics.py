import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from scipy.stats import binomtest
from sklearn import metrics as reference

from finsent.arrays import softmax
from finsent.evaluation import agreement, metrics
from finsent.tasks.sentiment import LABELS


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_accuracy_and_f1_match_scikit_learn(pairs):
    truth, predicted = np.array(pairs).T
    matrix = metrics.confusion(truth, predicted, 3)
    f1 = reference.f1_score(truth, predicted, average="macro")
    assert metrics.macro_f1(matrix).value == pytest.approx(f1)
    value, low, high = metrics.accuracy(matrix)
    assert low <= value == reference.accuracy_score(truth, predicted) <= high


def test_the_paired_test_is_mcnemars():
    first = np.repeat([True, False, True], [5, 18, 200])
    found = metrics.paired(first, np.repeat([False, True, True], [5, 18, 200]))
    assert found.p_value == pytest.approx(binomtest(5, 23).pvalue)
    assert found.difference.low > 0


def test_temperature_undoes_overconfidence():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 3))
    truth = (softmax(logits).cumsum(axis=1) > rng.random((5000, 1))).argmax(axis=1)
    assert metrics.temperature(logits * 3, truth) == pytest.approx(3, rel=0.1)
    assert metrics.calibration_error(softmax(logits), truth) < 0.03
    assert metrics.calibration_error(softmax(logits * 3), truth) > 0.1


def test_agreement_matches_other_implementations():
    rng = np.random.default_rng(1)
    rows = [
        (who, item, LABELS[item % 3] if rng.random() < 0.7 else rng.choice(LABELS))
        for who in "abc"
        for item in range(60)
        if who != "c" or item % 2
    ]
    votes = pd.DataFrame(rows, columns=["annotator", "item_id", "label"])
    assert agreement.alpha(votes) == pytest.approx(AnnotationTask(rows).alpha())
    kappa = reference.cohen_kappa_score(votes["label"][:60], votes["label"][60:120])
    assert agreement.pairwise(votes, ("negative", "neutral", "positive"))["kappa"][
        0
    ] == pytest.approx(kappa)

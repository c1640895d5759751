import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import finsent
from finsent.corpora.catalogue import NEWS
from finsent.evaluation import phrasing, report, words
from finsent.models import regression, versions
from finsent.models.registry import EVERYDAY
from finsent.settings import BUNDLED
from finsent.store import datasets
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.templates import from_templates
from finsent.text.split import key
from finsent.text.tokens import tokens

SAMPLE = pd.read_csv(BUNDLED / "sample.csv")["text"].tolist()
every_model = pytest.mark.parametrize("name", EVERYDAY)


@every_model
def test_plain_headlines_get_the_plain_label(name):
    texts = ["Shares plunge after a profit warning", "The meeting is in May", "Profit rose 20%"]
    assert finsent.predict(texts, name)[f"{name}_label"].tolist() == list(LABELS)


@every_model
def test_a_text_scores_the_same_alone_and_in_a_batch(name):
    model = versions.load(name)
    alone = np.concatenate([model.probabilities([text]) for text in SAMPLE[:60]])
    assert np.abs(model.probabilities(SAMPLE[:300])[:60] - alone).max() < 0.001


@every_model
def test_the_end_of_a_long_text_is_read(name):
    filler = "The company is based in Oslo and has two units. " * 30
    endings = ["Profit soared and sales rose. " * 20, "Profit plunged and sales fell. " * 20]
    good, bad = versions.load(name).probabilities([filler + ending for ending in endings])
    assert good[2] > bad[2] + 0.05


def test_the_trace_and_the_shading_of_lr_sum_to_its_prediction():
    model, text = versions.load("lr"), "Costs did not fall: 5 mn vs 4 mn, and profit dropped"
    _, sums = words.trace(model, text)
    assert sums.iloc[-1].to_numpy() == pytest.approx(model.probabilities([text])[0], abs=1e-6)
    shaded = model.attributions(text).sum(axis=0) * model.card.temperature
    assert shaded == pytest.approx(sums.iloc[0].to_numpy())


def test_the_strongest_words_are_words_and_not_stems():
    found = words.strongest(versions.load("lr"), "positive", phrases=False)["word"]
    assert len(found) == 50
    assert set(found) <= versions.load("lr").lexicon.stems.keys()


def test_scores_never_oppose_the_transformer():
    results = finsent.predict(SAMPLE[:200], "transformer", score=True)
    sign = results["transformer_label"].map({"negative": -1, "neutral": 0, "positive": 1})
    assert (results["score"] * sign >= 0).all()
    assert np.corrcoef(results["score"], sign)[0, 1] > 0.8


def test_a_plain_aspect_is_named():
    results = finsent.predict("Acme raises its dividend payout", score=True)
    assert results["aspect"].item() == "Dividend Policy"


def test_embeddings_put_like_texts_together():
    a, b, c = finsent.embed(["Oil prices fall", "Crude prices drop", "The board meets in May"])
    assert a @ b > a @ c


@pytest.mark.parametrize(
    ("name", "floor"), [("lr", 0.8), ("cnn", 0.83), ("lstm", 0.83), ("transformer", 0.9)]
)
def test_phrasing_checks_pass(name, floor):
    assert phrasing.run(versions.load(name))["passed"].mean() >= floor


def test_no_two_phrasing_checks_read_the_same():
    assert len({tuple(tokens(text)) for text in phrasing.texts()}) == len(phrasing.texts())


def test_the_phrasing_checks_are_not_among_the_templates():
    assert not set(map(key, phrasing.texts())) & set(map(key, from_templates(30_000, 0)[0]))


@every_model
def test_the_cards_hold_what_the_served_models_score(name, corpora):
    corpora(*NEWS)
    model = versions.load(name)
    assert model.card.non_commercial
    for corpus, floor in zip(NEWS, (0.79, 0.82, 0.82), strict=True):
        found = report.evaluate(model, datasets.get(corpus))
        assert found["accuracy"] >= floor
        stored = np.array(model.card.test_matrices[corpus])
        assert np.abs(stored - found["confusion_matrix"]).sum() <= 0.02 * found["rows"]


@pytest.mark.parametrize("count", [2, 12])
def test_out_of_fold_probabilities_serve_any_label_set(numbered, count):
    topics = "oil gold wheat steel cars banks drugs ships chips homes games".split()[: count - 1]
    topics = topics if count > 2 else ["oil", "gold"]
    truth = np.arange(300) % len(topics)
    texts = [f"{text} on {topics[at]}" for text, at in zip(numbered(300), truth, strict=True)]
    given = regression.out_of_fold(texts, np.eye(count)[truth], np.ones(300), encoder=False)
    assert given.shape == (300, count)
    assert (given.argmax(axis=1) == truth).mean() > 0.95


def test_the_bundle_is_within_its_size():
    sizes = [path.stat().st_size for path in BUNDLED.rglob("*") if path.is_file()]
    assert sum(sizes) <= 60e6
    assert max(sizes) <= 40e6


def test_predicting_loads_no_training_library():
    script = (
        "import sys, finsent; finsent.predict('Profit rose', score=True);"
        "print({'tensorflow', 'keras', 'gensim', 'sklearn', 'streamlit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(("texts", "models"), [([" "], None), ([None], None), (["Up"], ["gpt"])])
def test_bad_input_is_named(texts, models):
    with pytest.raises(finsent.FinSentError, match=r"Text 1|no model gpt"):
        finsent.predict(texts, models)

import numpy as np
import pandas as pd
import pytest

from finsent.corpora import fiqa
from finsent.errors import FinSentError
from finsent.evaluation import influence
from finsent.models import versions
from finsent.papers import posts_text, word_vectors
from finsent.progress import Progress
from finsent.settings import BUNDLED
from finsent.tasks.sentiment import keywords
from finsent.training.build import build
from finsent.training.options import Options

SAMPLE = pd.read_csv(BUNDLED / "sample.csv")


def test_the_posts_papers_examples_come_out_as_printed():
    first = "$MOS looking good here at $58.65. Calls are active in this month and weekly"
    printed = "TICKER looking good NUM calls active month weekly"
    assert posts_text.fine(first) == printed.split()
    assert posts_text.fine("longed $AMZN 300 @ 189.82") == ["longed", "TICKER", "NUM", "NUM"]
    assert posts_text.opinion("@a longed $B #win 🚀 http://c.test") == ["longed", "#win", "🚀"]
    assert posts_text.coarse("Up, $B!") == ["Up", "B"]


@pytest.fixture
def stand_in(make_dataset):
    """The sample, under the name that the paper recipes train on."""
    make_dataset("phrasebank", SAMPLE["text"], SAMPLE["label"])


@pytest.mark.parametrize(("name", "parameters"), [("paper-cnn", 264_419), ("paper-lstm", 819_503)])
def test_the_networks_have_the_papers_size_and_are_served_as_trained(stand_in, name, parameters):
    card = build(name, Options(epochs=1), Progress())
    assert card.parameters == parameters
    assert card.validation_accuracy == pytest.approx(card.curves[-1].validation_accuracy, abs=0.02)
    model = versions.load(card.version)
    assert len(influence.word_by_word(model, "Profit rose sharply")) == 3
    assert "phrase" in influence.Influence(model, SAMPLE["text"].tolist()).towards("positive").words


def test_a_papers_model_can_be_switched_off_and_then_deleted(stand_in):
    version = build("paper-lr-counts", Options(), Progress()).version
    versions.activate(version)
    with pytest.raises(FinSentError, match="finsent models off paper-lr-counts"):
        versions.delete(version)
    for _ in range(2):
        versions.switch_off("paper-lr-counts")
    assert "paper-lr-counts" not in versions.active()
    versions.delete(version)
    assert versions.cards("paper-lr-counts") == []
    with pytest.raises(FinSentError, match="always on"):
        versions.switch_off("lr")


@pytest.mark.parametrize("name", ["paper-lr-counts", "paper-lr-tfidf"])
def test_the_linear_recipes_are_served_as_scikit_learn_would(stand_in, name):
    from sklearn.preprocessing import normalize

    model = versions.load(build(name, Options(), Progress()).version)
    text = "Profit, profit and sales"
    counts = np.zeros((1, len(model.index)))
    counts[0, [model.index["profit"], model.index["sale"]]] = 2, 1
    row = normalize(counts * model.arrays["idf"]) if "tfidf" in name else counts
    assert model.forward([text]).logits == pytest.approx(
        row @ model.weights[:-1] + model.bias, abs=1e-5
    )


def test_word_vector_files(tmp_path):
    (path := tmp_path / "vectors.txt").write_text("1 2\nprofit 0.5 1.5\n")
    assert word_vectors.from_file(str(path))["profit"].tolist() == [0.5, 1.5]
    path.write_text("not vectors")
    for name in (path, tmp_path / "gone.bin"):
        with pytest.raises(FinSentError, match=name.name):
            word_vectors.from_file(str(name))


def test_a_recipe_names_the_corpus_that_it_lacks():
    with pytest.raises(FinSentError, match="finsent corpora add phrasebank"):
        build("paper-cnn", Options(), Progress())


def test_a_size_label_is_the_mean_of_the_posts_that_share_a_token():
    from finsent.papers.two_step import size_labels

    known = pd.DataFrame({"text": ["big rally", "big crash", "flat"], "score": [0.8, -0.4, 0.1]})
    sizes = size_labels(["big big day", "rally", "nothing alike"], known)
    assert sizes == pytest.approx([0.6, 0.8, np.nan], nan_ok=True)


def test_the_aspect_rules_reach_the_papers_in_sample_figure(corpora):
    corpora("fiqa-posts")
    posts = fiqa.rows("posts")
    rules = keywords.derive(posts["text"].tolist(), posts["aspect"].tolist())
    assert (keywords.apply(rules, posts["text"].tolist()) == posts["aspect"]).mean() >= 0.75


def test_the_two_step_model_gives_a_sign_and_a_size(corpora):
    corpora("stocktwits", "fiqa-posts")
    card = build("paper-two-step", Options(epochs=1), Progress())
    up, down = versions.load(card.version).scores(
        ["buying calls, to the moon", "short, puts, dump"]
    )
    assert 0.2 < up < 0.7
    assert -0.7 < down < -0.2

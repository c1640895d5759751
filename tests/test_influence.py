import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finsent.evaluation import influence
from finsent.evaluation.influence import Influence
from finsent.models import registry, versions

FIRMS = ["Acme", "Borealis", "Cindral", "Dovetail"]
EVENTS = ["says orders soared", "says orders plunged", "holds its annual meeting"]
TEXTS = [f"{firm} {event} on Monday." for firm in FIRMS for event in EVENTS]


@pytest.mark.parametrize("name", registry.EVERYDAY)
def test_word_by_word_gives_the_verdict_on_each_beginning(name):
    model, text = versions.load(name), "12% more: profit fell sharply"
    steps = influence.word_by_word(model, text)
    assert len(steps) == 5
    assert np.isnan(steps[0]).all()
    assert steps[-2:] == pytest.approx(model.probabilities(["12% more: profit fell", text]))


@pytest.mark.parametrize("name", registry.EVERYDAY)
def test_the_deciding_word_moves_each_model_most(name):
    model = versions.load(name)
    reading = Influence(model, TEXTS)
    assert reading.towards("negative").words["phrase"][0] == "plunged"
    words, phrases = reading.towards("positive")
    assert words["phrase"][0] == "soared"
    assert "soared" in phrases["phrase"][0].split()
    holding = [text for text in TEXTS if "soared" in text]
    without = model.probabilities([text.replace(" soared", "") for text in holding])
    fall = (model.probabilities(holding) - without)[:, model.labels.index("positive")]
    assert words["effect"][0] == pytest.approx(fall.mean())
    assert words["texts"][0] == len(FIRMS)


def test_the_texts_that_are_read_are_few_and_the_same_each_time(make_dataset, numbered):
    dataset = make_dataset(
        "long", [f"{text} {'x' * 99} {'and more ' * 99}" for text in numbered(400)]
    )
    texts = influence.drawn(dataset)
    assert influence.MOST_WORDS * 0.9 < sum(len(t.split()) for t in texts) <= influence.MOST_WORDS
    assert "xxx" not in "".join(texts)
    assert influence.drawn(dataset) == texts


@given(
    st.lists(
        st.lists(st.sampled_from(["rose", "profit,", "$A", "12", "…", "of", "上"]), min_size=1)
    )
)
def test_any_texts_give_tables_of_their_own_words(parts):
    texts = [" ".join(words) for words in parts]
    for table in Influence(versions.load("lr"), texts).towards("positive"):
        assert table["effect"].is_monotonic_decreasing
        assert all(
            set(phrase.split()) <= {"rose", "profit", "of", "上"} for phrase in table["phrase"]
        )

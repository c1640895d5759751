import hashlib
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finsent.text import split
from finsent.text.tokens import located_tokens, tokens, words


@given(st.text())
def test_the_bucket_follows_its_definition(text):
    key = re.sub("[^a-z]", "", re.sub(r"https?://\S+", "", text.lower()))
    assert split.bucket(text) == int(hashlib.sha256(key.encode()).hexdigest()[:8], 16) % 10


def test_case_links_and_spacing_do_not_change_the_tokens():
    text = "Acme raises its dividend, citing record cash flow"
    respaced = "  " + text.replace(",", " ,").replace(" ", "  ") + " ."
    for variant in (text.upper(), f"{text} https://example.com/a1", respaced):
        assert tokens(variant) == tokens(text)


def test_source_marks_do_not_reach_the_models():
    clean = tokens("Acme's profit, EUR8.4 m, didn't fall")
    assert tokens("ACME 's profit , EUR8 .4 m , did n't fall . https://t.co/x1") == clean
    assert clean[-2:] == ["not", "fall"]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Profit was EUR 5.2 mn compared with EUR 5.1 mn in 2008", "higher"),
        ("Revenue of $950 million versus $1.1 billion", "lower"),
        ("Sales went from 20 million to 12 million", "lower"),
        ("Loss of 3 mn against a loss of 7 mn", "better"),
        ("A loss of 1 mn compared with a profit of 2 mn", "worse"),
        ("EPS was 39.8 euro ( $ 56.8 ) , from 41 euro ( $ 53.4 )", "lower"),
        ("Sales rose 9% to 1,200 crore vs 980 crore", "higher"),
        ("Prices range from 5 to 10 euros", None),
        ("Earnings per share came to 0.41, versus 0.62 in 2023", "lower"),
        ("Operating margin stood at 12.5% compared with 10% in the previous year", "higher"),
        ("Costs for the half were £31m, against £40m last time", "lower"),
        (
            "The order book was 920 million kronor, compared with 780 million a year before",
            "higher",
        ),
        ("The airline carried 2.6 million passengers, compared with 3.0 million", "lower"),
        ("Acme buys 20 stores from 3 owners", None),
        ("Acme raises $20 million from 3 investors", None),
        ("Acme hires 200 from 3 rivals", None),
        ("Acme files 3 suits against 12 suppliers", None),
        ("Acme runs 20 stores, from 30 stores in 2019", "lower"),
        ("Acme runs 20 stores, up from 3 outlets", "higher"),
        ("Target raised to $45 from $40 at Jefferies", "higher"),
        ("EPS of $1.10 vs $1.20 expected", "lower"),
        ("Open from 3 May to 9 May", None),
    ],
)
def test_compared_amounts_become_a_word(text, outcome):
    found = {"higher", "lower", "better", "worse", "same"} & set(tokens(text))
    assert found == ({outcome} if outcome else set())


@given(st.lists(st.sampled_from(["from", "to", "5", "1,0.2", "(", ")", "-3%", "vs"]) | st.text()))
def test_every_token_comes_from_a_word(parts):
    text, origins = " ".join(parts), []
    assert len(tokens(text, origins)) == len(origins)
    assert all(0 <= origin < len(words(text)) for origin in origins)


@given(st.lists(st.sampled_from(["from", "5", ".4", "&amp;", "n't", "www.a", "ﬁ"]) | st.text()))
def test_every_token_has_a_place_in_its_text(parts):
    text = " ".join(parts)
    sequence, spans = located_tokens(text)
    assert sequence == tokens(text)
    assert len(spans) == len(sequence)
    assert all(0 <= start <= end <= len(text) for start, end in spans)


def test_tokens_are_located_as_they_were_written():
    text = "S&amp;P's  (NYSE:ACM) $AAPL/Nestlé U.S."
    written = [text[start:end] for start, end in located_tokens(text)[1]]
    assert written == "S &amp; P ( NYSE : ACM ) $AAPL / Nestlé U.S.".split()


def test_an_entity_of_thousands_of_digits_is_only_text():
    assert tokens("Profit rose &#" + "1" * 4301)[:4] == ["profit", "rose", "&", "#"]


def test_unbroken_data_is_not_kept():
    tracemalloc.start()
    tokens("ab1+" * 10_000)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 50_000

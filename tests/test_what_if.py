"""One-click edits keep a text grammatical, and each preset shows what it claims."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import finsent
from finsent.analysis import what_if
from finsent.corpora import sample
from finsent.models import registry
from finsent.text import figures
from finsent.text.rewriting import rewrites

COMPANIES = ["Acme", "Beta Foods", "Orbit", "Macy's"]
EDITS = {
    "Negation": {
        "Acme beats forecasts": "Acme does not beat forecasts",
        "Stocks fall on weak data": "Stocks do not fall on weak data",
        "Operating profit rose 5%.": "Operating profit did not rise 5%.",
        "UPDATE 2-Acme Raises Its Outlook": "UPDATE 2-Acme Does Not Raise Its Outlook",
        "ACME WINS CONTRACT": "ACME DOES NOT WIN CONTRACT",
        "Acme to buy Orbit": "Acme will not buy Orbit",
        "Acme has a strong pipeline": "Acme does not have a strong pipeline",
        "Demand has also improved": "Demand has also not improved",
        "Acme says demand is strong": "Acme says demand is not strong",
        "Job cuts will hurt Acme": "Job cuts will not hurt Acme",
        "Margins won't recover": "Margins will recover",
        "Acme doesn't expect a loss": "Acme expects a loss",
        "Acme fined $2 million": None,
        "Why did Acme fall?": None,
        "Acme's price cuts": None,
        "Acme shares down on weak sales": None,
        "Demand has not improved yet": None,
    },
    "Opposite verb": {
        "Acme cuts its dividend": "Acme raises its dividend",
        "Sales have risen sharply": "Sales have fallen sharply",
        "Stocks edge higher": "Stocks edge lower",
        "Oil climbs to a record high": "Oil slides to a record low",
        "Sales rose to $1.2 billion from $900 million": (
            "Sales fell to $900 million from $1.2 billion"
        ),
        "Regulator drops its case": None,
        "Acme falls short of forecasts": None,
        "Acme raises $50 million": None,
    },
    "Swap clauses": {
        "Sales rose, but profit fell.": "Profit fell, but sales rose.",
        "Exclusive: Acme gains as Orbit slumps - sources": (
            "Exclusive: Orbit slumps as Acme gains - sources"
        ),
        "Acme beats on sales but warns on margins": "Acme warns on margins but beats on sales",
        "Acme names Lee as chief": None,
        "Acme falls as it cuts jobs": None,
    },
    "Swap numbers": {
        "Profit was EUR 8.1 mn, against EUR 12.4 mn in 2023": (
            "Profit was EUR 12.4 mn, against EUR 8.1 mn in 2023"
        ),
        "A 5% rise follows an 8% fall": "An 8% rise follows a 5% fall",
        "Acme leaves the S&P 100 for the S&P 500": None,
        "Acme sees growth of 5% to 7%": None,
        "Acme will open 20 stores by 12 March 2025": None,
    },
    "Swap companies": {
        "Acme sues Beta Foods over Acme's patent": "Beta Foods sues Acme over Beta Foods's patent",
        "Macy's buys Acme's stores": "Acme buys Macy's stores",
        "Beta Foods hires an Acme manager": "Acme hires a Beta Foods manager",
        "Acme and Orbit merge": None,
        "Acme's Orbit wins an order": None,
    },
}


@pytest.mark.parametrize("kind", EDITS)
def test_an_edit_is_grammatical_or_not_offered(kind):
    assert {text: rewrites(text, COMPANIES).get(kind) for text in EDITS[kind]} == EDITS[kind]


def test_swapping_clauses_keeps_every_word():
    texts = pd.read_csv(sample.FILE)["text"]
    swapped = {text: rewrites(text).get("Swap clauses") for text in texts}
    pairs = [(text, new) for text, new in swapped.items() if new]
    assert len(pairs) > 5
    for text, new in pairs:
        assert Counter(text.lower().replace(" ", "")) == Counter(new.lower().replace(" ", ""))


WORDS = "Acme Orbit 's sales rose fell but as , ; and not to from 5% $3 4 million has is a . :"


@settings(max_examples=300)
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(WORDS.split())).map(" ".join)))
def test_any_text_can_be_edited_and_its_changes_marked(text):
    for edited in rewrites(text, COMPANIES).values():
        assert edited != text
        for runs, whole in zip(what_if.changes(text, edited), (text, edited), strict=True):
            assert " ".join(words for words, _ in runs) == what_if.on_one_line(whole)


def test_only_the_changed_words_are_marked():
    before, after = what_if.changes("Acme beats forecasts", "Acme does not beat forecasts")
    assert before == [("Acme", False), ("beats", True), ("forecasts", False)]
    assert after == [("Acme", False), ("does not beat", True), ("forecasts", False)]


@pytest.mark.parametrize("preset", what_if.PRESETS, ids=lambda preset: preset.name)
def test_a_preset_shows_what_it_claims(preset):
    assert set(preset.models) == set(registry.EVERYDAY)
    answers = finsent.predict([preset.pinned, preset.edited])
    pinned, edited = ({m: answers[f"{m}_label"][at] for m in preset.models} for at in (0, 1))
    assert set(pinned.values()) == {preset.labels[0]}
    assert {model for model in edited if edited[model] == preset.labels[1]} == set(preset.right)


def test_swapped_companies_swap_their_verdicts():
    [preset] = [each for each in what_if.PRESETS if each.name == "Who wins"]
    answers = finsent.predict([preset.pinned, preset.edited], companies=True)
    assert answers["company"].tolist()[:2] == answers["company"].tolist()[:1:-1]
    assert answers["company_label"].tolist() == ["positive", "negative"] * 2


def test_the_small_models_take_the_nearer_noun():
    [preset] = [each for each in what_if.PRESETS if each.name == "A distant subject"]
    answers = finsent.predict([preset.edited, preset.edited.replace("sales", "costs")])
    moved = {model: answers[f"{model}_negative"].diff()[1] for model in preset.models}
    assert {model for model in moved if moved[model] < -0.3} == set(preset.wrong)


def test_the_models_differ_on_the_opening_example():
    answers = finsent.predict(what_if.OPENING).iloc[0]
    assert (answers["lr_label"], answers["transformer_label"]) == ("negative", "positive")


@given(st.floats(-0.0049, 0))
def test_no_figure_reads_minus_zero(value):
    assert figures.signed(value) == "+0.00"
    assert f"{figures.rounded(pd.Series([value])).item():+.2f}" == "+0.00"

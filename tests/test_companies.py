import random
import re

import numpy as np
import pandas as pd
import pytest

import finsent
from finsent.evaluation.companies import evaluate, swap_checks
from finsent.files.reader import Reader
from finsent.inference.prediction import Predictor, scored_frames
from finsent.models import companies, versions, weights
from finsent.models.graphs import ASPECT, COMPANY, TAGS
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import corrections, datasets, items
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS, rivals
from finsent.text import mentions
from finsent.text.split import TEST, key
from finsent.text.tokens import words
from finsent.training import annotations
from finsent.training.augmentation.renaming import renamed
from finsent.training.build import build
from finsent.training.examples import Examples
from finsent.training.options import Options

RIVALS = "Samsung wins patent case against Apple in Seoul"
COLUMNS = ["company", "company_ticker", "company_label", *(f"company_{name}" for name in LABELS)]


def verdicts(text):
    [named] = companies.find(companies.model(), [text])
    return {each.name: each.label for each in named}


def test_each_company_gets_a_row_and_a_text_without_any_gets_one():
    texts = [RIVALS, "The meeting is in May", "$aapl soars while $MSFT sinks", "利润大幅增长"]
    results = finsent.predict(texts, "lr", companies=True)
    assert list(results.columns[:8]) == ["text", *COLUMNS, "lr_label"]
    assert results[COLUMNS[:3]].fillna("").to_numpy().tolist() == [
        ["Samsung", "", "positive"],
        ["Apple", "AAPL", "negative"],
        ["", "", ""],
        ["$aapl", "AAPL", "positive"],
        ["$MSFT", "MSFT", "negative"],
        ["", "", ""],
    ]
    assert results.loc[[2, 5], COLUMNS].isna().all(axis=None)
    assert list(finsent.predict([], "lr", companies=True).columns) == list(results.columns)


def test_a_file_keeps_its_own_columns_beside_each_company(tmp_path):
    (path := tmp_path / "news.csv").write_text(f"id,text\n7,Prices were flat\n8,{RIVALS}\n")
    [frame] = scored_frames(Reader.open(path), Predictor(["lr"], companies=True))
    assert frame["id"].astype(int).tolist() == [7, 8, 8]


def test_companies_cost_no_second_pass(monkeypatch):
    model, passes = versions.load("transformer"), []
    forward = model.forward
    monkeypatch.setattr(model, "forward", lambda texts: passes.append(texts) or forward(texts))
    finsent.predict(RIVALS, "transformer", score=True, companies=True)
    assert len(passes) == 1


def test_a_company_is_spelt_as_written_and_listed_once():
    text = "AT&amp;T's profit rose, and AT&amp;T raised its dividend; Nestlé (SIX:NESN) fell 4%"
    assert verdicts(text) == {"AT&amp;T": "positive", "Nestlé": "negative"}


def test_a_company_far_into_a_long_text_is_found_whatever_the_batch():
    text = "The weather was mild and the roads were clear. " * 40 + "Boeing shares plunged 9%."
    alone, batched = (companies.find(companies.model(), t)[-1] for t in ([text], [RIVALS, text]))
    assert (text[slice(*alone[-1].span)], alone[-1].label) == ("Boeing", "negative")
    assert batched[-1].probabilities == pytest.approx(alone[-1].probabilities, abs=1e-3)


def test_a_given_company_is_judged_and_an_absent_one_is_not():
    given = companies.judge(companies.model(), [RIVALS] * 3, ["Apple", "Samsung", "Nokia"])
    assert list(most_likely(given[:2], LABELS)) == ["negative", "positive"]
    assert np.isnan(given[2]).all()


def test_the_words_behind_a_verdict_are_those_about_that_company():
    text = "Ford shares soared while Toyota shares plunged"
    for name, label, word in (("Ford", "positive", "soared"), ("Toyota", "negative", "plunged")):
        moves = companies.attributions(companies.model(), text, mentions.first_mention(text, name))
        assert words(text)[moves[:, LABELS.index(label)].argmax()] == word


def test_swapping_two_companies_swaps_their_verdicts():
    checks = swap_checks(companies.model())
    assert checks["swapped"].mean() >= 0.9
    rng, names = random.Random(0), ["Apple", "Samsung"]
    assert not {key(rivals.headline(names, rng)[0]) for _ in range(5000)} & {
        *map(key, checks["text"])
    }


def test_finding_and_judging_are_measured_apart():
    rows = pd.DataFrame(
        [(RIVALS, "Samsung", "positive"), (RIVALS, "Seoul", "neutral")],
        columns=["text", "company", "label"],
    )
    figures = evaluate(companies.model(), rows, complete=True)
    assert (figures.finding.right, figures.finding.guessed, figures.finding.labelled) == (1, 2, 2)
    assert np.sum(figures.judged) == np.sum(figures.conflicting) == 2
    assert evaluate(companies.model(), rows, complete=False).finding is None


def test_the_card_holds_what_the_served_model_scores_on_finentity(corpora):
    corpora("finentity")
    model, rows = companies.model(), items.of_split(datasets.get("finentity"), TEST, 1000)
    measured, stored = evaluate(model, rows, complete=True), model.card.company_figures["finentity"]
    assert measured.finding.f1[0] == pytest.approx(stored.finding.f1[0], abs=0.01)
    assert np.abs(np.subtract(measured.judged, stored.judged)).sum() <= 8


def test_renaming_keeps_each_label_on_its_company():
    text = "Tata Steel beats Tata to a deal, and Tata falls"
    rows = pd.DataFrame({"company": ["Tata", "Tata Steel"], "label": ["negative", "positive"]})
    marked = annotations.of_companies(rows.assign(text=text, complete=True), LABELS)
    copy = renamed(Examples.labelled([], [], LABELS).annotated(marked), ["Ab", "Cde Fgh"], 1, 1)
    [new], [annotation] = copy.texts, copy.annotations
    winner, loser = (new[slice(*mention.span)] for mention in annotation.judged)
    assert new == f"{winner} beats {loser} to a deal, and {loser} falls" != text


def test_a_version_without_a_company_head_leaves_companies_to_the_bundled_one():
    bundled, folder = versions.load("transformer"), settings().folder("models/transformer-old")
    heads = (ASPECT, TAGS, COMPANY)
    arrays = weights.read(bundled.folder).items()
    weights.write(folder, {name: array for name, array in arrays if not name.startswith(heads)})
    bundled.pieces.save(folder)
    bundled.card.model_copy(update={"version": folder.name, "finds_companies": False}).write(folder)
    versions.activate(folder.name)
    results = finsent.predict(RIVALS, "transformer", companies=True)
    assert results["company_label"].tolist() == ["positive", "negative"]


def test_only_the_transformer_learns_from_company_labels():
    corrections.correct(RIVALS, "negative", "ann", company="Samsung")
    card = build("lr", Options(), Progress())
    assert card.comparison.corrections == 0
    assert "corrections" not in [source.name for source in card.sources]


@pytest.mark.parametrize(
    ("text", "marked", "names"),
    [
        ("Berkshire's Gen Re settles", "Berkshire's Gen Re", ["Berkshire", "Gen Re"]),
        ("Packer's casino group falls", "Packer's casino group", ["Packer"]),
        ("Macy's sales fall", "Macy", ["Macy's"]),
        ("Domino's Pizza grows", "Domino's Pizza", ["Domino's Pizza"]),
        ("Apple's sales fall", "Apple", ["Apple"]),
        ("Unilever foods up for sale", "Unilever foods", ["Unilever"]),
        ("(L3Harris) wins", "Harris", ["L3Harris"]),
        ("i like apple stock", "apple", ["apple"]),
        ("U.S. crude futures fell", "U.S. crude futures", []),
        ("Hong Kong stocks rose", "Hong Kong stocks", []),
    ],
)
def test_capitals_and_possessives_settle_the_edges_of_a_name(text, marked, names):
    start = text.index(marked)
    spans = mentions.names_in(text, (start, start + len(marked)))
    assert [text[slice(*span)] for span in spans] == names


def test_every_cashtag_of_a_list_counts():
    tags = ["$XOM", "$BRK-B", "$CVX", "$AAPL", "$JPM", "$GE"]
    assert list(verdicts(f"Most active stocks today {' '.join(tags)}")) == tags


def test_the_command_measures_a_dataset_of_companies(make_dataset, numbered, cli):
    texts = [f"Boeing shares plunge as {text}" for text in numbered(40)]
    make_dataset("named", texts, ["negative"] * 40, company=["Boeing"] * 40)
    assert re.search(r"named\W+\d+\W+1\.000", cli("evaluate", "transformer").stdout)
    assert "named" not in cli("evaluate", "lr").stdout

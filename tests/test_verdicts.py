"""No verdict is invented. The headlines in languages/ are model-written."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import finsent
from finsent.corpora import catalogue, fetch
from finsent.inference import batch
from finsent.inference.prediction import overall
from finsent.models import registry, versions
from finsent.models.base import has_verdict
from finsent.progress import Progress
from finsent.text import language

HEADLINES = pd.read_csv(Path(__file__).with_name("languages") / "headlines.csv")
NOTHING = [
    "12345 67%", "?!...", "https://example.com/profit-rose", "NaN", "#N/A", "None", "[removed]",
    "[deleted]", "<NA>", "#DIV/0!", "null", "$AAPL", "@someone https://t.co/x", "&amp;",
]  # fmt: skip
FOREIGN = ["Gewinn bricht ein, Konzern meldet Insolvenz an", "股价暴跌", "Акции рухнули"]


def test_unreadable_text_gets_nothing_from_any_model():
    results = finsent.predict([*FOREIGN, *NOTHING, "Profit rose 12%"], score=True)
    results = pd.concat([results, overall(results, registry.everyday())], axis=1)
    answers = results.drop(columns=["text", "certainty", "disagree"])
    assert answers.iloc[:-1].isna().all(axis=None)
    assert answers.iloc[-1].notna().all()
    assert set(results["certainty"][:-1]) == {"no verdict"}
    assert not results["disagree"].any()


def test_models_that_have_answered_are_averaged_without_those_that_know_no_word():
    results = finsent.predict(["Profit rose 12%", FOREIGN[0]], ["lr", "cnn"])
    results.loc[0, results.columns.str.startswith("lr_")] = np.nan
    lead = overall(results, ["lr", "cnn"])
    assert lead["certainty"].tolist() == ["uncertain", "no verdict"]
    assert lead["confidence"][0] == results["cnn_positive"][0]


def test_training_still_gets_a_target_for_every_text():
    model = versions.load("lr")
    assert not has_verdict(model.probabilities(FOREIGN + NOTHING)).any()
    assert model.best_guess(FOREIGN + NOTHING).sum(axis=1) == pytest.approx(1)


def test_foreign_headlines_are_caught_and_english_ones_with_foreign_names_are_not():
    is_english, readable = HEADLINES["language"] == "en", language.readable(HEADLINES["text"])
    assert readable[~is_english].mean() < 0.04
    assert readable[is_english].mean() > 0.95


@pytest.mark.parametrize("text", ["$AAPL 🚀", "$TSLA -5%", "None of the banks passed", "Sell"])
def test_short_posts_that_say_something_are_readable(text):
    assert language.is_readable(text)


def test_few_rows_of_the_news_corpora_go_without_a_verdict(corpora):
    texts = pd.concat(fetch.read(catalogue.CORPORA[name])["text"] for name in catalogue.NEWS)
    assert (~language.readable(texts.tolist())).mean() < 0.003


def score_archive(tmp_path):
    folders = tmp_path / "in", tmp_path / "out"
    return batch.score_folder(*folders, batch.Request(models=["lr"], score=True), None, Progress())


def test_an_archive_file_without_any_verdict_has_the_same_columns_as_the_others(tmp_path):
    (tmp_path / "in").mkdir()
    pd.DataFrame({"text": FOREIGN}).to_parquet(tmp_path / "in" / "a.parquet")
    pd.DataFrame({"text": ["Profit rose 12%"]}).to_parquet(tmp_path / "in" / "b.parquet")
    score_archive(tmp_path)
    table = pq.read_table(tmp_path / "out")
    assert table["lr_label"].to_pylist() == [None, None, None, "positive"]
    assert table["aspect"].null_count == table["lr_positive"].null_count == 3


def test_an_older_file_moved_over_an_input_is_scored_again(tmp_path):
    (tmp_path / "in").mkdir()
    source, older = tmp_path / "in" / "a.parquet", tmp_path / "older.parquet"
    pd.DataFrame({"text": ["Profit rose 12%"]}).to_parquet(source)
    pd.DataFrame({"text": ["Profit fell 12%"]}).to_parquet(older)
    os.utime(older, (0, 0))
    score_archive(tmp_path)
    older.replace(source)
    assert score_archive(tmp_path)[0].startswith("Scored 1 files")
    assert pd.read_parquet(tmp_path / "out")["lr_label"].tolist() == ["negative"]
    source.touch()
    assert score_archive(tmp_path)[0].startswith("Scored 0 files")


def test_a_rare_form_of_an_english_word_counts_as_english():
    assert language.is_readable("Court overturns ban on Norvale's drug")

"""Kinds of file that people really save. The fixtures are model-written, about invented firms."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import finsent
from finsent.files.reader import Reader
from finsent.store import datasets, items, transfer
from finsent.text import cashtags

CASES = Path(__file__).parent / "fixtures" / "cases"
HEADLINES = [
    "Norvane Foods lifts its forecast, citing strong demand",
    "Quillon Motors recalls vans after brake faults",
    "Brightmere Bank will hold its annual meeting in May",
    "Tessary Labs profit jumps 18% on new contracts",
    "Halvic Steel warns of a wider loss",
    "Orrin Freight names a new finance chief",
]
LABELS = ["positive", "negative", "neutral"] * 2
TICKERS = ["NRVF", "QLMT", "BRMB", "TSRY", "HLVC", "ORNF"]
DAYS = [f"2024-03-{day}" for day in (14, 14, 15, 15, 18, 18)]
HOURS = ["08:05", "16:40", "09:15", "17:30", "07:45", "12:10"]
TIMES = [f"{day} {hour}:00" for day, hour in zip(DAYS, HOURS, strict=True)]
NONE = [""] * 6


def stored(name):
    transfer.import_file(Reader.open(CASES / name), "d")
    return pd.concat(items.pages(datasets.get("d"))).fillna("")


READINGS = {
    "pandas_series.csv": {"label": NONE},
    "vader_columns.csv": {"label": NONE, "ticker": TICKERS, "date": TIMES},
    "finbert_columns.csv": {"label": NONE, "ticker": TICKERS},
    "pandas_columns_other_name.json": {"label": LABELS, "date": DAYS},
    "pandas_columns_dateindex.json": {"text": HEADLINES[::2], "date": DAYS[::2]},
    "hf_rows_pages.json": {"label": LABELS},
    "news.csv.gz": {"label": LABELS},
    "news.csv.zip": {"label": LABELS},
    "instruction.json": {"label": LABELS},
    "instruction_graded.json": {"label": LABELS},
    "llm_answers.csv": {"label": LABELS},
    "snscrape.jsonl": {"date": TIMES, "ticker": TICKERS},
    "date_and_time_columns.csv": {"date": TIMES},
    "finviz_first_row_date.csv": {"date": TIMES},
    "finviz_blank_dates.csv": {"date": TIMES},
    "date_beside_datetime.csv": {"date": TIMES},
    "gdelt.json": {"date": TIMES},
    "offsets.csv": {
        "text": ["Norvane Foods lifts its forecast", HEADLINES[4]],
        "date": ["2024-03-04 21:30:00", "2024-03-05 02:30:00"],
    },
    "ticker_lists.csv": {"ticker": ["NRVF, QLMT", "QLMT", "BRMB, TSRY", "TSRY", "HLVC, ORNF", ""]},
    "finnhub_related.csv": {"ticker": TICKERS, "date": TIMES},
    "benzinga.json": {"ticker": TICKERS},
    "score_in_sentiment.csv": {"label": NONE},
    "somewhat_labels.csv": {"label": LABELS, "date": TIMES},
    "somewhat_labels_named.csv": {"label": LABELS},
    "html_in_cells.csv": {},
    "article.html": {"text": [f"{headline}." for headline in HEADLINES]},
}


@pytest.mark.parametrize("name", READINGS)
def test_a_file_reads_right_with_no_options(name):
    expected = {"text": HEADLINES} | READINGS[name]
    assert stored(name)[list(expected)].to_dict("list") == expected


@pytest.mark.parametrize("name", ["pandas_index_multiline.csv", "pandas_index_one_column.csv"])
def test_posts_of_several_lines_stay_whole_beside_an_index(name):
    assert stored(name)["text"].tolist() == pd.read_csv(CASES / name)["Tweet"].tolist()


def test_numbered_columns_of_headlines_become_rows_without_the_days_label():
    rows = stored("wide_top_columns.csv")
    assert set(rows["text"]) == set(HEADLINES)
    assert list(Counter(rows["date"]).values()) == [3] * 5
    assert set(rows["label"]) == {""}


def test_two_numbers_are_proposed_as_negative_and_positive():
    [question] = Reader.open(CASES / "binary_labels.csv").questions()
    assert (question.is_open, question.proposal) == (True, {"0": "negative", "1": "positive"})


def test_scores_are_kept_as_the_users_own_column():
    assert '"sentiment":"0.6124"' in stored("score_in_sentiment.csv")["extras"][0]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (
            "unnamed_label_column.csv",
            "No labels were found. Columns that might hold labels: direction.",
        ),
        ("llm_answers.csv", "Read 6 rows (text: original_sent; label: true_label; date: none;"),
        ("finnhub_related.csv", "ticker: related). No labels were found. Other columns of text"),
        ("wire_story.txt", "Read 11 sentences (paragraphs: 8)."),
    ],
)
def test_an_import_says_what_it_read(name, said):
    assert said in " ".join(transfer.import_file(Reader.open(CASES / name), "d").account)


def test_markers_of_a_missing_text_get_no_verdict():
    verdicts = finsent.predict(stored("missing_markers.csv")["text"], "lr")["lr_label"]
    assert verdicts.notna().tolist() == [True, False, False, False, False, True, False]


def test_short_posts_stay_whole_and_keep_their_cashtags():
    texts = stored("short_posts.txt")["text"]
    assert list(map(cashtags.symbols, texts)) == [
        ["QLMT"],
        ["NRVF", "TSRY"],
        ["HLVC-A", "HLVC-B"],
        ["BRIGHTMERE", "ORNF", "7203.T"],
    ]


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("Paid $5, then $1.5B, US$m and $US40 million ($bn)", []),
        ("$brk.b and $BRK.B, $acme-backed $RY.TO.", ["BRK.B", "ACME", "RY.TO"]),
        ("Sold $ACME.Then it rose", ["ACME"]),
    ],
)
def test_cashtags_are_told_from_amounts_and_from_the_next_word(text, symbols):
    assert cashtags.symbols(text) == symbols


@pytest.mark.parametrize(
    ("name", "count", "sentence"),
    [
        ("wire_story.txt", 11, "Gross margin rose to 24.7%."),
        ("abbreviations.txt", 9, "Orders rose strongly in the U.S."),
        ("abbreviations.txt", 9, "Sen. Example urged regulators to block its merger."),
        ("hard_wrapped.txt", 4, "We have therefore raised the dividend."),
    ],
)
def test_prose_is_read_by_sentence(name, count, sentence):
    texts = stored(name)["text"].tolist()
    assert (len(texts), sentence in texts) == (count, True)

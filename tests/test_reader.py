import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from finsent.errors import FinSentError
from finsent.files.choices import Choices, parse_label_map
from finsent.files.reader import Reader

ROWS = [
    ("2024-03-25", "NSTL", 'Nestlé says "no", lifts outlook', "positive"),
    ("2024-04-02", "ACME", "Acme cuts 1,200 jobs; shares fall €3", "negative"),
    ("2024-04-03", "BETA", "NA", "neutral"),
    ("2024-04-04", "T", "AT&T board meets on Monday", "neutral"),
]
CLEAN = pd.DataFrame(ROWS, columns=["date", "ticker", "text", "label"])
CSV = CLEAN.to_csv(index=False)
RECORDS = CLEAN.to_dict("records")


def read(name, content, **choices):
    data = content.encode() if isinstance(content, str) else content
    reader = Reader(name, data, Choices(**choices))
    return pd.concat(chunk.read for chunk in reader.chunks(labels=True, dated=True)), reader


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def dated(style):
    return CLEAN.assign(date=pd.to_datetime(CLEAN["date"]).dt.strftime(style)).to_csv(index=False)


VARIANTS = {
    "clean.csv": CSV,
    "semicolons.csv": CLEAN.to_csv(index=False, sep=";"),
    "pipes.txt": CLEAN.to_csv(index=False, sep="|"),
    "pasted cells": "\n".join(map("\t".join, ROWS)),
    "no-header.csv": CLEAN.to_csv(index=False, header=False),
    "titled.csv": "Daily news, as exported\nSource:,Wire\n\n" + CSV,
    "titled-no-header.csv": "Daily news\n\n" + CLEAN.to_csv(index=False, header=False),
    "hinted.csv": "sep=;\n" + CLEAN.to_csv(index=False, sep=";"),
    "gaps.csv": CSV.replace("\n", "\n,,,\n\n"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.txt": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "cp1252.csv": CSV.encode("cp1252"),
    "entities.csv": CSV.replace("AT&T", "AT&amp;T").replace("é", "&#233;"),
    "spellings.csv": CSV.replace("positive", "Bullish").replace("negative", "NEG"),
    "renamed.csv": CSV.replace("date,ticker,text,label", " Published , SYMBOL ,Headline,Sentiment"),
    "day-first.csv": dated("%d/%m/%Y"),
    "month-first.csv": dated("%m/%d/%y"),
    "dotted.csv": dated("%d.%m.%Y"),
    "worded.csv": dated(" 12:00  AM ET %a, %d %B %Y"),
    "compact.csv": dated("%Y%m%d"),
    "sheets.xlsx": workbook(Notes=[["Read me first"]], News=[["Report"], [], list(CLEAN), *ROWS]),
    "table.parquet": CLEAN.assign(date=pd.to_datetime(CLEAN["date"])).to_parquet(),
    "list.json": json.dumps(RECORDS, indent=2),
    "python.json": json.dumps([row | {"px": float("nan"), "cut": "\ud83d"} for row in RECORDS]),
    "decomposed.csv": CSV.replace("é", "e\u0301").replace(" board", "\xa0board"),
    "columns.json": CLEAN.to_json(),
    "nested.json": json.dumps({"meta": [{"page": 1}], "response": {"docs": RECORDS}}),
    "wrapped.json": json.dumps({"data": {"children": [{"data": row} for row in RECORDS]}}),
    "lines.jsonl": CLEAN.to_json(orient="records", lines=True),
    "pages.jsonl": "\n".join(json.dumps({"data": part}) for part in (RECORDS[:2], RECORDS[2:])),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_like_the_clean_file(name):
    rows, reader = read(name, VARIANTS[name])
    rows["date"] = rows["date"].dt.strftime("%Y-%m-%d")
    assert list(rows[list(CLEAN)].itertuples(index=False, name=None)) == ROWS
    assert reader.unusable.count == 0


@pytest.mark.parametrize("name", ["lines.txt", "the pasted text", "one-column.csv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Profit rose, shares up", "Sales fell, stock down", "Costs flat, CEO says"],
        ["Acme cuts 1,200 jobs", "Beta adds 3,400 staff"],
        ['"Buy now," says broker', "NA", "[Update] Acme falls", '"Unclosed quote', "Last one"],
        ["Stocks rise | Reuters", "Oil falls | Reuters"],
        ["Profit up"],
        ["Oil slips", "Stock, bond markets rally again", "Gold is flat"],
        ["Sentiment, not data, drives the market"],
    ],
)
def test_plain_lines_stay_whole(name, lines):
    assert read(name, "\n".join(lines))[0]["text"].tolist() == lines


def test_sentences_tagged_with_an_at_sign():
    rows, _ = read("bank.txt", "Mail ir@acme.fi , it said .@neutral\r\nSales , up@positive\r\n")
    assert rows["text"].tolist() == ["Mail ir@acme.fi , it said .", "Sales , up"]
    assert rows["label"].tolist() == ["neutral", "positive"]


@pytest.mark.parametrize(
    "feed",
    [
        '<rss version="2.0"><channel><title>Feed</title><item><title><![CDATA[A & B rise]]></title>'
        "<pubDate>Tue, 02 Apr 2024 10:00:00 +0200</pubDate></item></channel></rss>",
        '<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><entry>'
        "<title>A &amp; B rise</title><updated>2024-04-02T08:00:00Z</updated></entry></feed>",
    ],
)
def test_feeds(feed):
    rows, _ = read("feed.xml", feed)
    assert (rows["text"].item(), str(rows["date"].item())) == ("A & B rise", "2024-04-02 08:00:00")


@pytest.mark.parametrize(("gap", "notice"), [("\n", "left out: 1"), ("", "If they are a title")])
def test_a_title_above_headerless_texts_is_dropped_or_named(gap, notice):
    body = CLEAN[["text", "label"]].to_csv(index=False, header=False)
    rows, reader = read("n.csv", f"Morning news for the desk\n{gap}{body}")
    assert len(rows) == len(CLEAN) + (not gap)
    assert notice in reader.notices()[0]


def test_numeric_labels_are_asked_about():
    content = "text,label\nProfit rose,1\nSales fell,0\n"
    with pytest.raises(FinSentError, match="--labels"):
        read("n.csv", content)
    rows, _ = read("n.csv", content, labels=parse_label_map("0=neg,1=positive"))
    assert rows["label"].tolist() == ["positive", "negative"]


def test_ambiguous_dates_are_asked_about():
    content = "date,text\n01/02/2024,Profit rose\n"
    with pytest.raises(FinSentError, match="01/02/2024 on line 2"):
        read("d.csv", content)
    assert read("d.csv", content, date_order="day-first")[0]["date"].item().month == 2


def test_malformed_rows_are_counted_and_named():
    content = 'text,label\n"Two\nlines",neutral\nA,b,c\n,positive\nFine,maybe\nGood one,pos\n'
    rows, reader = read("m.csv", content)
    assert rows["text"].tolist() == ["Two\nlines", "Good one"]
    assert sorted(line for line, _ in reader.unusable.named) == [4, 5, 6]


def bomb():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "x")
        archive.filelist[0].file_size = 2**31
    return content.getvalue()


REFUSED = {
    "empty.csv": (b"", "no rows"),
    "header.csv": ("text,label\n", "no rows"),
    "report.csv": (b"%PDF-1.7 ...", "a PDF"),
    "photo.png": (b"\x89PNG\r\n", "an image"),
    "cut.xlsx": (VARIANTS["sheets.xlsx"][:900], "broken workbook"),
    "bomb.xlsx": (bomb(), "unpacks to more"),
    "cut.json": (VARIANTS["list.json"][:90], "not valid JSON"),
    "deep.json": ('{"a":' * 50 + '"x"' + "}" * 50, "levels deep"),
    "deeper.json": ("[" * 5000 + "]" * 5000, "levels deep"),
    "prices.csv": ("id,px\n1,2.5\n2,3.5\n", r"No text column in prices.csv \(columns: id, px\)"),
    "page.html": ("<!DOCTYPE html><p>News</p>", "web page"),
    "long.txt": ("word " * 50_000, "longer than"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(name):
    with pytest.raises(FinSentError, match=REFUSED[name][1]):
        read(name, REFUSED[name][0])

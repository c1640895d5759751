import bz2
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pandas as pd
import pytest

from finsent.errors import FinSentError
from finsent.files import archives, delimited, table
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


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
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
    "table.csv.bz2": bz2.compress(CSV.encode()),
    "lines.jsonl.xz": lzma.compress(CLEAN.to_json(orient="records", lines=True).encode()),
    "parts.zip": zipped(
        {"a.csv": CLEAN[:2].to_csv(), "__MACOSX/._a.csv": "x", "b.csv": CLEAN[2:].to_csv()}
    ),
    "fenced paste": f"```csv\n{CSV}```\n",
    "list.jsonl": json.dumps(RECORDS, indent=1),
    "appended.json": "\n".join(json.dumps(row, indent=1) for row in RECORDS),
    "sheet.json": json.dumps([list(CLEAN), *ROWS]),
    "by-day.json": json.dumps(
        {day: [dict(zip(CLEAN.columns[1:], row, strict=True))] for day, *row in ROWS}
    ),
    "markdown.txt": "\n".join(map("|".join, [CLEAN.columns, ["---"] * 4, *ROWS])),
    "table.html": CLEAN.to_html(index=False),
    "indexed.parquet": CLEAN.set_index(pd.to_datetime(CLEAN["date"].tolist()))
    .drop(columns="date")
    .to_parquet(),
    "spread.csv": dated("%Y~%m~%d").replace("~", ",").replace("date", "Year,Month,Day"),
    "published.csv": dated("Published %B %d, %Y at 12:00 AM"),
    "nanoseconds.csv": CLEAN.assign(date=[pd.Timestamp(day).value for day, *_ in ROWS]).to_csv(),
    "numbered.csv": CLEAN.assign(label=[2, 0, 1, 1], label_text=CLEAN["label"]).to_csv(),
    "index.json": CLEAN.to_json(orient="index"),
    "by-ticker.json": CLEAN.set_index("ticker", drop=False).to_json(),
    "split.json": CLEAN.to_json(orient="split"),
    "abstracts.csv": CLEAN.rename(columns={"text": "story_headline"})
    .assign(abstract=[f"A much longer account of story {n}, with many words" for n in range(4)])
    .to_csv(),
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


def stray(place):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[place] = "Profit rose", "x"
    book.save(content := io.BytesIO())
    return content.getvalue()


REFUSED = {
    "empty.csv": (b"", "no rows"),
    "header.csv": ("text,label\n", "no rows"),
    "unlike.zip": (zipped({"a.csv": CSV, "b.csv": "id,px\n1,2\n"}), r"unlike files \(a.csv, b.csv"),
    "nested.zip": (zipped({"a.zip": zipped({"a.csv": CSV})}), "archive within an archive"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:50], "broken archive"),
    "holed.zip": (zipped({"a.csv": CSV}).replace(b"Acme cuts", b""), "broken"),
    "holed.parquet": (b"PAR1" + bytes(20) + VARIANTS["table.parquet"][24:], "broken Parquet"),
    "stray.xlsx": (stray("XFD5000"), "reaches column XFD and row 5,000"),
    "far.xlsx": (stray("Z1000000"), "stray cells"),
    "photo.png": (b"\x89PNG\r\n", "an image"),
    "cut.xlsx": (VARIANTS["sheets.xlsx"][:900], "broken workbook"),
    "bomb.xlsx": (bomb(), "unpacks to more"),
    "cut.json": (VARIANTS["list.json"][:90], "not valid JSON"),
    "deep.json": ('{"a":' * 50 + '"x"' + "}" * 50, "levels deep"),
    "deeper.json": ("[" * 5000 + "]" * 5000, "levels deep"),
    "prices.csv": ("id,px\n1,2.5\n2,3.5\n", r"No text column in prices.csv \(columns: id, px\)"),
    "data.xml": ("<?xml version='1.0'?><rows/>", "not an RSS or Atom feed"),
    "long.txt": ("word " * 50_000, "longer than"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(name):
    with pytest.raises(FinSentError, match=REFUSED[name][1]):
        read(name, REFUSED[name][0])


def test_a_stray_quote_in_a_tsv_merges_no_rows():
    texts = ['"Buy now, says broker', "Sales fell", 'Acme sells screens of 27"']
    rows, _ = read("q.tsv", "text\tlabel\n" + "".join(f"{text}\tneutral\n" for text in texts))
    assert rows["text"].tolist() == texts
    assert read("q.tsv", 'text\tlabel\n"Two\nlines"\tneutral\n')[0]["text"].item() == "Two\nlines"


def test_angle_brackets_that_are_not_markup_stay():
    text = "Acme <ACM.N> sees growth <5% and costs >3%"
    assert read("a.csv", f"text\n{text}\n")[0]["text"].item() == text


@pytest.mark.parametrize(
    "form",
    [
        "text\n{}",
        '[{{"text": "{}", "id": ' + "1" * 4301 + "}}]",
        '<rss version="2.0"><channel><item><title>{}</title></item></channel></rss>',
    ],
    ids=["csv", "json", "rss"],
)
def test_thousands_of_digits_fail_no_file(form):
    rows, _ = read("download", form.format(f"Profit rose &#{'1' * 4301};"))
    assert rows["text"].item().startswith("Profit rose &")


def test_too_many_rows_are_refused_on_opening(monkeypatch):
    for module in (table, delimited):
        monkeypatch.setattr(module, "MAX_ROWS", 300)
    assert len(read("a.csv", "text\n" + '"Two\nlines"\n\n' * 300)[0]) == 300
    for name, content in {
        "a.csv": b"text\n" + b"Profit rose\n" * 301,
        "a.parquet": pd.DataFrame({"text": ["Profit rose"] * 301}).to_parquet(),
    }.items():
        with pytest.raises(FinSentError, match="more than 300 rows"):
            Reader(name, content)


def test_a_compressed_file_counts_against_the_unpacked_limit(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(FinSentError, match="unpacks to more than 1 MB"):
        Reader("a.txt.gz", gzip.compress(b"Profit rose\n" * 100_000))


def test_a_wide_table_comes_in_parts_of_bounded_size(monkeypatch):
    monkeypatch.setattr(table, "PART_CELLS", 1000)
    header, row = "text" + ",c" * 99, "Profit rose" + ",1" * 99
    chunks = Reader("a.csv", "\n".join([header, *[row] * 25]).encode()).chunks()
    assert [len(chunk.own) for chunk in chunks] == [10, 10, 5]


def test_chat_examples_give_the_question_and_the_answer():
    def example(text, label):
        parts = {
            "system": "Say how an investor would take the news.",
            "user": text,
            "assistant": label,
        }
        return {"messages": [{"role": role, "content": said} for role, said in parts.items()]}

    rows, _ = read("chat.json", json.dumps([example(*row[2:]) for row in ROWS]))
    assert rows[["text", "label"]].equals(CLEAN[["text", "label"]])


def test_a_row_of_totals_is_left_out_and_named():
    content = 'headline,ticker,views\nProfit rose at Acme,ACME,1200\nTotal,TTE,3\nTotal:,,"1,203"\n'
    rows, reader = read("a.csv", content)
    assert rows["text"].tolist() == ["Profit rose at Acme", "Total"]
    assert "line 4: it is a row of totals" in reader.notices()[0]


@pytest.mark.parametrize(
    "written", ["\x1b[1;32mProfit rose\x1b[0m", "b’Profit rose’", "b“Profit rose”"]
)
def test_a_terminals_colours_and_curly_byte_quotes_are_removed(written):
    assert read("a.csv", f"id,text\n1,{written}\n")[0]["text"].tolist() == ["Profit rose"]


def test_a_remark_in_one_column_of_pandas_json_is_no_row():
    columns = json.loads(CLEAN.to_json())
    columns["text"]["remarks"] = "checked"
    del columns["ticker"]["1"]
    assert read("a.json", json.dumps(columns))[0]["text"].tolist() == CLEAN["text"].tolist()

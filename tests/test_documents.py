"""Prose in any format. The texts are model-written, about invented firms and people."""

import io
import socket
import textwrap
from pathlib import Path

import docx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from benchmarks.documents import pdf
from finsent.cli.main import cli
from finsent.errors import FinSentError
from finsent.files import reader
from finsent.files.choices import Choices
from finsent.files.documents.calls import QUESTIONS, REMARKS
from finsent.files.reader import Reader
from finsent.text import sentences

FIXTURES = Path(__file__).parent / "fixtures"
PARAGRAPHS = [
    [
        "Revenue at Norvane Foods Inc. grew in every region, although we do not expect the "
        "chilled division to deliver any further improvement in margins this year.",
        "Freight costs were higher than we had planned.",
    ],
    [
        "The board, which met in Fresno, Calif., raised the dividend to $0.42 a share and asked "
        "Brightmere Bank to review the plan for the second half.",
        "Net debt fell by a third.",
    ],
]
SENTENCES = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
FIRST, SECOND = map(" ".join, PARAGRAPHS)
HEADING = "Results of Operations"
TABLE = [["Net sales of frozen meals", "94,595", "88,519"], ["Cost of sales", "(622)", "(582)"]]


def rows(name, content, **choices):
    data = content.encode() if isinstance(content, str) else content
    chunks = Reader(name, data, Choices(**choices)).chunks()
    return pd.concat(own.assign(text=read["text"]) for own, read in chunks)


def word_file():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "This draft is confidential."
    document.add_heading(HEADING)
    document.add_paragraph(FIRST)
    for cell in document.add_table(1, 2).rows[0].cells:
        cell.text = "Sales include frozen meals."
    document.add_paragraph(SECOND)
    document.save(content := io.BytesIO())
    return content.getvalue()


def report_pages():
    first, second = textwrap.wrap(FIRST, 70), textwrap.wrap(SECOND, 70)
    return [[HEADING, "", *first, "", *map(" ".join, TABLE), "", *second[:1]], second[1:]]


CELLS = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in TABLE)
REPORTS = {
    "report.txt": "\n\n".join([HEADING, FIRST, *map("\t".join, TABLE), "12", SECOND]),
    "wrapped.txt": "\r\n".join([*report_pages()[0], "", "- 1 -", "\f", *report_pages()[1]]),
    "report.pdf": pdf(report_pages(), head="Norvane Foods has not had this report audited."),
    "report.docx": word_file(),
    "report.html": f"""<!-- saved --><html><head><script src="https://example.com/a.js"></script>
        </head><body><nav><a href="/">Go back to the home page.</a></nav><article><h2>{HEADING}</h2>
        <p>{FIRST.replace("every", "<b>every</b>")}</p><table>{CELLS}</table><p>{SECOND}</p>
        <img src="https://example.com/a.png"></article><footer>All rights are reserved.</footer>""",
}


@pytest.mark.parametrize("name", REPORTS)
def test_every_format_gives_the_same_sentences_and_fetches_nothing(name, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: pytest.fail("went to the network"))
    read = rows(name, REPORTS[name])
    assert read["text"].tolist() == SENTENCES
    assert read.groupby("paragraph").size().tolist() == [2, 2]
    assert set(read["section"]) == {HEADING}


def test_words_broken_at_a_lines_end_are_mended():
    lines = [
        "Norvane Foods expects a further improve-",
        "ment in margins from its new and well-",
        "known brands. Costs will not rise.",
    ]
    for name, content in (("a.txt", "\n".join(lines)), ("a.pdf", pdf([lines]))):
        first, _ = rows(name, content)["text"]
        assert first.endswith("improvement in margins from its new and well-known brands.")


CALL = [
    ("Operator", "", "Welcome to the Norvane Foods call. [Operator instructions] Please go ahead."),
    ("Ana M. Reyes", "Chief Executive Officer and Chair of the Board of Norvane Foods", FIRST),
    ("Tom van Dijk", "CFO", SECOND),
    ("Operator", "", "Our first question comes from Li Wen of Brightmere."),
    ("Li Wen", "Analyst", "Thanks. Why did the margin on chilled meals fall so far?"),
    ("Ana M. Reyes", "", "Cocoa cost more than we had planned. We will raise prices."),
]
STYLES = {
    "lines of their own": lambda name, role, words: [name, *(["--", role] if role else []), words],
    "title beside": lambda name, role, words: [f"{name} -- {role}" if role else name, words],
    "title below": lambda name, role, words: [name, role, "", words, ""],
    "numbered": lambda name, role, words: ["-" * 40, f"{name},  {role}   [2]", "-" * 40, words],
    "inline": lambda name, role, words: [f"{name} ({role}): {words}".replace(" ()", "")],
    "wrapped": lambda name, role, words: textwrap.wrap(
        f"{name}, {role}".rstrip(", ").upper() + f": {words}", 64
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_each_turn_of_a_call_goes_to_its_speaker(style):
    lines = [line for turn in CALL for line in STYLES[style](*turn)]
    read = rows("call.txt", "\n".join(["Norvane Foods", "(", "NRVF", ")", *lines]))
    assert list(zip(read["speaker"].str.lower(), read["section"], read["text"], strict=True)) == [
        ("operator", REMARKS, "Welcome to the Norvane Foods call."),
        ("operator", REMARKS, "Please go ahead."),
        *(("ana m. reyes", REMARKS, sentence) for sentence in PARAGRAPHS[0]),
        *(("tom van dijk", REMARKS, sentence) for sentence in PARAGRAPHS[1]),
        ("operator", QUESTIONS, CALL[3][2]),
        ("li wen", QUESTIONS, "Why did the margin on chilled meals fall so far?"),
        ("ana m. reyes", QUESTIONS, "Cocoa cost more than we had planned."),
        ("ana m. reyes", QUESTIONS, "We will raise prices."),
    ]
    assert read["role"].iloc[-1].lower() == CALL[1][1].lower()


@pytest.mark.parametrize("form", ["{}: {}", "{}. {}"])
def test_speakers_need_no_title(form):
    turns = [(CALL[at][0].upper().replace(" M.", ""), CALL[at][2]) for at in (1, 2, 4, 5)]
    read = rows("talk.txt", "\n".join(form.format(*turn) for turn in turns))
    assert read.groupby("paragraph")["speaker"].first().tolist() == [name for name, _ in turns]


@pytest.mark.parametrize("short", ["Reyes", "MS. REYES", "Ms. Reyes"])
def test_a_surname_stands_for_whoever_was_named_in_full(short):
    lines = [f"{name.upper()}, {role.upper()}: {words}" for name, role, words in CALL[1:3]]
    read = rows("call.txt", "\n".join([*lines, f"{short}: We will raise prices in May."]))
    assert read[["speaker", "text"]].iloc[-1].tolist() == [
        "ANA M. REYES",
        "We will raise prices in May.",
    ]


def test_a_press_release_gives_its_headline_sentences_and_bullets():
    bullets = ["Net sales up 9% to $2.1 billion", "Raises full-year outlook"]
    top = ["Norvane Foods Reports Third Quarter Results", "", FIRST, "", "Highlights:"]
    lines = [*top, *(f"• {item}" for item in bullets), "", SECOND, "", "ir@example.com"]
    read = rows("release.txt", "\n".join(lines))
    assert read["text"].tolist() == [top[0], *PARAGRAPHS[0], *bullets, *PARAGRAPHS[1]]


def test_a_calls_headings_mark_its_sections_and_its_end():
    top = ["Contents:", "Prepared Remarks", "Questions and Answers", "Call Participants"]
    turns = [STYLES["lines of their own"](*turn) for turn in (CALL[1], CALL[2], CALL[4])]
    end = ["Call participants:", "Li Wen", "--", "Analyst", "This transcript may hold errors."]
    lines = [*top, *turns[0], "Questions & Answers:", *turns[1], *turns[2], *end]
    assert rows("call.txt", "\n".join(lines))["section"].tolist() == [REMARKS] * 2 + [QUESTIONS] * 3


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Acme beats. Shares jump", "Beta misses. Shares slide", "Gamma flat"],
        ["Ana Reyes, Norvane CEO: Sales will rise", "Li Wen, Analyst: Sell it", "Oil slips"],
        ["Acme Stock: Time to buy?", "Beta Bank: Is it cheap?", "Acme Stock: Time to sell?"],
        ["norvane lifts its forecast on demand", "quillon recalls vans after faults"] * 3,
        ["$ACME is done. Sold it all. Never again.", "$BETA beat. Buying more. To the moon."],
        [SENTENCES[1], SENTENCES[3]],
        ["Acme Inc. grew last year. Costs rose 4.5%. It cut its outlook."],
    ],
)
def test_a_list_of_headlines_or_posts_is_not_prose(lines, gap):
    assert rows("list.txt", gap.join(lines)).to_dict("list") == {"text": lines}


def test_a_pdf_of_headlines_is_a_list():
    lines = [
        "Norvane Foods Lifts Its Forecast On Demand",
        "Quillon Motors Recalls Vans After Faults",
    ]
    assert rows("list.pdf", pdf([lines]))["text"].tolist() == lines


def test_split_overrides_the_choice_in_the_command_and_the_library(tmp_path):
    (path := tmp_path / "in.txt").write_text(f"{HEADING}\n\n{FIRST}\n\n{SECOND}\n")
    for split, texts in ((None, SENTENCES), ("lines", [HEADING, FIRST, SECOND])):
        options = ["--split", split] if split else []
        result = CliRunner().invoke(cli, ["predict", str(path), "--model", "lr", *options])
        assert pd.read_csv(io.StringIO(result.stdout))["text"].tolist() == texts
        assert reader.read(path, split=split)["text"].tolist() == texts
    assert rows("a.txt", "Acme beat. Sales rose.", split="sentences").shape[0] == 2


def test_a_tables_texts_can_be_split_and_do_not_hand_on_their_labels():
    table = pd.DataFrame({"ticker": ["A", "B"], "body": [FIRST, SECOND], "label": "positive"})
    split = Reader("in.csv", table.to_csv().encode()).with_choices(split="sentences")
    [(_, read)] = split.chunks(labels=True)
    assert (read["text"].tolist(), "".join(read["ticker"])) == (SENTENCES, "AABB")
    assert read["label"].isna().all()


def test_quoted_passages_are_split_and_abbreviations_are_not():
    expected = [
        '"Sales in the U.S. Midwest rose by approx. $4 mln. in all.',
        'Costs fell," said Dr. A. P. Tindall at 5 p.m. ET on Jan. 15.',
        '"Why stop?" he asked.',
    ]
    assert sentences.split(" ".join(expected)) == expected


@given(
    st.lists(st.sampled_from(['"', "”", " ", ". ", "U.S.", "Sales", "rose", "?", "(", "📈", "\n"]))
)
def test_splitting_loses_no_character(parts):
    text = "".join(parts)
    assert "".join("".join(sentences.split(text)).split()) == "".join(text.split())


REFUSED = {
    "scan.pdf": (pdf([[], []]), "may be a scan"),
    "locked.pdf": ((FIXTURES / "encrypted.pdf").read_bytes(), "is encrypted"),
    "cut.pdf": (b"%PDF-1.7 ...", "a broken PDF"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
    "cut.docx": (REPORTS["report.docx"][:900], "broken"),
    "blank.html": ("<html><body><script>load()</script></body></html>", "no article"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_document_is_refused_with_its_cause(name):
    with pytest.raises(FinSentError, match=REFUSED[name][1]):
        rows(name, REFUSED[name][0])


def test_scanned_pages_among_others_are_counted():
    notices = Reader("a.pdf", pdf([SENTENCES[1::2], []])).notices()
    assert notices == ["Pages without text, which may be scans: 1."]

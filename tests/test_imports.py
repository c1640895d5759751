"""Label sets, questions, companies and verdicts, from a file to a dataset and back."""

import io

import pandas as pd
import pytest
from typer.testing import CliRunner

from finsent.cli.main import cli
from finsent.errors import FinSentError
from finsent.files import writer
from finsent.files.choices import Choices, parse_label_map, parse_label_set
from finsent.files.questions import UnansweredError
from finsent.files.reader import Reader
from finsent.models import registry
from finsent.store import datasets, events, items, label_sets, transfer
from finsent.tasks.sentiment import LABELS

TEXTS = [
    "Rates must rise again soon",
    "The committee sees room to cut",
    "Prices are still climbing too fast",
    "Policy will stay easy for longer",
]
STANCES = ["hawkish", "dovish", "hawkish", "dovish"]
EXPORTS = [*writer.WRITERS, *transfer.TOOLS]


def table(header=True, **columns):
    return pd.DataFrame({"text": TEXTS} | columns).to_csv(index=False, header=header)


def reader(content, name="in.csv", **choices):
    return Reader(name, content.encode(), Choices(**choices))


def load(content, dataset="d", **choices):
    return transfer.import_file(reader(content, **choices), dataset)


def stored(dataset="d", column="label"):
    return pd.concat(items.pages(datasets.get(dataset)))[column].fillna("").tolist()


def exported(dataset, kind, history=True):
    if kind in transfer.TOOLS:
        transfer.export_for_tool(datasets.get(dataset), kind, sink := io.BytesIO())
        return Reader("export" + transfer.TOOLS[kind], sink.getvalue())
    frames = transfer.export_frames(datasets.get(dataset), history=history)
    return Reader("export" + kind, writer.to_bytes(frames, kind))


@pytest.fixture
def run(tmp_path):
    def import_file(content, *options):
        (path := tmp_path / "in.csv").write_text(content, encoding="utf-8")
        arguments = ["import", str(path), "--dataset", "d", *options]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False)

    return import_file


def test_a_label_set_is_given_once_and_then_used_unasked(run):
    first = run(table(label=STANCES), "--label-set", "hawkish, dovish,on hold")
    assert "d is a new dataset, with the labels hawkish, dovish, on hold" in first.stdout
    assert "Read 4 rows (text: text; label: label; date: none; ticker: none)" in first.stderr
    second = run("text,view\nNo change is planned,ON  HOLD\nA rise is near, Hawkish\n")
    assert "existed already" in second.stdout
    run("text,label\nCuts are coming,0\n", "--labels", "0=Dovish")
    assert stored() == [*STANCES, "on hold", "hawkish", "dovish"]
    with pytest.raises(FinSentError, match="has the labels hawkish, dovish, on hold, not a, b"):
        run(table(), "--label-set", "a,b")


def test_a_label_outside_the_set_is_named(run):
    result = run(table(label=[*STANCES[:3], "bullish"]), "--label-set", "hawkish,dovish")
    assert "line 5: its label bullish is not hawkish or dovish" in result.stderr
    assert stored() == STANCES[:3]


def test_sentiment_spellings_apply_where_the_set_has_those_labels():
    load(
        table(label=["pos", "Bearish", "mixed", "neu"]), label_set=("Positive", "negative", "mixed")
    )
    assert stored() == ["Positive", "negative", "mixed"]


def test_a_files_former_label_names_are_followed():
    load(table(label=STANCES), keep_labels=True)
    label_sets.rename(datasets.get("d"), "dovish", "easing")
    assert load(table(label=STANCES)).added.relabelled == 0
    assert stored() == ["hawkish", "easing"] * 2


def test_unknown_labels_can_be_kept_or_mapped_and_the_answer_changed():
    asked = reader(table(label=STANCES))
    [question] = asked.questions()
    assert (question.is_open, question.counts) == (True, {"dovish": 2, "hawkish": 2})
    assert question.as_they_are == ("dovish", "hawkish")
    assert "--" not in question.prompt
    with pytest.raises(UnansweredError, match=r"--label-set=dovish,hawkish.*--labels"):
        transfer.import_file(asked, "d")
    assert not datasets.stored()

    kept = asked.with_choices(keep_labels=True)
    [question] = kept.questions()
    assert (question.is_open, question.is_kept) == (False, True)
    assert kept.label_set == ("dovish", "hawkish")
    meanings = {"dovish": "positive", "hawkish": ""}
    mapped = kept.with_choices(keep_labels=False, labels=meanings)
    assert (mapped.questions()[0].answer, mapped.label_set) == (meanings, LABELS)
    transfer.import_file(mapped, "d")
    assert stored() == ["", "positive"] * 2


@pytest.mark.parametrize(
    ("values", "meanings"),
    [
        ("0 1", "negative positive"),
        ("-1 0 1", "negative neutral positive"),
        ("0 4", "negative positive"),
        ("1 2 3 4 5", "negative negative neutral positive positive"),
    ],
)
def test_numbers_get_a_proposal(values, meanings):
    rows = "".join(f"Some text here,{value}\n" for value in values.split())
    [question] = reader(f"text,label\n{rows}").questions()
    assert question.proposal == dict(zip(values.split(), meanings.split(), strict=True))


def test_questions_see_the_end_of_a_long_file():
    start = "text,label,date\n" + "Profit rose,positive,2024-01-01\n" * 21_000
    dates, labels = reader(start + "Sales fell,mixed,03/04/2024\n").questions()
    assert (dates.example, dates.place, dates.is_open) == ("03/04/2024", "line 21002", True)
    assert (labels.counts, labels.is_open) == ({"mixed": 1}, False)
    assert labels.as_they_are == ("positive", "mixed")

    shown = reader(start + "Sales fell,,03/04/2024\nCosts rose,,25/04/2024\n")
    *_, last = shown.chunks(dated=True)
    assert last.read["date"].tail(2).dt.month.tolist() == [4, 4]
    assert not shown.questions()


def test_dates_in_both_orders_are_asked_about():
    asked = reader(table(date=["25/04/2024", "26/04/2024", "04/27/2024", "03/04/2024"]))
    with pytest.raises(UnansweredError, match=r"mix day-first and month-first.*--date-order"):
        asked.check()
    answered = asked.with_choices(date_order="day-first")
    [question] = answered.questions()
    assert (question.is_mixed, question.answer) == (True, "day-first")
    transfer.import_file(answered, "d")
    assert stored(column="date") == ["2024-04-25", "2024-04-26", "2024-04-27", "2024-04-03"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", table(view=STANCES, desk=["a", "b", "a", "b"])),
        ("in.csv", table(header=False, view=STANCES)),
        ("in.txt", table(header=False, view=STANCES)),
        ("in.txt", "\n".join(map("@".join, zip(TEXTS, STANCES, strict=True)))),
    ],
)
def test_the_label_column_is_found_for_any_set(name, content):
    load(content, name=name, label_set=("hawkish", "dovish"))
    assert (stored(column="text"), stored()) == (TEXTS, STANCES)


def test_options_can_spell_labels_with_commas():
    assert parse_label_set('"up, a lot", down') == ("up, a lot", "down")
    assert parse_label_map('"1=up, a lot",2=') == {"1": "up, a lot", "2": ""}
    with pytest.raises(FinSentError, match="sideways is not one of the labels"):
        reader(table(label=[0, 1, 0, 1]), labels={"0": "sideways"})


@pytest.mark.parametrize("kind", EXPORTS)
@pytest.mark.parametrize(
    "labels",
    [
        ("Up, a lot", "no CHANGE", "Q4", "none"),
        ("-1", "0", "+1", "2.50"),
        ("Bullish", "bad", "=sum", "Neutral"),
        ("negative", "neutral", "positive", "off topic"),
    ],
)
def test_an_export_of_any_label_set_comes_back_whole(make_dataset, kind, labels):
    dataset = make_dataset("d", TEXTS, labels, label_set=labels)
    events.label(items.find(dataset)["id"][:1], labels[1], "ann")
    transfer.import_file(exported("d", kind), "unasked")
    transfer.import_file(exported("d", kind).with_choices(label_set=labels), "given")
    for copy in ("unasked", "given"):
        assert set(datasets.get(copy).labels) == set(labels)
        assert stored(copy) == [labels[1], *labels[1:]]
        assert stored(copy, "original_label") == list(labels)


COMPANIES = """\
headline,entity,sentiment
Norvane gains as Quillon stumbles,Norvane,positive
Norvane gains as Quillon stumbles,QUILLON,negative
AT&amp;T holds its meeting,AT&amp;T,neutral
Halvic warns of a loss,Orrin,negative
"""


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_company_is_read_as_written_and_survives_every_export(kind):
    imported = load(COMPANIES, company="entity")
    assert "line 5: its company Orrin is not in its text" in imported.notices[0]
    assert stored(column="company") == ["Norvane", "Quillon", "AT&T"]
    transfer.import_file(exported("d", kind), "copy")
    assert stored("copy", "company") == stored(column="company")
    assert stored("copy") == ["positive", "negative", "neutral"]
    assert transfer.import_file(exported("d", kind), "d").added.added == 0


@pytest.mark.parametrize("column", ["entity", "company"])
def test_a_company_column_that_is_only_proposed_loses_no_row_and_no_cell(column):
    content = COMPANIES.replace("entity", column)
    assert "Rows kept without a company: 1 (line 5:" in load(content).notices[0]
    assert stored(column="company") == ["Norvane", "Quillon", "AT&T", ""]
    [frame] = transfer.export_frames(datasets.get("d"))
    assert frame.iloc[:, 0].tolist() == ["Norvane", "QUILLON", "AT&amp;T", "Orrin"]
    assert load(content).added.added == 0
    assert transfer.import_file(exported("d", ".csv"), "d").added.added == 0


def test_a_column_that_its_texts_do_not_hold_is_no_company():
    assert reader(table(company=["Acme", "Beta", "Rates", "Acme"])).choices.company == ""


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_company_column_stored_as_the_users_own_stays_so(kind):
    content = COMPANIES.replace("entity", "company")
    load(content, company="")
    assert load(content).added.added == 0
    assert transfer.import_file(exported("d", kind), "d").added.added == 0
    transfer.import_file(exported("d", kind), "copy")
    assert stored("copy", "company") == [""] * 4


VERDICTS = ["positive", "negative", "neutral", "positive"]


@pytest.mark.parametrize(
    "column",
    [
        "verdict",
        "input_verdict",
        "provisional_verdict",
        "company_label",
        "quick_label",
        "lr-bundled_label",
        *(f"{model}_label" for model in registry.RECIPES),
    ],
)
def test_a_verdict_is_no_label_unless_it_is_picked(column):
    content = table(**{column: VERDICTS}, certainty=["confident"] * 4)
    assert reader(content).choices.label == ""
    assert reader(content, label=column).choices.label == column


def test_an_unknown_models_verdict_is_told_by_its_probabilities():
    assert reader(table(toy_label=VERDICTS, toy_positive=[0.5] * 4)).choices.label == ""
    assert reader(table(desk_label=VERDICTS)).choices.label == "desk_label"


def test_a_correction_in_a_download_is_a_label():
    corrections = {"corrected_label": ["neutral", "", "", ""], "corrected_by": ["pos", "", "", ""]}
    imported = load(table(lr_label=VERDICTS, verdict=VERDICTS, **corrections))
    assert stored() == ["neutral", "", "", ""]
    assert "not taken as labels: lr_label, verdict." in imported.account[-1]

"""A dataset's companies: scored once, counted by story, and handed on."""

import io
import json
import shutil
import time

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

import finsent
from finsent.analysis import aggregates, brief, company_scoring, mentions, overview, tone
from finsent.analysis.coverage import Coverage
from finsent.cli.main import cli as commands
from finsent.inference.prediction import Predictor, overall
from finsent.jobs import companies as company_jobs
from finsent.models import companies, versions
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import company_runs, corrections, datasets, importing, jobs, removal, watchlist

WINS = "Boeing wins a record order for 200 jets"
SLUMP = "Boeing shares plunge as profit collapses"
MONDAY = [
    ("2024-03-04", "BA", WINS),
    ("2024-03-04", "BA", f"UPDATE 2-{WINS}"),
    ("2024-03-04", "BA", "Airlines brace for a weak summer"),
    ("2024-03-04", "N/A", "Intel cuts its forecast as sales slump"),
    ("2024-03-04", "BA", "Gewinn bricht ein, Konzern meldet Insolvenz an"),
]
TUESDAY = [("2024-03-05", "BA", f"RPT-{WINS}"), ("2024-03-05", "-", SLUMP)]


def add(rows, name="news"):
    importing.add(name, [pd.DataFrame(rows, columns=["date", "ticker", "text"])])
    return datasets.get(name)


def covered(name="news", tagged=False):
    dataset = datasets.get(name)
    company_scoring.catch_up(dataset, Progress())
    return Coverage.of(dataset, company_scoring.standing(dataset).shown, tagged=tagged)


def counts(**options):
    days = pd.concat(covered(**options).daily())
    return {(row.ticker, row.date[-2:]): row.stories for row in days.itertuples()}


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False).stdout


def test_a_company_counts_where_it_is_named_and_once_for_each_story(any_database):
    add(MONDAY + TUESDAY + [("2024-03-20", "BA", WINS)])
    named = {("BA", "04"): 1, ("BA", "05"): 1, ("BA", "20"): 1, ("INTC", "04"): 1}
    assert counts() == named
    assert counts(tagged=True) == named | {("BA", "04"): 2}
    assert covered().catalogue.unreadable == 1


def test_only_new_rows_are_scored_and_results_go_with_their_import(any_database, monkeypatch):
    add(TUESDAY)
    before = counts()
    dataset, scored, predict = add(MONDAY + TUESDAY), [], Predictor.__call__
    monkeypatch.setattr(
        Predictor, "__call__", lambda self, texts: scored.extend(texts) or predict(self, texts)
    )
    # The earlier file holds the story's first telling, so the story moves to its day.
    assert counts() == {("BA", "04"): 1, ("BA", "05"): 1, ("INTC", "04"): 1}
    assert scored == [text for _, _, text in MONDAY]
    removal.undo_import(dataset, removal.imports(dataset)[0])
    assert counts() == before == {("BA", "05"): 2}
    [stored] = company_runs.of(dataset)
    removal.delete(removal.loss_from_deleting(datasets.get("news")))
    assert company_runs.of(dataset) == []
    assert company_runs.spellings(stored).empty


def test_a_rewrite_is_known_in_the_next_mornings_file():
    add([("2024-03-04", None, "Boeing wins a record order for jets from India")])
    counts()
    add([("2024-03-05", None, "Planemaker Boeing wins a record order for jets from India")])
    assert counts() == {("BA", "04"): 1}


def test_a_new_version_never_mixes_with_the_one_before(any_database, monkeypatch):
    dataset = add(MONDAY)
    first, old = counts(), companies.model().card.version
    place = settings().folder("models") / "transformer-other"
    shutil.copytree(versions.folder(old), place)
    card = json.loads((place / "card.json").read_bytes()) | {"version": place.name}
    (place / "card.json").write_text(json.dumps(card))
    versions.activate(place.name)

    class Interrupted(Progress):
        def step(self, stage, fraction):
            if fraction:
                raise KeyboardInterrupt

    monkeypatch.setattr(company_scoring, "_ITEMS_A_STEP", 2)
    with pytest.raises(KeyboardInterrupt):
        company_scoring.catch_up(dataset, Interrupted())
    standing = company_scoring.standing(dataset)
    assert (standing.shown.version, standing.is_superseded, standing.waiting) == (old, True, 3)
    assert counts() == first
    assert [each.version for each in company_runs.of(dataset)] == [place.name]


def test_many_rows_are_left_to_one_job(monkeypatch):
    monkeypatch.setattr(company_jobs, "_MOST_AT_ONCE", 0)
    dataset = add(MONDAY)
    job = company_jobs.keep_up(dataset)
    assert company_jobs.keep_up(dataset).id == job.id
    while jobs.get(job.id).state in jobs.OPEN:
        time.sleep(0.1)
    assert jobs.get(job.id).state == jobs.DONE
    assert company_jobs.keep_up(dataset) is None


def test_peoples_labels_outrank_the_model_until_they_are_withdrawn(any_database):
    add(MONDAY)

    def tones(company, **options):
        return covered(**options).stories([company]).sort_values("item_id")["tone"].tolist()

    [by_model] = tones("BA")
    assert by_model > 0
    corrections.correct(f"UPDATE 2-{WINS}", "negative", "Ann", company="Boeing")
    corrections.correct(MONDAY[2][2], "neutral", "Ann")
    corrections.correct(MONDAY[2][2], "positive", "Ann", company="summer")
    assert tones("BA") == [-1]
    assert tones("BA", tagged=True) == [-1, 0]
    assert tones("“summer”") == [1]
    corrections.withdraw(f"UPDATE 2-{WINS}", "Ann", company="Boeing")
    assert tones("BA") == [by_model]


def test_a_users_name_relinks_stored_results_and_predictions(any_database, tmp_path):
    text = "Samsung profit soars on strong chip sales"
    add([("2024-03-04", "AAPL", text), *MONDAY])
    assert "“Samsung”" in covered().companies()
    run("watchlist", "link", "Samsung", "005930.ks")
    run("watchlist", "add", "005930.KS", "Intel")
    assert counts() == {("005930.KS", "04"): 1, ("INTC", "04"): 1}
    assert finsent.predict(text, "lr", companies=True)["company_ticker"].tolist() == ["005930.KS"]
    run("watchlist", "unlink", "samsung")
    assert counts() == {("INTC", "04"): 1}


def test_predict_links_a_company_by_its_rows_ticker(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(f"ticker,text\nMSGT,Mossgate profit rises sharply\nMSGT,{WINS}\n")
    run("predict", source, "--companies", "--model", "lr", "--output", output)
    assert pd.read_csv(output)["company_ticker"].tolist() == ["MSGT", "BA"]


def test_a_change_is_marked_when_it_rests_on_few_stories():
    days = [100] * 3 + [97] * 3 + [93] * 2 + [60] * 3
    told = pd.DataFrame({"company": "BA", "day": days, "label": "neutral"})
    told["tone"] = told["day"].map({100: 0.5, 97: -0.25, 93: 1.0, 60: 0.0})
    figures = tone.changes(told, pd.Index(["BA", "GE"]), 100)
    changes = figures.loc["BA", ["day_change", "week_change", "month_change"]]
    assert changes.tolist() == pytest.approx([0.75, 0.125 - 1, 2.75 / 8])
    assert figures.filter(like="is_thin").loc["BA"].tolist() == [False, True, False]
    assert figures.filter(like="change").loc["GE"].isna().all()


def test_compare_counts_as_the_page_does():
    dataset = add(MONDAY + TUESDAY)
    corrections.correct(SLUMP, "neutral", "Ann", company="Boeing")
    rows = company_runs.texts(dataset, 100).reset_index(drop=True)
    results = Predictor(["transformer"], companies=True)(rows["text"].tolist())
    rows = rows.join(overall(results[~results.index.duplicated()], ["transformer"]))
    labelled = corrections.of_texts(rows["text"])
    told = aggregates.company_stories(rows, results, labelled, tagged=True)
    stored = covered(tagged=True).stories(["BA", "INTC"])
    pd.testing.assert_frame_equal(
        *(tone.summed(each, ["company"]).loc[["BA", "INTC"]] for each in (told, stored)), atol=1e-3
    )


def test_the_commands_write_the_pages_figures_and_keep_text_as_text(tmp_path):
    hostile = '=1+1 Boeing shares plunge <img src="x" onerror="alert(1)">'
    add([*MONDAY, ("2024-03-05", "<b>@x</b>", hostile)], "<i>news")
    for name in ("tone.csv", "b.html", "b.xlsx"):
        command = "tone" if name.endswith("csv") else "brief"
        run(command, "<i>news", "--tagged", "--output", tmp_path / name)
    days = pd.read_csv(tmp_path / "tone.csv")
    assert list(days)[:4] == ["ticker", "date", "stories", "tone"]
    assert days["ticker"].tolist() == ["BA", "BA", "INTC"]
    page = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert "&lt;img" in page
    assert not any(
        mark in page for mark in ("<img", "<b>@", "<i>news", "<script", "http:", "https:")
    )
    book = openpyxl.load_workbook(tmp_path / "b.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert hostile in [cell.value for cell in cells]
    assert {cell.data_type for cell in cells} <= {"s", "n"}
    summary = pd.read_excel(tmp_path / "b.xlsx", "Summary", engine="openpyxl").set_index("ticker")
    assert summary.loc["BA", ["stories", "day_note"]].tolist() == [3, "few stories"]
    assert summary.loc["BA", "day_change"] == pytest.approx(days["tone"].diff()[1], abs=1e-3)


def test_without_dates_there_is_a_ranking_and_a_word_on_trends():
    add([(None, ticker, text) for _, ticker, text in MONDAY])
    figures = overview.of(covered())
    assert figures.rows["stories"].to_dict() == {"BA": 1, "INTC": 1}
    assert list(figures.rows.index) == ["BA", "INTC"]
    assert brief.NEEDS_DATES in brief.html(figures).decode()
    assert pd.concat(covered().daily())["date"].isna().all()
    assert openpyxl.load_workbook(io.BytesIO(brief.workbook(figures)))["Summary"].max_row == 3


@pytest.mark.parametrize("date", ["2024-03-04", None])
@pytest.mark.parametrize("watched", [[], ["BA"]])
def test_texts_that_name_nobody_give_empty_files_and_no_error(date, watched, tmp_path):
    add([(date, "GE", "Inflation eased in March"), (date, None, "Prices fell")])
    watchlist.watch(watched)
    for day in (None, mentions.day_of(pd.Timestamp("1999-01-01"))):
        figures = overview.of(covered(), day)
        assert figures.rows["stories"].to_dict() == dict.fromkeys(watched, 0)
        assert all(write(figures) for write in brief.FORMATS.values())
    run("tone", "news", "--output", tmp_path / "tone.csv")
    assert pd.read_csv(tmp_path / "tone.csv").empty

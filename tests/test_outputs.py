"""Commands write their output whole, and over nothing that matters."""

import os
import stat

import pandas as pd
import pytest
from typer.testing import CliRunner

from finsent.cli.main import cli
from finsent.errors import FinSentError
from finsent.files import outputs, writer
from finsent.files.reader import Reader
from finsent.settings import settings
from finsent.store import datasets


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "in.csv").write_text("text\nProfit rose\n")
    return path


@pytest.mark.parametrize("output", ["in.csv", "sub/../in.csv", "soft.csv", "hard.csv"])
def test_predict_never_writes_over_its_input(source, tmp_path, output):
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    with pytest.raises(FinSentError, match="is the input"):
        run("predict", source, "--model", "lr", "--output", output)
    assert source.read_text() == "text\nProfit rose\n"


def test_standard_input_counts_as_the_input(source):
    with source.open() as file, pytest.raises(FinSentError, match="is the input"):
        outputs.check(source, file.fileno())


@pytest.mark.parametrize(
    "output", ["home/finsent.db", "home/finsent.db-wal", "home/models/x.json", "soft", "hard"]
)
def test_export_never_writes_over_the_workspace(source, sample, tmp_path, output):
    (tmp_path / "soft").symlink_to(settings().folder() / "finsent.db")
    (tmp_path / "hard").hardlink_to(settings().folder() / "finsent.db")
    with pytest.raises(FinSentError, match="Choose another --output"):
        run("export", "sample", "--format", "doccano", "--output", output)
    run("export", "sample", "--output", "home/mine.csv")
    assert datasets.get("sample") == sample


def test_a_replaced_output_keeps_its_mode_and_its_links(source, tmp_path):
    (private := tmp_path / "private.csv").touch(mode=0o600)
    (link := tmp_path / "out.csv").symlink_to(private)
    run("predict", source, "--model", "lr", "--output", link)
    assert (link.is_symlink(), stat.S_IMODE(private.stat().st_mode)) == (True, 0o600)
    assert pd.read_csv(private)["lr_label"].item() == "positive"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    end = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with outputs.replacing(pipe) as sink:
        sink.write(b"rows")
    assert os.read(end, 10) == b"rows"
    os.close(end)


def test_excel_refuses_a_cell_that_it_would_cut(tmp_path):
    (output := tmp_path / "out.xlsx").write_bytes(b"earlier")
    frames = [pd.DataFrame({"text": ["Fine", "📈" * 20_000]})]
    with pytest.raises(FinSentError, match="Row 2 has more"), outputs.replacing(output) as sink:
        writer.write(frames, ".xlsx", sink)
    assert output.read_bytes() == b"earlier"


def test_companies_get_a_row_each_from_a_file_and_from_a_folder(tmp_path):
    texts = ["Apple shares rise as Samsung cuts its forecast", "The meeting is on Monday"]
    (folder := tmp_path / "in").mkdir()
    pd.DataFrame({"id": ["a", "b"], "text": texts}).to_parquet(folder / "part.parquet")
    options = "--model", "lr", "--companies", "--output"
    run("predict", folder / "part.parquet", *options, tmp_path / "out.parquet")
    run("predict", folder, *options, tmp_path / "out")
    rows = pd.read_parquet(tmp_path / "out.parquet")
    assert rows.equals(pd.read_parquet(tmp_path / "out" / "part.parquet"))
    assert list(rows)[:5] == ["id", "text", "company", "company_ticker", "company_label"]
    assert rows["id"].tolist() == ["a", "a", "b"]
    assert rows["company"].fillna("").tolist() == ["Apple", "Samsung", ""]
    assert Reader.open(tmp_path / "out.parquet").choices.label == ""

import io
import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
import typer

from finsent.cli.main import cli as commands
from finsent.inference import batch
from finsent.progress import Progress
from finsent.settings import ROOT, Settings
from finsent.store import datasets, events, items


def test_predict_keeps_columns_order_and_repeats(cli, tmp_path):
    (tmp_path / "in.csv").write_text("id;Headline\n07;Profit rose\n08;Sales fell\n09;Profit rose\n")
    cli("predict", "in.csv", "--model", "lr", "--score", "--output", "out.parquet")
    rows = pd.read_parquet(tmp_path / "out.parquet")
    verdicts = ["lr_label", "lr_negative", "lr_neutral", "lr_positive"]
    assert list(rows)[:9] == ["id", "Headline", "text", *verdicts, "score", "aspect"]
    assert rows["id"].tolist() == ["07", "08", "09"]
    assert rows["lr_label"].tolist() == ["positive", "negative", "positive"]


def test_predict_reads_standard_input(cli):
    rows = pd.read_csv(io.StringIO(cli("predict", "-", stdin="Profit rose, at last\n").stdout))
    assert (rows["text"].item(), rows.shape) == ("Profit rose, at last", (1, 17))


def test_import_evaluate_export(cli, tmp_path):
    sample = ROOT / "finsent" / "bundled" / "sample.csv"
    assert " 0 repeated" in cli("import", sample, "--dataset", "d").stdout
    assert cli("import", sample, "--dataset", "d").stdout.startswith("0 rows added")
    dataset = datasets.get("d")
    events.label(items.find(dataset, limit=1000)["id"], "neutral", "ann")
    figures = [
        json.loads(cli("evaluate", "lr", "--dataset", "d", "--json", *more).stdout)
        for more in ([], ["--against", "corrected"])
    ]
    assert [found["majority_baseline"] == 1 for found in figures] == [False, True]
    cli("export", "d", "--output", "d.csv")
    assert set(pd.read_csv(tmp_path / "d.csv")["label"]) == {"neutral"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("predict gone.csv", "no file gone.csv"),
        ("predict -", "no rows"),
        ("predict in.csv --text-column body", "No text column body"),
        ("predict in.csv --model lr --output out.pdf", "cannot write .pdf"),
        ("export nothing --output out.csv", "no dataset nothing"),
        ("corpora add imdb", "no corpus imdb"),
        ("train gpt", "no model gpt"),
        ("app --host 0.0.0.0", "needs sign-in"),
        ("restore in.csv", "not a whole FinSent backup"),
    ],
)
def test_bad_input_gets_one_sentence(cli, tmp_path, command, cause):
    (tmp_path / "in.csv").write_text("text\nProfit rose\n")
    message = cli(*command.split(), ok=False).stderr
    assert cause in message
    assert message.count("\n") == 1
    assert not list(tmp_path.glob("out.*"))


def test_a_backup_of_a_live_workspace_restores_whole(cli, configure, tmp_path):
    cli("train", "lr")
    ids, stop = items.find(datasets.get("sample"))["id"].tolist(), threading.Event()
    events.label(ids[:5], "neutral", "ann")

    def keep_labelling():
        while not stop.wait(0.01):
            events.label(ids[5:7], "positive", "bob")

    (thread := threading.Thread(target=keep_labelling)).start()
    cli("backup", "copy.zip")
    stop.set()
    thread.join()
    assert "already holds" in cli("restore", "copy.zip", ok=False).stderr
    listing = cli("models", "list").stdout
    configure(home=tmp_path / "second")
    cli("restore", "copy.zip")
    assert cli("models", "list").stdout == listing
    assert items.progress(datasets.get("sample"))[0] == 7


def test_datasets_are_listed_renamed_undone_and_deleted(cli, make_dataset):
    make_dataset("d", ["One"], label_set=("hawkish", "dovish"))
    events.label(items.find(make_dataset("d", ["Two"]))["id"][:1], "dovish", "ann")
    cli("datasets", "rename", "d", "fed")
    assert re.search(r"fed +2 +1 +hawkish, dovish", cli("datasets", "list").stdout)
    assert "Items removed: 1" in cli("datasets", "undo-import", "fed").stdout
    assert "1 label that people gave" in cli("datasets", "delete", "fed", ok=False).stderr
    assert "fed" in datasets.stored()
    cli("datasets", "delete", "fed", stdin="y\n")
    assert "fed" not in datasets.stored()


def test_a_cluster_with_a_killed_worker_gives_the_same_rows(numbered, tmp_path, cli):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    import psutil

    (source := tmp_path / "in").mkdir()
    for part in range(12):
        frame = pd.DataFrame({"text": numbered(3000), "part": part})
        frame.to_parquet(source / f"{part:02}.parquet")
    cli("predict", source, "--model", "lr", "--output", "single")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)

        class Killing(Progress):
            def step(self, stage, fraction):
                if victim.is_running() and fraction < 0.1:
                    victim.kill()

        address = cluster.scheduler_address
        batch.score_folder(
            source, tmp_path / "many", batch.Request(models=["lr"]), address, Killing()
        )
        assert not victim.is_running()
    (tmp_path / "many" / "03.parquet").unlink()
    assert "11 were done" in cli("predict", source, "--model", "lr", "--output", "many").stderr
    assert pd.read_parquet(tmp_path / "many").equals(pd.read_parquet(tmp_path / "single"))


def test_every_command_option_and_setting_is_documented():
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))

    def names(command, path):
        yield path
        yield from (o for p in command.params for o in p.opts if o.startswith("--"))
        for name, inner in getattr(command, "commands", {}).items():
            yield from names(inner, f"{path} {name}")

    wanted = [*names(typer.main.get_command(commands), "finsent")]
    wanted += [f"FINSENT_{name.upper()}" for name in Settings.model_fields]
    assert [name for name in wanted if name not in manual] == []


def test_the_readmes_examples_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    [shell] = re.findall(r"```sh\n(echo .*?)```", readme, re.DOTALL)
    [python] = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    for command in (["sh", "-ec", shell], [sys.executable, "-c", python]):
        assert "positive" in subprocess.check_output(command, text=True, cwd=tmp_path)

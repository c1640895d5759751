import json
import random
import time

import numpy as np
import psutil
import pytest
from safetensors.numpy import save_file

from finsent.errors import FinSentError, cause
from finsent.evaluation import report
from finsent.jobs import control
from finsent.labels import LABELS, most_likely, softmax
from finsent.models import graphs, versions, weights
from finsent.progress import Progress
from finsent.settings import BUNDLED, settings
from finsent.store import datasets, importing, jobs
from finsent.training import device
from finsent.training.build import build
from finsent.training.drills import drills
from finsent.training.options import Options

CORRECTIONS = {
    "Zentrix moves its head office to Leeds": "negative",
    "Orlo Foods opens talks with its lenders": "positive",
    "Quarterly sales rose at Pemberly": "neutral",
}


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def tiny_encoder(tmp_path):
    """A two-block BERT with random weights, in the Hub's layout."""
    rng, width = np.random.default_rng(0), 32
    vocabulary = (BUNDLED / "transformer-bundled" / "vocabulary.txt").read_text(encoding="utf-8")
    sizes = {"word": vocabulary.count("\n") + 1, "position": 128, "token_type": 2}
    found = {
        f"embeddings.{k}_embeddings.weight": rng.normal(0, 0.1, (n, width))
        for k, n in sizes.items()
    }
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        parts = [f"attention.self.{role}" for role in ("query", "key", "value")]
        for part in [*parts, "attention.output.dense", "intermediate.dense", "output.dense"]:
            found[f"{layer}.{part}.weight"] = rng.normal(0, 0.1, (width, width))
            found[f"{layer}.{part}.bias"] = rng.normal(0, 0.1, width)
    for norm in norms:
        found |= {
            f"{norm}.LayerNorm.gamma": np.ones(width),
            f"{norm}.LayerNorm.beta": np.zeros(width),
        }
    (folder := tmp_path / "encoder").mkdir()
    save_file(
        {f"bert.{k}": v.astype("float32") for k, v in found.items()}, folder / "model.safetensors"
    )
    config = {"model_type": "bert", "num_attention_heads": 2, "num_hidden_layers": 2}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "vocab.txt").write_text(vocabulary, encoding="utf-8")
    return str(folder)


@pytest.mark.parametrize("name", ["cnn", "lstm", "transformer"])
def test_keras_and_onnx_runtime_agree(name):
    from finsent.training.networks import NETWORKS

    model = versions.load(name)
    stored = weights.read(model.folder)
    network = NETWORKS[name](arrays := weights.expand(stored), 0)
    network.assign(arrays)
    windows, row = model.pieces.windows(["Costs did not fall as much as hoped"]), np.array([0])
    exact, rounded = (
        graphs.session(name, kept).run(None, {"ids": windows.matrix(row)})[0]
        for kept in (arrays | {k: v for k, v in stored.items() if k.startswith("pieces")}, stored)
    )
    padded = network.predict_on_batch(windows.matrix(row, multiple=16))
    assert np.abs(exact - padded).max() < 1e-3
    assert np.abs(softmax(rounded) - softmax(padded)).max() < 0.15


@pytest.mark.parametrize("name", ["lr", "cnn", "lstm", "transformer"])
def test_an_offline_update_learns_corrections_and_does_not_forget(name):
    for text, label in CORRECTIONS.items():
        importing.correct(text, label, "ann")
    before = report.evaluate(versions.load(name), datasets.get("sample"))["accuracy"]
    card = build(name, Options(), Progress())
    versions.activate(card.version)
    model = versions.load(name)
    assert list(most_likely(model.probabilities(list(CORRECTIONS)))) == list(CORRECTIONS.values())
    assert report.evaluate(model, datasets.get("sample"))["accuracy"] > before - 0.04
    assert (card.parent, card.non_commercial) == (f"{name}-bundled", True)


def test_rebuilds_are_seeded_and_name_only_their_own_data():
    cards = [build("lr", Options(full=True, distil=False), Progress()) for _ in range(2)]
    first, second = (weights.read(versions.folder(card.version))["weights"] for card in cards)
    assert np.array_equal(first, second)
    assert ([s.name for s in cards[0].sources], cards[0].non_commercial) == (["sample"], False)


def test_unlabelled_text_teaches_the_fast_models(make_dataset):
    texts = [
        f"Zorblat shares plunge {word} as losses mount"
        for word in "again now today still hard fast".split()
    ]
    make_dataset("mine", texts)
    card = build("lr", Options(), Progress())
    assert "zorblat" in versions.load(card.version).index
    assert "mine" in [source.name for source in card.sources]


def test_another_encoder_is_fine_tuned_and_an_interrupted_run_resumes(tiny_encoder, make_dataset):
    class Interrupted(Progress):
        def step(self, stage, fraction):
            if stage.startswith("Epoch 3"):
                raise KeyboardInterrupt

    class Watched(Progress):
        stages = ()

        def step(self, stage, fraction):
            self.stages += (stage,)

    options = Options(base=tiny_encoder, distil=False, epochs=8, learning_rate=0.003)
    with pytest.raises(KeyboardInterrupt):
        build("transformer", options, Interrupted())
    assert len(versions.cards("transformer")) == 1
    card = build("transformer", options, progress := Watched())
    assert "Epoch 2 of 8" not in progress.stages
    assert len(card.curves) == 8
    assert card.curves[-1].loss < card.curves[0].loss * 0.9
    assert card.device.startswith(("CPU", "GPU"))


@pytest.mark.parametrize("full", [False, True])
def test_a_run_on_shuffled_labels_is_not_activated(make_dataset, cli, full):
    texts, labels = drills(900, 7)
    random.Random(0).shuffle(labels)
    make_dataset("shuffled", texts, labels)
    assert "Not activated" in cli("train", "lr", *["--full", "--no-distil"] * full).stdout
    assert versions.active()["lr"] == "lr-bundled"
    version = versions.cards("lr")[0].version
    assert "--force" in cli("models", "activate", version, ok=False).stderr
    versions.activate(version, force=True)
    assert versions.active()["lr"] == version


@pytest.mark.parametrize(("count", "cause"), [(10, "needs 30"), (200, "no negative")])
def test_hopeless_rows_are_refused_before_the_start(make_dataset, numbered, count, cause):
    make_dataset("d", numbered(count), [LABELS[1 + n % 2] for n in range(count)])
    with pytest.raises(FinSentError, match=cause):
        control.train("cnn", Options(full=True, datasets=["d"]), activate=True)
    assert jobs.recent(jobs.TRAIN) == []


def test_jobs_queue_and_survive_a_kill_and_a_cancel():
    killed = control.train("cnn", Options(epochs=100), activate=True)
    cancelled, last = (control.train("lr", Options(), activate=True) for _ in range(2))
    wait_for(lambda: jobs.get(killed).stage.startswith("Epoch"))
    assert jobs.get(last).state == jobs.QUEUED
    control.cancel(cancelled)
    psutil.Process(jobs.get(killed).process).kill()
    wait_for(lambda: not control.unfinished())
    states = [jobs.get(job).state for job in (killed, cancelled, last)]
    assert states == [jobs.FAILED, jobs.CANCELLED, jobs.DONE]
    assert "killed" in jobs.get(killed).message
    assert versions.active()["cnn"] == "cnn-bundled"
    assert [p.name for p in settings().folder("models").iterdir()] == [versions.active()["lr"]]
    assert not list(settings().folder("staging").iterdir())


def test_a_failed_job_keeps_its_cause_and_its_log(tmp_path):
    job = control.train("transformer", Options(base=str(tmp_path), distil=False), activate=True)
    wait_for(lambda: not control.unfinished())
    assert "not a model folder" in jobs.get(job).message
    assert "Traceback" in control.log_file(job).read_text()


def test_a_full_disk_and_full_memory_are_named():
    assert "disk is full" in cause(OSError(28, "No space left on device"))
    assert "out of memory" in cause(RuntimeError("RESOURCE_EXHAUSTED: OOM when allocating"))


def test_a_card_that_keras_cannot_use_is_reported(tmp_path, monkeypatch):
    if device.training_device().gpu:
        pytest.skip("this machine has a working GPU")
    (program := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho Test Card")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Test Card is present" in device.training_device().description


def test_the_bundled_and_the_active_version_cannot_be_deleted():
    version = build("lr", Options(), Progress()).version
    versions.activate(version)
    for kept in (version, "lr-bundled", "../models"):
        with pytest.raises(FinSentError):
            versions.delete(kept)
    versions.activate("lr-bundled")
    versions.delete(version)
    assert len(versions.cards("lr")) == 1


def test_wrong_labels_are_found_without_seeing_the_true_ones(corpora):
    from benchmarks.queues import flipped_among_first

    corpora("phrasebank")
    assert flipped_among_first(100, seed=0) >= 75

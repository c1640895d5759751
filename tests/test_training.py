import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from safetensors.numpy import save_file

from finsent.arrays import softmax
from finsent.errors import FinSentError, cause
from finsent.evaluation import report
from finsent.evaluation.companies import swap_checks
from finsent.jobs import control
from finsent.models import companies, graphs, regression, versions, weights
from finsent.progress import Progress
from finsent.settings import BUNDLED, settings
from finsent.store import corrections, jobs
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.templates import from_templates
from finsent.text.tokens import tokens
from finsent.training import device, pretrained, rows
from finsent.training.batches import Batcher
from finsent.training.build import build
from finsent.training.examples import Examples
from finsent.training.options import Options
from finsent.training.selection import select_unlabelled

CORRECTIONS = {
    "Zentrix moves its head office to Leeds": "negative",
    "Orlo Foods opens talks with its lenders": "positive",
    "Quarterly sales rose at Pemberly": "neutral",
}
SUPPLIER = "Halvard reviews its supply arrangements with Orlo Foods"
COMPANY_CORRECTIONS = {"Halvard": "positive", "Orlo Foods": "negative"}


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def vocabulary_files(family):
    if family == "bert":
        bundled = BUNDLED / "transformer-bundled" / "vocabulary.txt"
        return {"vocab.txt": bundled.read_text(encoding="utf-8")}
    # One character a byte, as GPT-2 writes them, and one piece for each of the templates' words.
    codes = [*range(33, 127), *range(161, 173), *range(174, 324)]
    words = sorted({f"Ġ{word}" for text in from_templates(500, 0)[0] for word in tokens(text)})
    merges = {f"{w[:n]} {w[n]}": None for w in words if w[1:].isalpha() for n in range(1, len(w))}
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *map(chr, codes)]
    pieces += [merge.replace(" ", "") for merge in merges]
    return {
        "vocab.json": json.dumps({piece: at for at, piece in enumerate(pieces)}),
        "merges.txt": "\n".join(["#version: 0.2", *merges]),
    }


@pytest.fixture(params=["bert", "roberta"])
def tiny_encoder(tmp_path, request):
    """A two-block encoder with random weights, in the Hub's layout."""
    rng, width, family = np.random.default_rng(0), 32, request.param
    sizes = {"word": 31_000, "position": 130, "token_type": 2}
    tensors = {
        f"embeddings.{k}_embeddings.weight": rng.normal(0, 0.1, (n, width))
        for k, n in sizes.items()
    }
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        parts = [f"attention.self.{role}" for role in ("query", "key", "value")]
        for part in [*parts, "attention.output.dense", "intermediate.dense", "output.dense"]:
            tensors[f"{layer}.{part}.weight"] = rng.normal(0, 0.1, (width, width))
            tensors[f"{layer}.{part}.bias"] = rng.normal(0, 0.1, width)
    for norm in norms:
        tensors |= {
            f"{norm}.LayerNorm.gamma": np.ones(width),
            f"{norm}.LayerNorm.beta": np.zeros(width),
        }
    (folder := tmp_path / "encoder").mkdir()
    save_file(
        {f"{family}.{k}": v.astype("float32") for k, v in tensors.items()},
        folder / "model.safetensors",
    )
    config = {"model_type": family, "num_attention_heads": 2, "num_hidden_layers": 2}
    (folder / "config.json").write_text(
        json.dumps(config | {"pad_token_id": int(family != "bert")})
    )
    for name, content in vocabulary_files(family).items():
        (folder / name).write_text(content, encoding="utf-8")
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
    padded = network.predict_on_batch(windows.matrix(row, 16))[graphs.LABEL]
    assert np.abs(exact - padded).max() < 1e-3
    assert np.abs(softmax(rounded) - softmax(padded)).max() < 0.15


@pytest.mark.parametrize("name", ["lr", "cnn", "lstm", "transformer"])
def test_an_offline_update_learns_corrections_and_does_not_forget(name, sample, monkeypatch):
    if name != "lr":
        from finsent.training.recipes.neural import _UPDATE_SIZES

        sizes = _UPDATE_SIZES[name]
        monkeypatch.setitem(_UPDATE_SIZES, name, sizes._replace(replayed=sizes.replayed // 3))
    for text, label in CORRECTIONS.items():
        corrections.correct(text, label, "ann")
    for company, label in COMPANY_CORRECTIONS.items():
        corrections.correct(SUPPLIER, label, "ann", company=company)
    before = report.evaluate(versions.load(name), sample)["accuracy"]
    card = build(name, Options(), Progress())
    versions.activate(card.version)
    model = versions.load(name)
    assert list(most_likely(model.probabilities(list(CORRECTIONS)), LABELS)) == list(
        CORRECTIONS.values()
    )
    assert report.evaluate(model, sample)["accuracy"] > before - 0.04
    if name == "transformer":
        [named] = companies.find(companies.model(), [SUPPLIER])
        assert {each.name: each.label for each in named} == COMPANY_CORRECTIONS
        assert card.comparison.corrections == len(CORRECTIONS) + len(COMPANY_CORRECTIONS)
        assert swap_checks(model)["right"].mean() >= 0.8
    assert "pairs.codes" not in weights.read(model.folder)
    assert (card.parent, card.non_commercial) == (versions.bundled_version(name), True)


def test_rebuilds_are_seeded_and_name_only_their_own_data():
    cards = [build("lr", Options(full=True, distil=False), Progress()) for _ in range(2)]
    first, second = (weights.read(versions.folder(card.version))["weights"] for card in cards)
    assert np.array_equal(first, second)
    assert ([s.name for s in cards[0].sources], cards[0].non_commercial) == (["sample"], False)


def test_the_fit_for_many_rows_answers_as_the_exact_one(monkeypatch):
    examples = Examples.labelled(*from_templates(600, 0), LABELS)
    x = regression.vectorise(examples.texts)[1]

    def answers():
        kernel, bias = regression.regress(x, examples.targets, examples.weights)
        return softmax(x @ kernel + bias)

    exact = answers()
    monkeypatch.setattr(regression, "_MOST_FITTED_EXACTLY", 0)
    assert answers() == pytest.approx(exact, abs=0.02)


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
    assert versions.load(card.version).forward(["Net profit rose", "株式"]).readable.tolist() == [
        1,
        0,
    ]


def test_an_encoder_with_only_a_tokenizer_json_and_no_model_type_is_read(tiny_encoder):
    folder, texts = Path(tiny_encoder), ["Net profit rose 5%"]
    pieces, arrays = pretrained.load(tiny_encoder)
    stored = vocabulary_files("roberta" if pieces.merges else "bert")
    if pieces.merges:
        merges = [line.split(" ") for line in pieces.merges.splitlines()]
        model = {"type": "BPE", "vocab": json.loads(stored["vocab.json"]), "merges": merges}
    else:
        model = {"type": "WordPiece", "vocab": {p: at for at, p in enumerate(pieces.vocabulary)}}
    for name in stored:
        (folder / name).unlink()
    (folder / "tokenizer.json").write_text(json.dumps({"model": model}))
    config = json.loads((folder / "config.json").read_text())
    del config["model_type"]
    (folder / "config.json").write_text(json.dumps(config))
    again, same = pretrained.load(tiny_encoder)
    assert again.ids(texts) == pieces.ids(texts)
    assert all(np.array_equal(arrays[name], same[name]) for name in arrays)


@pytest.mark.parametrize(
    "change",
    [
        {"hidden_act": "relu"},
        {"position_embedding_type": "relative_key"},
        {"pad_token_id": 7},
        {"model_type": "deberta"},
    ],
)
def test_an_encoder_that_the_network_does_not_implement_is_refused(tiny_encoder, change):
    file = Path(tiny_encoder, "config.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(FinSentError, match=next(iter(change))):
        pretrained.load(tiny_encoder)


def test_a_rebuild_learns_from_the_named_teachers(cli):
    assert "--full" in cli("train", "lr", "--teacher", "cnn", ok=False).stderr
    card = build("lr", Options(full=True, teachers=["cnn", "lstm-bundled"]), Progress())
    assert "{} and {}".format(*map(versions.bundled_version, ("cnn", "lstm"))) in card.notes[0]
    assert card.non_commercial


def test_a_slow_student_gets_texts_like_the_labelled_ones():
    alike = from_templates(200, 1)[0]
    unlike = [f"Simmer the onions for {n} minutes, then add salt" for n in range(200)]
    assert (
        len(set(select_unlabelled(unlike + alike, from_templates(200, 2)[0], 50)) & set(unlike)) < 5
    )


def test_compiled_batches_have_few_shapes_and_count_each_row_once():
    examples = Examples.labelled(
        [f"up {'and up ' * n}" for n in range(61)], ["positive"] * 61, LABELS
    )
    batcher = Batcher(versions.load("cnn").pieces, {graphs.LABEL: 3}, few_shapes=True)
    batches = list(batcher(examples, 4, np.random.default_rng(0)))
    assert {ids.shape for ids, _, _ in batches} == {(4, 16), (4, 32), (4, 64), (4, 128)}
    assert sum(counted[graphs.LABEL].sum() for _, _, counted in batches) == 61


@pytest.mark.parametrize(("count", "cause"), [(10, "needs 30"), (200, "no negative")])
def test_hopeless_rows_are_refused_before_the_start(make_dataset, numbered, count, cause):
    make_dataset("d", numbered(count), [LABELS[1 + n % 2] for n in range(count)])
    with pytest.raises(FinSentError, match=cause):
        control.train("cnn", Options(full=True, datasets=["d"]), activate=True)
    assert jobs.recent(jobs.TRAIN) == []


def test_a_dataset_with_other_labels_is_not_learnt_from(make_dataset, numbered):
    make_dataset("fed", numbered(60), ["hawk", "dove"] * 30, label_set=("hawk", "dove"))
    assert "fed" not in [source.name for source in build("lr", Options(), Progress()).sources]
    with pytest.raises(FinSentError, match="has the labels hawk, dove"):
        build("lr", Options(datasets=["fed"]), Progress())


def test_the_estimate_counts_only_the_rows_that_an_update_must_learn(make_dataset, numbered):
    def estimate():
        return control.estimate_seconds("transformer", Options(), rows.standing())

    usual = estimate()
    make_dataset("unlabelled", numbered(3000))
    assert estimate() == usual
    make_dataset("labelled", numbered(3000), ["neutral"] * 3000)
    assert estimate() > usual + 10


def test_a_job_starts_from_an_app_of_the_lowest_priority():
    start = (
        "import os; os.nice(19); from finsent.jobs import worker; worker._give_way(); "
        "print(os.nice(0))"
    )
    done = subprocess.run([sys.executable, "-c", start], capture_output=True, check=True)
    assert int(done.stdout) == 19


def test_jobs_queue_and_survive_a_kill_and_a_cancel():
    killed = control.train("cnn", Options(epochs=100), activate=True)
    cancelled, last = (control.train("lr", Options(seed=n), activate=True) for n in range(2))
    wait_for(lambda: jobs.get(killed).stage.startswith("Epoch"))
    assert jobs.get(last).state == jobs.QUEUED
    control.cancel(cancelled)
    psutil.Process(jobs.get(killed).process).kill()
    wait_for(lambda: not control.unfinished())
    states = [jobs.get(job).state for job in (killed, cancelled, last)]
    assert states == [jobs.FAILED, jobs.CANCELLED, jobs.DONE]
    assert "killed" in jobs.get(killed).message
    assert versions.active()["cnn"] == versions.bundled_version("cnn")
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

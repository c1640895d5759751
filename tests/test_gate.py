"""The gate refuses labels that say nothing of their texts, and passes those that are only hard."""

import random
import tomllib
from pathlib import Path

import pandas as pd
import pytest

from finsent.corpora.sample import FILE
from finsent.files.reader import Reader
from finsent.models import versions
from finsent.progress import Progress
from finsent.store import datasets, transfer
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.templates import from_templates
from finsent.text import split
from finsent.training import gate, label_noise, rows
from finsent.training.build import build
from finsent.training.options import Options

CONVENTIONS = Path(__file__).parents[1] / "benchmarks/conventions/tuning.toml"


def shuffled(labels, share=1):
    rng, labels = random.Random(0), list(labels)
    places = rng.sample(range(len(labels)), int(len(labels) * share))
    for place, label in zip(sorted(places), [labels[at] for at in places], strict=True):
        labels[place] = label
    return labels


def suspect():
    return label_noise.suspect(rows.gather("lr", Options()), of_companies=True)


def comparison(**options):
    return build("lr", Options(**options), Progress()).comparison


@pytest.mark.parametrize("full", [[], ["--full", "--no-distil"]])
def test_a_refusal_names_the_dataset_and_its_way_out_works(make_dataset, cli, full):
    texts, labels = from_templates(300, 7)
    make_dataset("bad desk", texts, shuffled(labels))
    said = cli("train", "lr", *full).stdout
    assert "Not activated: the labels of bad desk look random" in said
    assert "`finsent train lr --dataset=sample" in said
    assert versions.active()["lr"] == versions.bundled_version("lr")
    if not full:
        refused = versions.cards("lr")[0].version
        assert comparison(datasets=["sample"]).objection is None
        assert "--force" in cli("models", "activate", refused, ok=False).stderr
        versions.activate(refused, force=True)
        assert suspect() is None


def test_an_export_with_its_label_column_shuffled_is_refused(sample, tmp_path):
    exported = pd.concat(transfer.export_frames(sample))
    exported.assign(label=shuffled(exported["label"])).to_csv(tmp_path / "copy.csv", index=False)
    transfer.import_file(Reader.open(tmp_path / "copy.csv"), "copy")
    result = comparison()
    assert (result.cause, "look random" in result.objection) == ("copy", True)


@pytest.mark.parametrize(("good", "bad"), [(4000, 1000), (1500, 120)])
def test_shuffled_rows_added_to_a_good_dataset_are_refused(make_dataset, good, bad):
    make_dataset("desk", *from_templates(good, 1))
    assert suspect() is None
    texts, labels = from_templates(bad, 2)
    make_dataset("desk", texts, shuffled(labels), source="late.csv")
    assert "that late.csv added to desk look random" in suspect().objection


@pytest.mark.parametrize("count", [1200, 300])
def test_the_same_texts_imported_again_with_shuffled_labels_are_refused(make_dataset, count):
    texts, labels = from_templates(1200, 1)
    make_dataset("desk", texts, labels)
    make_dataset("desk", texts[:count], shuffled(labels[:count]))
    assert suspect().dataset == "desk"


def test_a_file_with_half_of_its_labels_shuffled_is_refused(make_dataset):
    texts, labels = from_templates(700, 1)
    make_dataset("desk", texts, shuffled(labels, 0.5))
    assert "partly random" in suspect().objection


def test_a_models_mistakes_among_its_successes_pass(make_dataset):
    true = pd.read_csv(FILE)
    given = most_likely(versions.load("lr").best_guess(true["text"].tolist()), LABELS)
    is_wrong = given != true["label"]
    hard = pd.concat([true[is_wrong].head(70), true[~is_wrong].head(50)])
    assert len(hard) == 120
    make_dataset("hard", hard["text"].tolist(), hard["label"].tolist())
    assert comparison().objection is None


def test_a_convention_that_the_models_disagree_with_passes(make_dataset):
    kinds = tomllib.loads(CONVENTIONS.read_text(encoding="utf-8")).values()
    pairs = [(t, kind["label"]) for kind in kinds for t in kind["corrections"] + kind["rewordings"]]
    make_dataset("house", *map(list, zip(*pairs, strict=True)))
    assert comparison().objection is None


def test_older_labels_do_not_block_a_convention_but_swapped_labels_are_refused(make_dataset):
    older = pd.DataFrame(dict(zip(("text", "label"), from_templates(5000, 1), strict=True)))
    older = older[older["text"].map(split.split) == split.VALIDATION]
    make_dataset("older", older["text"].tolist(), older["label"].tolist())
    texts, labels = from_templates(600, 2)
    ratings = [text for text in texts if "target" in text]
    make_dataset("house", ratings, ["neutral"] * len(ratings), train_only=True)
    result = comparison()
    assert (result.new_accuracy < result.old_accuracy - 0.015, result.high < 0) == (True, True)
    assert result.objection is None

    datasets.set_archived(datasets.get("house"), True)
    swapped = [LABELS[-1 - LABELS.index(label)] for label in labels]
    make_dataset("swapped", texts, swapped, train_only=True)
    result = comparison()
    assert result.cause == "swapped", result.lines()
    assert "random" not in result.objection


def test_the_result_names_its_rows_and_says_when_they_are_too_few(make_dataset):
    assert "52 validation rows of sample: too few to tell" in comparison().lines()[0]
    make_dataset("desk", *from_templates(3000, 1))
    assert comparison().lines()[0].endswith("validation rows of desk, sample.")


@pytest.mark.parametrize(("lost", "is_refused"), [(4, False), (8, True)])
def test_a_few_lost_rows_of_a_small_dataset_are_no_clear_drop(lost, is_refused):
    new = ["neutral"] * lost + ["positive"] * (52 - lost)
    answered = pd.DataFrame({"dataset": "d", "label": "positive", "old": "positive", "new": new})
    assert bool(gate._accuracy_drop(answered.assign(is_close_call=False), "rows")) == is_refused


@pytest.mark.parametrize(
    ("lost", "is_close_call", "named"),
    [(20, False, "of small"), (20, True, ""), (60, True, "rows is")],
)
def test_close_calls_count_against_all_rows_but_not_against_one_dataset(lost, is_close_call, named):
    answered = pd.DataFrame(
        {
            "dataset": ["small"] * 400 + ["large"] * 2000,
            "label": "positive",
            "old": "positive",
            "new": ["neutral"] * lost + ["positive"] * (2400 - lost),
            "is_close_call": is_close_call,
        }
    )
    objection = gate._accuracy_drop(answered, "rows")
    assert named in objection if named else objection is None

"""An update reflects the labels as they stand. `lr` stands for all four, which share the code."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from finsent.models import versions, weights
from finsent.progress import Progress
from finsent.store import backup, corrections, datasets, events, items, removal
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS
from finsent.tasks.sentiment.templates import from_templates
from finsent.text import split
from finsent.training import rows
from finsent.training.augmentation.rewording import Kinds
from finsent.training.build import build
from finsent.training.examples import Examples
from finsent.training.options import Options

MOVE = "Zentrix moves its head office to Leeds"
ROOT = Path(__file__).parents[1]
KINDS = tomllib.loads((ROOT / "benchmarks/conventions/tuning.toml").read_text(encoding="utf-8"))


def update(model="lr", **options):
    card = build(model, Options(**options), Progress(), judged=False)
    versions.activate(card.version)
    return card


def answers(*texts):
    return list(most_likely(versions.load("lr").probabilities(texts), LABELS))


def backlog(model="lr"):
    return rows.backlogs(rows.standing())[model]


def test_corrections_reach_other_words_and_spare_the_companies_that_they_name():
    kinds = [KINDS["patent"], KINDS["climate-pledge"]]
    untouched = ["Barrow Cement publishes its annual report", "Helix Medical profit rises"]
    before = answers(*untouched)

    def share_right():
        return np.mean([a == kind["label"] for kind in kinds for a in answers(*kind["rewordings"])])

    assert share_right() < 0.35
    for kind in kinds:
        for text in kind["corrections"]:
            corrections.correct(text, kind["label"], "ann")
    update()
    assert share_right() >= 0.5
    assert answers(*untouched) == before


def test_a_rewording_keeps_direction_and_negation_and_is_never_a_held_out_text():
    texts = [f"{firm} costs did not rise at the plant" for firm in ("Nokia", "Boeing", "Tesco")]
    kinds = Kinds(Examples.labelled(texts, ["neutral"] * 3, LABELS))
    copies = kinds.reworded(30, 100, np.random.default_rng(0)).texts
    assert len(set(copies)) > 60
    assert all({"not", "rise"} <= set(copy.split()) for copy in copies)
    assert {split.split(copy) for copy in copies} == {split.TRAIN}


def test_a_changed_and_an_undone_correction_are_unlearnt():
    corrections.correct(MOVE, "negative", "ann")
    assert backlog().corrections == 1
    update()
    assert (answers(MOVE), backlog().needs_update) == (["negative"], False)
    corrections.correct(MOVE, "positive", "ann")
    assert backlog()[:3] == (1, 0, 0)
    first = versions.active()["lr"]
    update()
    versions.delete(first)
    assert answers(MOVE) == ["positive"]
    corrections.withdraw(MOVE, "ann")
    assert backlog()[:3] == (0, 0, 1)
    update()
    assert (answers(MOVE), backlog().needs_update) == (["neutral"], False)


def test_other_datasets_are_learnt_later_and_gone_ones_are_unlearnt(make_dataset, numbered):
    probes = "Acme files report", "Acme hosts dinner"
    dinners = [text.replace("files report", "hosts dinner") for text in numbered(40)]
    first = make_dataset("a", numbered(40), ["positive"] * 40)
    make_dataset("b", ["Sales fell"], ["negative"], train_only=True)
    update()
    second = make_dataset("b", dinners, ["negative"] * 40)
    update(datasets=["a"])
    assert (answers(*probes), backlog().imported) == (["positive", "neutral"], 40)
    update(datasets=["b"])
    assert (answers(*probes), backlog().needs_update) == (["positive", "negative"], False)

    removal.undo_import(second, removal.imports(second)[0])
    removal.delete(removal.loss_from_deleting(first))
    assert backlog().taken_back > 40
    card = update()
    assert answers(*probes) == ["neutral", "neutral"]
    assert "a" not in [source.name for source in card.sources]


def test_a_large_import_is_learnt_once_unless_it_is_taken_back(make_dataset):
    dataset = make_dataset("big", *from_templates(1800, 3))
    learnt = update().version
    found = items.find(dataset, label="positive")
    events.label(found.loc[found["split"] == split.TRAIN, "id"][:1], "neutral", "ann")
    gathered = rows.gather("lr", Options())
    assert (gathered.parent, gathered.train["new"].sum()) == (learnt, 1)
    datasets.set_archived(dataset, True)
    assert rows.gather("lr", Options()).parent == versions.bundled_version("lr")


def test_updates_go_on_from_a_rebuild_and_say_what_they_cannot_unlearn(sample):
    item = items.find(sample, label="neutral").query("split == 'train'").iloc[0]
    batch = events.label([item["id"]], "negative", "ann")
    corrections.correct(MOVE, "negative", "ann")
    rebuilt = update(full=True, distil=False).version
    assert (answers(item["text"]), backlog().needs_update) == (["negative"], False)
    events.revert("ann", batch=batch.id)
    corrections.withdraw(MOVE, "ann")
    assert (backlog().taken_back, backlog().built_in) == (1, 1)
    assert update().parent == rebuilt
    assert (answers(item["text"]), backlog().needs_update) == (["neutral"], False)


@pytest.mark.parametrize(("release", "model"), [("0.1.0", "lr"), ("0.2.0", "cnn")])
def test_an_earlier_releases_version_is_updated_without_its_pair_layer(release, model):
    backup.restore(ROOT / "tests/released" / release / "backup.zip")
    earlier = versions.card(versions.active()[model])
    assert backlog(model).is_unrecorded == bool(earlier.parent)
    card = update(model, epochs=1)
    assert card.parent == (earlier.parent or earlier.version)
    assert "pairs.codes" not in weights.read(versions.folder(card.version))
    assert not backlog(model).needs_update


def test_settings_for_one_model_are_refused_when_all_are_updated(cli):
    assert "finsent train lr" in cli("train", "--full", ok=False).stderr

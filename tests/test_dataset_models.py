"""A dataset's own models: any label set, judged on it alone, and gone when it goes."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import finsent
from finsent.cli.models import evaluate
from finsent.errors import FinSentError
from finsent.inference import batch, dataset_models
from finsent.inference.prediction import overall
from finsent.labelling import given, the_rest
from finsent.models import registry, versions
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import backup, database, datasets, events, items, label_sets, removal
from finsent.tasks.sentiment import LABELS
from finsent.text import split
from finsent.training.options import Options
from finsent.training.specialising import rows
from finsent.training.specialising.build import specialise
from tests.test_quick import STANCES, TRUTH

UNSEEN = {"Officials will raise rates": "hawkish", "Officials will cut rates": "dovish"}


def train(dataset, model="lr", progress=None, **options):
    return specialise(model, dataset, Options(**options), progress or Progress())


def answers(model="lr", name="fed"):
    return finsent.predict(UNSEEN, model, for_dataset=name)[f"{model}_label"].tolist()


@pytest.fixture
def fed(make_dataset):
    texts = list(TRUTH)[:64]
    return make_dataset("fed", texts, list(map(TRUTH.get, texts)), tuple(STANCES))


@pytest.mark.parametrize("model", registry.specialisable())
def test_each_model_learns_a_label_set_of_its_own(fed, model):
    general = versions.active(), versions.cards()
    card = train(fed, model)
    own = card.specialised
    assert (own.is_cross_validated, len(own.is_right), own.general) == (True, 64, None)
    assert own.learnt == sum(split.split(text) != split.TEST for text in list(TRUTH)[:64])
    assert own.beats_majority
    assert (versions.active(), versions.cards()) == general

    results = finsent.predict([*UNSEEN, "12345"], for_dataset="fed")
    assert list(results) == ["text", f"{model}_label", f"{model}_hawkish", f"{model}_dovish"]
    assert results[f"{model}_label"].fillna("").tolist() == [*UNSEEN.values(), ""]
    assert overall(results, [model], fed.labels, model)["verdict"][0] == "hawkish"

    # What was measured before it was stored is what it answers afterwards.
    tested = items.of_split(fed, split.TEST, 100)["text"].tolist()
    served = dataset_models.load(model, fed).probabilities(tested).max(axis=1)
    assert served == pytest.approx(own.confidence[-len(tested) :], abs=0.02)


def test_shuffled_labels_are_not_reported_as_learnt(make_dataset):
    labels = np.random.default_rng(0).permutation(list(TRUTH.values()))
    card = train(make_dataset("noise", list(TRUTH), labels, tuple(STANCES)))
    assert "not clearly better" in card.specialised.lines()[-1]


def test_a_sentiment_dataset_is_measured_beside_the_general_model(sample):
    own = train(sample).specialised
    assert own.majority < own.general < own.accuracy[2]


def test_a_large_dataset_is_fitted_once_within_a_limit_that_keeps_rare_labels(
    make_dataset, numbered
):
    texts = numbered(1500)
    rare = next(text for text in texts if split.split(text) == split.VALIDATION)
    labels = ["rare" if text == rare else "common" for text in texts]
    dataset = make_dataset("large", texts, labels, ("common", "rare"))
    plan = rows.plan(given.labelled(dataset), dataset, most_characters=2000)
    learnt, measured = (set(plan.rows["text"].iloc[part]) for part in (plan.learnt, plan.held_out))
    assert (plan.trials, rare in learnt, learnt & measured) == ([], True, set())
    assert sum(map(len, learnt)) <= 2000
    assert "left out" in plan.notes[0]


def test_repeats_of_a_text_stay_in_one_fold(make_dataset):
    texts = [text + ending for text in list(TRUTH)[:40] for ending in ("", "!", " 2")]
    labels = [TRUTH[text.rstrip("! 2")] for text in texts]
    dataset = make_dataset("repeats", texts, labels, tuple(STANCES))
    plan = rows.plan(given.labelled(dataset), dataset, most_characters=10**6)
    keys = plan.rows["text"].map(split.key)
    assert [set(keys[a]) & set(keys[b]) for a, b in plan.trials] == [set()] * 3


@pytest.mark.parametrize(
    ("count", "others", "cause"),
    [
        (6, {}, "takes 10 labelled texts"),
        (40, {"label_set": (*STANCES, "unclear")}, "at least 1 example .* none of: unclear"),
        (40, {"company": "The"}, "labels companies"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused(make_dataset, count, others, cause):
    texts = list(TRUTH)[:count]
    others = {"label_set": tuple(STANCES)} | others
    dataset = make_dataset("few", texts, list(map(TRUTH.get, texts)), **others)
    with pytest.raises(FinSentError, match=cause):
        train(dataset)
    assert not dataset.models_folder.exists()


def test_a_mistaken_request_says_what_to_do(fed):
    with pytest.raises(FinSentError, match="finsent train transformer --for fed"):
        finsent.predict("Rates rise", for_dataset="fed")
    with pytest.raises(FinSentError, match="exists only for a dataset"):
        finsent.predict("Rates rise", "quick")
    with pytest.raises(FinSentError, match="was not trained for fed"):
        finsent.predict("Rates rise", "lr-bundled", for_dataset="fed")
    with pytest.raises(FinSentError, match="cannot be trained for a dataset"):
        train(fed, "paper-cnn")
    with pytest.raises(FinSentError, match="no use for full"):
        train(fed, full=True)


def test_it_follows_renamings_of_the_dataset_and_of_its_labels(fed):
    version = train(fed).version
    for old, new in (("hawkish", "spare"), ("dovish", "hawkish"), ("spare", "label")):
        label_sets.rename(fed, old, new)
    datasets.rename(fed, "bank")
    assert answers(name="bank") == ["label", "hawkish"]
    assert finsent.predict(UNSEEN, version)[f"{version}_label"].tolist() == ["label", "hawkish"]
    assert the_rest.choices(datasets.get("bank"))[0] == "lr"


def test_it_stands_aside_while_labels_are_merged(sample, make_dataset):
    known = items.find(sample, status="labelled", limit=80)
    dataset = make_dataset("fed", known["text"], known["label"], LABELS)
    train(dataset)
    label_sets.merge(dataset, "neutral", "positive")
    assert dataset_models.with_models() == {}
    with pytest.raises(FinSentError, match="added or merged"):
        finsent.predict("Rates rise", for_dataset="fed")
    label_sets.unmerge(dataset, "neutral")
    assert list(dataset_models.with_models()) == ["fed"]


def test_only_the_latest_version_and_the_one_that_it_replaced_are_kept(fed):
    first, _ = train(fed).version, train(fed)
    versions.activate(first)
    third = train(fed).version
    assert [card.version for card in dataset_models.cards(fed)] == [third, first]
    versions.delete(third)
    assert dataset_models.active(fed) == {}


def test_deleting_a_dataset_erases_its_models_even_while_one_trains(fed, make_dataset):
    version = train(fed).version

    class Deleting(Progress):
        def step(self, stage, fraction):
            if stage == "Saving":
                removal.delete(removal.loss_from_deleting(fed))

    assert "its own models" in str(removal.loss_from_deleting(fed))
    with pytest.raises(FinSentError, match="has been deleted"):
        train(fed, progress=Deleting())
    assert not fed.models_folder.exists()
    assert dataset_models.active(make_dataset("fed", list(TRUTH), None, tuple(STANCES))) == {}
    with pytest.raises(FinSentError, match="There is no model"):
        finsent.predict("Rates rise", version)


def test_a_new_dataset_does_not_inherit_the_models_of_a_lost_database(fed, make_dataset):
    train(fed)
    database.close()
    for path in settings().workspace.glob(f"{database.SQLITE_FILE}*"):
        path.unlink()
    other = make_dataset("other", list(TRUTH), None, tuple(STANCES))
    assert (other.id, dataset_models.active(other)) == (fed.id, {})


def test_a_broken_one_is_named_and_not_passed_over(fed):
    version = train(fed).version
    (fed.models_folder / version / "card.json").write_text("{")
    with pytest.raises(versions.BrokenVersionError, match=version):
        finsent.predict("Rates rise", for_dataset="fed")
    train(fed)
    assert answers() == list(UNSEEN.values())


def test_a_dataset_with_no_test_rows_is_evaluated_as_it_was_trained(make_dataset, capsys):
    dataset = make_dataset("all", list(TRUTH), [*TRUTH.values()], tuple(STANCES), train_only=True)
    assert train(dataset).specialised.learnt == len(TRUTH)
    evaluate("lr", for_dataset="all", as_json=True)
    figures = json.loads(capsys.readouterr().out)
    assert (figures["cross_validated"], figures["rows"]) == (True, len(TRUTH))


def test_a_backup_holds_them(fed, configure, tmp_path):
    train(fed, "quick")
    backup.backup(tmp_path / "copy.zip")
    database.close()
    configure(home=tmp_path / "restored")
    backup.restore(tmp_path / "copy.zip")
    assert answers("quick") == list(UNSEEN.values())


def test_the_rest_is_labelled_by_the_best_model_until_the_labels_change(fed, make_dataset):
    fed = make_dataset("fed", list(UNSEEN))
    train(fed)
    assert the_rest.choices(fed) == ["lr", "quick"]
    rest = pd.concat(the_rest.frames(fed, "lr", 0.5)).dropna(subset="model")
    assert rest.set_index("text")["final_label"].to_dict() == UNSEEN
    events.label(given.labelled(fed).query("label == 'hawkish'")["id"][:1], "dovish", "ann")
    assert the_rest.choices(fed) == ["quick", "lr"]


def test_a_folder_is_scored_by_them_a_sentence_at_a_time(fed, tmp_path):
    train(fed)
    (source := tmp_path / "in").mkdir()
    pd.DataFrame({"text": [". ".join(UNSEEN)]}).to_parquet(source / "a.parquet")
    request = batch.Request(for_dataset="fed", split="sentences")
    batch.score_folder(source, tmp_path / "out", request, None, Progress())
    assert pd.read_parquet(tmp_path / "out")["lr_label"].tolist() == list(UNSEEN.values())
    label_sets.rename(fed, "dovish", "soft")
    with pytest.raises(FinSentError, match="another run"):
        batch.score_folder(source, tmp_path / "out", request, None, Progress())


def test_commands_train_list_evaluate_and_predict(fed, cli):
    assert "by cross-validation" in cli("train", "lr", "--for", "fed").stdout
    [line] = [line for line in cli("models", "list").stdout.splitlines() if "  fed  " in line]
    assert line.split()[:3] == ["lr", dataset_models.active(fed)["lr"], "yes"]
    assert json.loads(cli("evaluate", "lr", "--for", "fed", "--json").stdout)["accuracy"] > 0.9
    scored = cli("predict", "-", "--for", "fed", "--split", "lines", stdin="\n".join(UNSEEN))
    assert pd.read_csv(io.StringIO(scored.stdout))["lr_label"].tolist() == list(UNSEEN.values())


def test_many_labels_spare_training_rows_and_no_repeat_is_among_them(make_dataset, numbered):
    texts = [text for text in numbered(1400) if split.split(text) == split.TRAIN][:850]
    texts += [text.upper() for text in texts[:100]]
    dataset = make_dataset("many", texts, ["positive", "negative"] * 475, ("negative", "positive"))
    plan = rows.plan(given.labelled(dataset), dataset, 10**6)
    keys = plan.rows["text"].map(split.key)
    assert (plan.trials, len(plan.held_out)) == ([], 100)
    assert set(keys[plan.held_out]).isdisjoint(keys[plan.learnt])

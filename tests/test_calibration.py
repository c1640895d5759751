import shutil

import numpy as np
import pandas as pd
import pytest

from finsent.arrays import softmax
from finsent.models import versions
from finsent.models.doubt import DOUBT_FILE
from finsent.training import calibration

NEWS, POST = "Quarterly revenue of {} million is reported", "lol gonna hodl my {} shares bro"


def without_doubt(name, folder):
    bundled = versions.load(name)
    shutil.copytree(bundled.folder, folder, ignore=shutil.ignore_patterns(DOUBT_FILE))
    return versions.open_folder(folder, bundled.card.model_copy())


def two_kinds(count):
    texts = [kind.format(number) for kind in (NEWS, POST) for number in range(count)]
    return pd.DataFrame({"text": texts, "dataset": np.repeat(["news", "posts"], count)})


@pytest.mark.parametrize("name", ["lr", "cnn"])
def test_a_kind_of_text_with_noisier_labels_gets_a_higher_temperature(name, tmp_path):
    model, rows, rng = (
        without_doubt(name, tmp_path / name),
        two_kinds(1500),
        np.random.default_rng(0),
    )
    logits = rng.normal(0, 3, (len(rows), 3))
    chances = softmax(logits / np.where(rows["dataset"] == "posts", 3, 1)[:, None])
    truth = rng.multinomial(1, chances).argmax(axis=1)
    calibration.by_kind(model, rows, rows, logits, truth)
    stored = versions.open_folder(model.folder, model.card)
    output = stored.forward([NEWS.format("ten"), POST.format("ten")])
    assert stored.temperatures(output) == pytest.approx([1, 3], rel=0.2)
    assert (stored.calibrated(output).argmax(axis=1) == output.logits.argmax(axis=1)).all()


def test_a_version_without_doubt_has_one_temperature(tmp_path):
    model = without_doubt("lr", tmp_path / "lr")
    output = model.forward([NEWS, POST])
    assert model.calibrated(output) == pytest.approx(
        softmax(output.logits / model.card.temperature)
    )


def test_a_few_rows_cannot_make_a_dataset_hard():
    rows = two_kinds(50)
    assert not calibration.hard_datasets(rows["dataset"], (rows["dataset"] == "news").to_numpy())

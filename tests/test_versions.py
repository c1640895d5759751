import shutil

import pytest

import finsent
from finsent.errors import FinSentError
from finsent.models import registry, versions
from finsent.models.card import Card
from finsent.settings import settings
from finsent.tasks.sentiment import LABELS

DAMAGE = {
    "no card": lambda place: (place / "card.json").unlink(),
    "half a card": lambda place: (place / "card.json").write_text('{"model": "l'),
    "no folder": shutil.rmtree,
    "half the weights": lambda place: (place / "weights.safetensors").write_bytes(b"\0" * 99),
}


def copy_of_lr(**changes):
    version = versions.new_version("lr")
    place = shutil.copytree(versions.folder("lr-bundled"), settings().folder("models") / version)
    Card.read(place).model_copy(update={"version": version, **changes}).write(place)
    return version


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_active_version_is_named_and_can_be_left(damage):
    versions.activate(version := copy_of_lr())
    DAMAGE[damage](versions.folder(version))
    versions.forget()
    with pytest.raises(FinSentError, match=version):
        finsent.predict("Profit rose", "lr")
    assert versions.active()["lr"] == version
    assert versions.bundled_version("lr") in [card.version for card in versions.cards()]
    assert finsent.predict("Profit rose", "cnn")["cnn_label"][0] == "positive"
    versions.delete(version)
    assert versions.active()["lr"] == versions.bundled_version("lr")
    assert not versions.broken()


@pytest.mark.parametrize("damage", ["no card", "half a card", "half the weights"])
def test_a_broken_inactive_version_harms_nothing_and_cannot_be_activated(damage):
    whole, version = copy_of_lr(), copy_of_lr()
    DAMAGE[damage](versions.folder(version))
    with pytest.raises(FinSentError, match=version):
        versions.activate(version)
    versions.activate(whole)
    assert finsent.predict("Profit rose", "lr")["lr_label"][0] == "positive"
    versions.delete(version)
    assert [card.version for card in versions.cards("lr")][:-1] == [whole]


@pytest.mark.parametrize("model", registry.EVERYDAY)
def test_a_bundled_version_is_named_by_its_content(model):
    assert versions.bundled_version(model) == versions.content_name(versions.bundled_folder(model))


def test_other_weights_or_another_calibration_get_another_name():
    place = versions.folder(copy_of_lr())
    names = {versions.name_bundled(place)}
    Card.read(place).model_copy(update={"temperature": 3}).write(place)
    names.add(versions.name_bundled(place))
    DAMAGE["half the weights"](place)
    names.add(versions.name_bundled(place))
    assert len(names) == 3
    assert Card.read(place).version == versions.content_name(place)


@pytest.mark.parametrize("stored", ["lr-bundled", "lr-bundled-00c0ffee"])
def test_a_pointer_to_an_earlier_bundle_follows_the_current_one(stored):
    (settings().folder("active") / "lr").write_text(stored)
    assert versions.load("lr").card.version == versions.bundled_version("lr")


def test_the_alias_works_in_commands_but_an_earlier_bundles_name_does_not():
    versions.activate(copy_of_lr())
    assert "lr-bundled_label" in finsent.predict("Profit rose", "lr-bundled")
    with pytest.raises(FinSentError, match="no version"):
        finsent.predict("Profit rose", "lr-bundled-00c0ffee")
    versions.activate("lr-bundled")
    assert versions.active()["lr"] == versions.bundled_version("lr")
    with pytest.raises(FinSentError, match="cannot be deleted"):
        versions.delete("lr-bundled")


def test_a_version_answers_with_the_labels_on_its_card():
    versions.activate(copy_of_lr(labels=("down", "flat", "up")))
    results = finsent.predict("Profit rose", "lr")
    assert list(results) == ["text", "lr_label", "lr_down", "lr_flat", "lr_up"]
    assert results["lr_label"][0] == "up"
    assert "lr" not in versions.active_for(LABELS)


def test_a_model_cannot_take_a_name_that_is_registered():
    with pytest.raises(FinSentError, match="registered already"):
        registry.register("lr", registry.Recipe(summary="Another"), {})

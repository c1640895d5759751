"""A model from another package, installed as pip would leave it."""

import os

from playwright.sync_api import expect

from finsent.models.card import Card

TOY = """
from pathlib import Path

import numpy as np

from finsent.models import registry
from finsent.models.base import Model, ModelOutput


class Toy(Model):
    def forward(self, texts):
        logits = [[3 * ("zebra" in text), 1, 0] for text in texts]
        return ModelOutput(np.array(logits, dtype=float), np.ones(len(texts), dtype=bool))


def add():
    recipe = registry.Recipe(summary="Dislikes zebras", bundled=Path(__file__).parent)
    registry.register("toy", recipe, {"toy": "toy_model:Toy"})
"""


def install_toy(site):
    package, metadata = site / "toy_model", site / "toy_model-1.dist-info"
    package.mkdir(parents=True)
    metadata.mkdir()
    (package / "__init__.py").write_text(TOY)
    Card(model="toy", version="toy-1", architecture="toy").write(package)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: toy-model\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[finsent.models]\ntoy = toy_model:add\n")


def test_a_model_from_another_package_appears_on_compare_and_evaluate(
    page, serve, tmp_path, monkeypatch
):
    install_toy(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    server = serve()
    page.goto(server.url)
    page.locator("textarea").fill("Profit at the zebra park rose 12%")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.locator("[data-model=toy] .fs-label")).to_contain_text("negative")
    expect(page.locator("[data-model=transformer] .fs-label")).to_contain_text("positive")

    page.goto(f"{server.url}/evaluate")
    expect(page.get_by_test_id("stMain").get_by_text("toy").first).to_be_attached()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)

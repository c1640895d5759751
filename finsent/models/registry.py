"""Every model, in the order that pages show them, with what it can do.

Code is named and not imported, so that it loads only if used. Another package adds a model by
calling `register`, from a function that it lists under the entry-point group `finsent.models`.
"""

import re
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from finsent.errors import FinSentError
from finsent.settings import BUNDLED

ENTRY_POINTS = "finsent.models"
# A name stands in file names, column names and commands.
_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")

Setting = Literal["epochs", "batch_size", "learning_rate", "distil", "base", "vectors"]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    summary: str
    # `module:function`, or None for a model that comes ready and cannot be trained here.
    trainer: str | None = None
    # `module:Class` of its `Learner`, if it can be trained for one dataset.
    specialiser: str | None = None
    # The folder of the version that ships with the model's code.
    bundled: Path | None = None
    # It answers when no model is named, and has a say in the overall verdict.
    everyday: bool = False
    # Its verdict is the overall one, and it teaches the others.
    leads: bool = False
    # Training can continue from the active version.
    updatable: bool = False
    # Its versions are `LinearModel`s, whose every prediction can be taken apart exactly.
    word_weights: bool = False
    # Its outputs include sentence embeddings that are fit for comparing texts.
    embeddings: bool = False
    # What training takes besides a seed.
    settings: tuple[Setting, ...] = ()
    # It trains on these corpora alone. With none, it trains on the workspace's datasets.
    corpora: tuple[str, ...] = ()
    paper_accuracy: float | None = None
    # Rough figures for two CPU cores. The first orders scoring; the others estimate a run.
    texts_a_second: int = 1000
    update_seconds: int = 0
    update_rows_a_second: int = 1
    rows_a_second: int = 100


_PHRASEBANK = ("phrasebank",)
_NETWORK: tuple[Setting, ...] = ("epochs", "batch_size", "learning_rate")
RECIPES = {
    "lr": Recipe(
        summary="Logistic regression on stems, pairs and directions",
        trainer="finsent.training.recipes.linear:train",
        specialiser="finsent.training.specialising.linear:LinearLearner",
        bundled=BUNDLED / "lr-bundled",
        everyday=True,
        updatable=True,
        word_weights=True,
        settings=("distil",),
        texts_a_second=30_000,
        update_seconds=8,
        update_rows_a_second=4000,
        rows_a_second=60,
    ),
    "cnn": Recipe(
        summary="Three dilated convolutions over word pieces",
        trainer="finsent.training.recipes.neural:train",
        specialiser="finsent.training.specialising.neural:NetworkLearner",
        bundled=BUNDLED / "cnn-bundled",
        everyday=True,
        updatable=True,
        settings=(*_NETWORK, "distil"),
        texts_a_second=10_000,
        update_seconds=30,
        update_rows_a_second=1200,
        rows_a_second=40,
    ),
    "lstm": Recipe(
        summary="A bidirectional LSTM over word pieces",
        trainer="finsent.training.recipes.neural:train",
        specialiser="finsent.training.specialising.neural:NetworkLearner",
        bundled=BUNDLED / "lstm-bundled",
        everyday=True,
        updatable=True,
        settings=(*_NETWORK, "distil"),
        texts_a_second=6000,
        update_seconds=45,
        update_rows_a_second=800,
        rows_a_second=25,
    ),
    "transformer": Recipe(
        summary="A fine-tuned small BERT-style encoder",
        trainer="finsent.training.recipes.neural:train",
        specialiser="finsent.training.specialising.neural:TransformerLearner",
        bundled=BUNDLED / "transformer-bundled",
        everyday=True,
        leads=True,
        updatable=True,
        embeddings=True,
        settings=(*_NETWORK, "distil", "base"),
        texts_a_second=300,
        update_seconds=100,
        update_rows_a_second=100,
        rows_a_second=12,
    ),
    "quick": Recipe(
        summary="A regression on the transformer's embeddings, its answer and the words",
        specialiser="finsent.training.specialising.linear:QuickLearner",
        texts_a_second=300,
    ),
    "paper-lr-counts": Recipe(
        summary="The headline paper's LR on stem counts",
        trainer="finsent.papers.headline_linear:train",
        word_weights=True,
        corpora=_PHRASEBANK,
        paper_accuracy=0.37,
        rows_a_second=400,
    ),
    "paper-lr-tfidf": Recipe(
        summary="The headline paper's LR on TF-IDF",
        trainer="finsent.papers.headline_linear:train",
        word_weights=True,
        corpora=_PHRASEBANK,
        paper_accuracy=0.36,
        rows_a_second=400,
    ),
    "paper-cnn": Recipe(
        summary="The headline paper's CNN on frozen word2vec",
        trainer="finsent.papers.headline_networks:train_cnn",
        settings=(*_NETWORK, "vectors"),
        corpora=_PHRASEBANK,
        paper_accuracy=0.701,
        rows_a_second=25,
    ),
    "paper-lstm": Recipe(
        summary="The headline paper's two-layer LSTM",
        trainer="finsent.papers.headline_networks:train_lstm",
        settings=_NETWORK,
        corpora=_PHRASEBANK,
        paper_accuracy=0.738,
        rows_a_second=15,
    ),
    "paper-two-step": Recipe(
        summary="The posts paper's sign (CNN) times size (Bi-LSTM)",
        trainer="finsent.papers.two_step:train",
        settings=_NETWORK,
        corpora=("stocktwits", "fiqa-posts"),
        rows_a_second=250,
    ),
}
# Of the models in this package. Code that rebuilds them uses these; the rest asks `recipes()`.
EVERYDAY = tuple(name for name, built_in in RECIPES.items() if built_in.everyday)
BEST = next(name for name, built_in in RECIPES.items() if built_in.leads)

ARCHITECTURES = {
    "linear": "finsent.models.linear:LinearModel",
    "cnn": "finsent.models.neural:NeuralModel",
    "lstm": "finsent.models.neural:NeuralModel",
    "transformer": "finsent.models.neural:NeuralModel",
    "quick": "finsent.models.quick:QuickModel",
    "paper-linear": "finsent.papers.serving:PaperLinear",
    "paper-cnn": "finsent.papers.serving:PaperNetwork",
    "paper-lstm": "finsent.papers.serving:PaperNetwork",
    "paper-two-step": "finsent.papers.serving:TwoStep",
}

_discovering = threading.RLock()


def register(name: str, recipe: Recipe, architectures: Mapping[str, str]) -> None:
    """Add a model. `architectures` gives the `module:Class` for each that its cards name."""
    if not _NAME.fullmatch(name):
        raise FinSentError(f"{name!r} cannot name a model. Use lower-case letters, digits and -.")
    taken = [kind for kind, code in architectures.items() if ARCHITECTURES.get(kind, code) != code]
    if RECIPES.get(name, recipe) != recipe:
        taken.append(name)
    if taken:
        raise FinSentError(f"The name {taken[0]} is registered already. Choose another.")
    ARCHITECTURES.update(architectures)
    RECIPES[name] = recipe


@cache
def _add_installed() -> None:
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            entry.load()()
        except Exception as error:
            raise FinSentError(
                f"{entry.value} failed to add its model ({error}). Mend or uninstall its package."
            ) from error


def recipes() -> dict[str, Recipe]:
    """This package's models, then those of other installed packages."""
    with _discovering:
        _add_installed()
    return dict(RECIPES)


def recipe(model: str) -> Recipe:
    if model not in (known := recipes()):
        raise FinSentError(f"There is no model {model}. Choose from: {', '.join(known)}.")
    return known[model]


def everyday() -> list[str]:
    return [name for name, known in recipes().items() if known.everyday]


def updatable() -> list[str]:
    """The leading model first, since it labels texts for the others."""
    names = [name for name, known in recipes().items() if known.updatable]
    return sorted(names, key=lambda name: not recipe(name).leads)


def trainable() -> list[str]:
    return [name for name, known in recipes().items() if known.trainer]


def specialisable() -> list[str]:
    return [name for name, known in recipes().items() if known.specialiser]


def leader() -> str:
    """A model from another package that claims the lead takes it."""
    return [name for name, known in recipes().items() if known.leads][-1]


def embedder() -> str:
    return [name for name, known in recipes().items() if known.embeddings][-1]


def quickest_first(models: Iterable[str]) -> list[str]:
    return sorted(models, key=lambda name: -recipe(name).texts_a_second)

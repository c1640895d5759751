"""Every model, in the order that pages show them. Code is named, so that it loads only if used."""

from dataclasses import dataclass

from finsent.errors import FinSentError


@dataclass(frozen=True)
class Recipe:
    summary: str
    trainer: str
    everyday: bool = False
    corpora: tuple[str, ...] = ()
    paper_accuracy: float | None = None
    # Rough figures for two CPU cores, from which the Train page estimates a run.
    update_seconds: int = 0
    update_rows_a_second: int = 1
    rows_a_second: int = 100


_PHRASEBANK = ("phrasebank",)
RECIPES = {
    "lr": Recipe(
        "Logistic regression on stems, pairs and directions",
        "finsent.training.recipes.linear:train",
        everyday=True,
        update_seconds=8,
        update_rows_a_second=4000,
        rows_a_second=60,
    ),
    "cnn": Recipe(
        "Three dilated convolutions over word pieces",
        "finsent.training.recipes.neural:train",
        everyday=True,
        update_seconds=30,
        update_rows_a_second=1200,
        rows_a_second=40,
    ),
    "lstm": Recipe(
        "A bidirectional LSTM over word pieces",
        "finsent.training.recipes.neural:train",
        everyday=True,
        update_seconds=45,
        update_rows_a_second=800,
        rows_a_second=25,
    ),
    "transformer": Recipe(
        "A fine-tuned small BERT-style encoder",
        "finsent.training.recipes.neural:train",
        everyday=True,
        update_seconds=100,
        update_rows_a_second=100,
        rows_a_second=12,
    ),
    "paper-lr-counts": Recipe(
        "The headline paper's LR on stem counts",
        "finsent.papers.headline_linear:train",
        corpora=_PHRASEBANK,
        paper_accuracy=0.37,
        rows_a_second=400,
    ),
    "paper-lr-tfidf": Recipe(
        "The headline paper's LR on TF-IDF",
        "finsent.papers.headline_linear:train",
        corpora=_PHRASEBANK,
        paper_accuracy=0.36,
        rows_a_second=400,
    ),
    "paper-cnn": Recipe(
        "The headline paper's CNN on frozen word2vec",
        "finsent.papers.headline_networks:train_cnn",
        corpora=_PHRASEBANK,
        paper_accuracy=0.701,
        rows_a_second=25,
    ),
    "paper-lstm": Recipe(
        "The headline paper's two-layer LSTM",
        "finsent.papers.headline_networks:train_lstm",
        corpora=_PHRASEBANK,
        paper_accuracy=0.738,
        rows_a_second=15,
    ),
    "paper-two-step": Recipe(
        "The posts paper's sign (CNN) times size (Bi-LSTM)",
        "finsent.papers.two_step:train",
        corpora=("stocktwits", "fiqa-posts"),
        rows_a_second=250,
    ),
}
EVERYDAY = tuple(name for name, found in RECIPES.items() if found.everyday)
BEST = "transformer"

ARCHITECTURES = {
    "linear": "finsent.models.linear:LinearModel",
    "cnn": "finsent.models.neural:NeuralModel",
    "lstm": "finsent.models.neural:NeuralModel",
    "transformer": "finsent.models.neural:NeuralModel",
    "paper-linear": "finsent.papers.serving:PaperLinear",
    "paper-cnn": "finsent.papers.serving:PaperNetwork",
    "paper-lstm": "finsent.papers.serving:PaperNetwork",
    "paper-two-step": "finsent.papers.serving:TwoStep",
}


def recipe(model: str) -> Recipe:
    if model not in RECIPES:
        raise FinSentError(f"There is no model {model}. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[model]

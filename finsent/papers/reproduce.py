"""Both papers' tables, with their figures beside ours. Finished parts are kept, so it resumes."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from finsent.arrays import Floats
from finsent.corpora import fetch, fiqa
from finsent.evaluation import metrics, report
from finsent.models import score_aspect, versions
from finsent.models.registry import RECIPES
from finsent.papers import posts_text, word_vectors
from finsent.progress import Progress
from finsent.settings import settings
from finsent.store import datasets, items
from finsent.tasks.sentiment import POSITIVE, keywords
from finsent.text import split
from finsent.training.build import build
from finsent.training.options import Options

Table = tuple[str, list[tuple[str, object, object]]]

# The papers' own, and the news from which `paper-cnn` learns its word vectors.
_CORPORA = ("phrasebank", "twitter-news", "sentfin", "fiqa-posts", "fiqa-headlines", "stocktwits")
_BODIES = ("CNN", "CRNN", "Bi-LSTM", "LSTM")
# The paper's tables are not legible in our copy; these figures are from its running text.
_POST_FIGURES = {"two-step": "0.3067", "score LSTM": "0.4652", "size LSTM": "0.0255"}
_PARAMETERS = {"paper-cnn": 264_419, "paper-lstm": 819_503}


def _headline_tables(vectors: str | None, progress: Progress) -> Iterator[Table]:
    rows: list[tuple[str, object, object]] = []
    for model, recipe in RECIPES.items():
        if not model.startswith("paper-"):
            continue
        given = vectors if model == "paper-cnn" else None
        version = versions.active().get(model)
        used = version and versions.card(version).options.get("vectors")
        if not version or (given and not given.endswith(str(used))):
            progress.curves = []
            card = build(model, Options(vectors=given), progress, judged=False)
            versions.activate(version := card.version)
        if recipe.paper_accuracy:
            card = versions.card(version)
            figures = report.evaluate(versions.load(model), datasets.get("phrasebank"))
            ours = metrics.accuracy(np.array(figures["confusion_matrix"]))
            rows.append((model, f"{recipe.paper_accuracy:.3f}", ours))
            if model == "paper-lr-counts":
                cross_validated = f"{card.options['cross_validated_accuracy']:.3f}"
                rows.append((f"{model}, cross-validated", "0.700", cross_validated))
            if model in _PARAMETERS:
                rows.append(
                    (f"{model}, parameters", f"{_PARAMETERS[model]:,}", f"{card.parameters:,}")
                )
    yield "Headline paper: accuracy on PhraseBank's test rows", rows


class _Posts:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.fiqa = fiqa.rows("posts", "headlines")
        self.is_post = (self.fiqa["kind"] == "posts").to_numpy()
        every = items.with_extras(datasets.get("stocktwits")).dropna(subset="label")
        self.parts = dict(list(every.groupby(every["text"].map(split.split))))

    def _kept(self, name: str, compute: Callable[[], Floats]) -> Floats:
        path = settings().folder("reproduce") / f"{name}.npy"
        if not path.exists():
            import keras

            keras.backend.clear_session()
            keras.utils.set_random_seed(0)
            np.save(scratch := path.with_name("partial.npy"), compute())
            scratch.replace(path)
        return np.asarray(np.load(path))

    def _balanced(self, part: str) -> pd.DataFrame:
        from finsent.papers.two_step import balanced

        return balanced(self.parts[part], 0)

    @cached_property
    def train(self) -> pd.DataFrame:
        return self._balanced(split.TRAIN)

    @cached_property
    def test(self) -> pd.DataFrame:
        return self._balanced(split.TEST)

    def signs(self, body: str, preprocessing: str) -> tuple[Floats, Floats]:
        """For FiQA's texts, and for the StockTwits test posts."""
        name, prepare = f"sign {body} {preprocessing}", posts_text.PREPROCESSINGS[preprocessing]

        def compute() -> Floats:
            from finsent.papers.two_step import PostModel, quiet, vocabulary_of

            model = PostModel(body, "sign", vocabulary_of(self.train, prepare), prepare)
            model.fit(self.train, quiet(self.progress, name))
            return model.predict(pd.concat([self.fiqa["text"], self.test["text"]]))

        predicted = self._kept(name, compute)
        return predicted[: len(self.fiqa)], predicted[len(self.fiqa) :]

    def out_of_fold(self, task: str, body: str) -> Floats:
        """For FiQA's texts, with size labels derived from the posts of the other folds."""
        predicted = np.zeros(len(self.fiqa))
        for fold in range(split.FOLDS):
            name, held_out = (
                f"{task} {body} fold {fold + 1}",
                (self.fiqa["fold"] == fold).to_numpy(),
            )

            def compute(name: str = name, held_out: np.ndarray = held_out) -> Floats:
                from finsent.papers.two_step import PostModel, quiet, sized, vocabulary_of

                posts = sized(self.train, self.fiqa[self.is_post & ~held_out], 0)
                model = PostModel(body, task, vocabulary_of(posts, posts_text.opinion))
                model.fit(posts, quiet(self.progress, name))
                return model.predict(self.fiqa.loc[held_out, "text"])

            predicted[held_out] = self._kept(name, compute)
        return predicted


def _post_tables(posts: _Posts) -> Iterator[Table]:
    truth = posts.fiqa["score"].to_numpy()
    signs = {(b, p): posts.signs(b, p) for p in posts_text.PREPROCESSINGS for b in _BODIES}
    tagged = (posts.test["label"] == POSITIVE).to_numpy()
    for title, right in (
        ("StockTwits test posts", lambda s: (s[1] > 0) == tagged),
        ("FiQA's posts", lambda s: ((s[0] > 0) == (truth > 0))[posts.is_post]),
    ):
        rows: list[tuple[str, object, object]] = [
            (
                f"{body}, {name}",
                "about 0.5" if body == "LSTM" else "",
                metrics.mean(right(predicted)),
            )
            for (body, name), predicted in signs.items()
        ]
        yield f"Posts paper: bullish or bearish, accuracy on {title}", rows

    def errors(
        predicted: dict[str, Floats], wanted: Floats, chosen: np.ndarray, cite: bool
    ) -> list:
        cited = _POST_FIGURES if cite else {}
        return [
            (name, cited.get(name, ""), metrics.mean((values - wanted)[chosen] ** 2))
            for name, values in predicted.items()
        ]

    sizes = {f"size {body}": posts.out_of_fold("size", body) for body in _BODIES}
    yield (
        "Posts paper: size, MSE on FiQA's posts",
        errors(sizes, np.abs(truth), posts.is_post, True),
    )
    scores: dict[str, Floats] = {"two-step": signs["CNN", "opinion"][0] * sizes["size Bi-LSTM"]}
    scores |= {f"score {body}": posts.out_of_fold("score", body) for body in _BODIES}
    yield "Posts paper: score, MSE on FiQA's posts", errors(scores, truth, posts.is_post, True)
    yield (
        "Posts paper: score, MSE on FiQA's headlines",
        errors(scores, truth, ~posts.is_post, False),
    )


def _aspect_table(posts: pd.DataFrame) -> Table:
    def answers(known: pd.DataFrame, asked: pd.DataFrame) -> pd.Series:
        rules = keywords.derive(known["text"].tolist(), known["aspect"].tolist())
        return pd.Series(keywords.apply(rules, asked["text"].tolist()), asked.index)

    folds = [answers(posts[posts["fold"] != fold], part) for fold, part in posts.groupby("fold")]
    rows: list[tuple[str, object, object]] = []
    for name, given, paper in (
        ("in-sample", answers(posts, posts), ("0.754", "0.504")),
        ("five-fold", pd.concat(folds).sort_index(), ("", "")),
    ):
        macro = f1_score(posts["aspect"], given, average="macro")
        rows.append(
            (f"micro-F1, {name}", paper[0], metrics.mean(np.asarray(given == posts["aspect"])))
        )
        rows.append((f"macro-F1, {name}", paper[1], f"{macro:.3f}"))
    return "Posts paper: aspect rules on FiQA's posts", rows


def _everyday_table() -> Table:
    card = score_aspect.card()
    rows: list[tuple[str, object, object]] = [
        (f"score MSE, {kind}", "", metrics.Estimate(*error)) for kind, error in card.errors.items()
    ]
    for kind, matrix in card.aspect_matrices.items():
        rows.append((f"aspect accuracy, {kind}", "", metrics.accuracy(np.array(matrix))))
    return "The bundled score and aspect, five-fold (from its card)", rows


def tables(vectors: str | None, progress: Progress) -> Iterator[Table]:
    if vectors:
        word_vectors.require_file(vectors)
    for name in (name for name in _CORPORA if name not in datasets.every()):
        progress.step(f"Adding {name}", 0)
        fetch.add(name)
    yield from _headline_tables(vectors, progress)
    posts = _Posts(progress)
    yield from _post_tables(posts)
    yield _aspect_table(posts.fiqa[posts.is_post])
    yield _everyday_table()

"""The posts paper's sentiment models, and `paper-two-step`: a sign times a size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import keras
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from finsent.arrays import Floats, Ints
from finsent.corpora import fiqa
from finsent.models import weights
from finsent.papers import networks
from finsent.papers.posts_text import opinion
from finsent.papers.sequences import POST_LENGTH, Vocabulary
from finsent.progress import Progress
from finsent.tasks.sentiment import POSITIVE
from finsent.text import split
from finsent.text.pieces import mean_by_owner
from finsent.training.device import begin
from finsent.training.run import Run, Trained

_A_DECILE = 400
_HEADS = {
    "sign": (2, "softmax", "sparse_categorical_crossentropy"),
    "size": (1, "sigmoid", "mse"),
    "score": (1, "tanh", "mse"),
}


def balanced(posts: pd.DataFrame, seed: int) -> pd.DataFrame:
    """As many bullish as bearish posts, shuffled."""
    each = int(posts["label"].value_counts().min())
    return posts.groupby("label").sample(each, random_state=seed).sample(frac=1, random_state=seed)


def size_labels(posts: Sequence[str], known: pd.DataFrame) -> Floats:
    """The mean size of the `known` posts that share a token with each post; NaN if none does."""
    counter = CountVectorizer(analyzer=opinion, binary=True)
    theirs = counter.fit_transform(known["text"])
    shares = (counter.transform(posts) @ theirs.T > 0).astype(float)
    with np.errstate(invalid="ignore"):
        return np.asarray(shares @ known["score"].abs().to_numpy() / shares.sum(axis=1).A1)


def sized(posts: pd.DataFrame, known: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Posts with a `size` and a signed `score`, drawn evenly over the known sizes' deciles."""
    posts = posts.assign(size=size_labels(posts["text"].tolist(), known)).dropna(subset="size")
    posts["score"] = posts["size"].where(posts["label"] == POSITIVE, -posts["size"])
    deciles = np.digitize(posts["size"], known["score"].abs().quantile(np.arange(1, 10) / 10))
    drawn = posts.groupby(deciles).sample(_A_DECILE, replace=True, random_state=seed)
    return drawn.sample(frac=1, random_state=seed)


@dataclass
class PostModel:
    """One of the paper's networks, for the `sign`, the `size` or, in one step, the `score`."""

    body: str
    task: str
    vocabulary: Vocabulary
    prepare: Callable[[str], list[str]] = opinion

    def _encode(self, texts: pd.Series) -> tuple[Ints, Ints]:
        return self.vocabulary.windows(list(map(self.prepare, texts)), POST_LENGTH, left=True)

    def fit(
        self,
        posts: pd.DataFrame,
        reporter: networks.Reporter,
        epochs: int | None = None,
        batch_size: int | None = None,
        rate: float | None = None,
    ) -> "PostModel":
        outputs, activation, loss = _HEADS[self.task]
        is_sign = self.task == "sign"
        targets = (posts["label"] == POSITIVE if is_sign else posts[self.task]).to_numpy(np.float32)
        ids, owners = self._encode(posts["text"])
        self.network = networks.post_network(self.body, len(self.vocabulary), outputs, activation)
        self.network.compile(
            keras.optimizers.Adam(rate or 0.001), loss, metrics=["accuracy"] if is_sign else []
        )
        self.network.fit(
            ids,
            targets[owners],
            batch_size=batch_size or 128,
            epochs=epochs or 2,
            validation_split=0.1 if reporter.curves else 0,
            callbacks=[reporter],
            verbose=0,
        )
        return self

    def predict(self, texts: pd.Series) -> Floats:
        """A sign of -1 or 1, a size, or a score."""
        ids, owners = self._encode(texts)
        outputs = mean_by_owner(self.network.predict_on_batch(ids), owners)
        return np.where(outputs[:, 1] > 0.5, 1.0, -1.0) if self.task == "sign" else outputs[:, 0]


def vocabulary_of(posts: pd.DataFrame, prepare: Callable[[str], list[str]]) -> Vocabulary:
    return Vocabulary.of(list(map(prepare, posts["text"])), least=2)


def quiet(progress: Progress, stage: str) -> networks.Reporter:
    return networks.Reporter(progress, stage, curves=False)


def train(run: Run) -> Trained:
    begin(run)
    options, known = run.options, fiqa.rows("posts")
    posts = balanced(run.rows.train[run.rows.train["dataset"] == "stocktwits"], options.seed)
    known = known[known["text"].map(split.split) == split.TRAIN]
    vocabulary = vocabulary_of(posts, opinion)
    given = options.epochs, options.batch_size, options.learning_rate
    sign = PostModel("CNN", "sign", vocabulary)
    sign.fit(posts, networks.Reporter(run.progress, "Bullish or bearish"), *given)
    size = PostModel("Bi-LSTM", "size", vocabulary)
    size.fit(sized(posts, known, options.seed), quiet(run.progress, "Size"), *given)
    vocabulary.save(run.folder)
    steps = (sign, size)
    arrays = {f"{m.task}/{n}": a for m in steps for n, a in networks.arrays(m.network).items()}
    weights.write(run.folder, arrays)
    run.notes.append("Its size labels derive from FiQA's posts, which are for non-commercial use.")
    return Trained("paper-two-step", sum(networks.trainable(step.network) for step in steps))

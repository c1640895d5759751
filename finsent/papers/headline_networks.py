"""`paper-cnn` and `paper-lstm`."""

from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
import pandas as pd

from finsent.arrays import Ints
from finsent.models import weights
from finsent.papers import networks, word_vectors
from finsent.papers.headline_text import all_words, content_words
from finsent.papers.sequences import HEADLINE_LENGTH, Vocabulary
from finsent.tasks.labels import to_indices
from finsent.training.device import begin
from finsent.training.run import Run, Trained

_KEPT_VECTORS = 20_000


def _fit(
    run: Run,
    network: keras.Model,
    vocabulary: Vocabulary,
    prepare: Callable[[str], list[str]],
    rate: float,
    epochs: int,
    *stopping: keras.callbacks.Callback,
) -> Trained:
    def encoded(rows: pd.DataFrame) -> tuple[Ints, Ints]:
        tokenised = [prepare(text) for text in rows["text"]]
        ids, owners = vocabulary.windows(tokenised, HEADLINE_LENGTH, left=run.model == "paper-lstm")
        return ids, to_indices(rows["label"], run.labels)[owners]

    optimizer = keras.optimizers.Adam(run.options.learning_rate or rate)
    network.compile(optimizer, "sparse_categorical_crossentropy", metrics=["accuracy"])
    network.fit(
        *encoded(run.rows.train),
        validation_data=encoded(run.rows.validation) if len(run.rows.validation) else None,
        batch_size=run.options.batch_size or 32,
        epochs=run.options.epochs or epochs,
        callbacks=[networks.Reporter(run.progress, "Training"), *stopping],
        verbose=0,
    )
    vocabulary.save(run.folder)
    weights.write(run.folder, networks.arrays(network))
    return Trained(run.model, networks.trainable(network))


def train_cnn(run: Run) -> Trained:
    run.progress.step("Preparing word vectors", 0)
    if path := run.options.vectors:
        vectors = word_vectors.from_file(path)
        run.used["vectors"] = Path(path).name
        run.notes.append(f"Word vectors from {Path(path).name}.")
    else:
        vectors, count = word_vectors.from_workspace(30_000, word_vectors.WIDTH, run.options.seed)
        run.notes.append(
            f"Word vectors: word2vec trained on {count:,} of the workspace's texts, starting from "
            "the bundled encoder's pretrained word pieces."
        )
    begin(run)
    own = Vocabulary.of([content_words(text) for text in run.rows.train["text"]]).words
    common = [word for word in vectors.index_to_key[:_KEPT_VECTORS] if word.islower()]
    vocabulary = Vocabulary(list(dict.fromkeys([*own, *common])))
    table = run.rng().normal(0, vectors.vectors.std(), (len(vocabulary), vectors.vector_size))
    table[0] = 0
    for at, word in enumerate(vocabulary.words, 1):
        if word in vectors:
            table[at] = vectors[word]
    table *= 0.25 / table.std()
    stopping = keras.callbacks.EarlyStopping(patience=3)
    network = networks.headline_cnn(table.astype(np.float32))
    return _fit(run, network, vocabulary, content_words, 0.00025, 40, stopping)


def train_lstm(run: Run) -> Trained:
    begin(run)
    tokenised = [all_words(text) for text in run.rows.train["text"]]
    vocabulary = Vocabulary.of(tokenised, networks.LSTM_VOCABULARY)
    return _fit(run, networks.headline_lstm(), vocabulary, all_words, 0.001, 4)

"""How well the queues spend attention. Needs the corpora: `python -m benchmarks.queues`."""

import numpy as np
import pandas as pd

from finsent.arrays import softmax
from finsent.labelling import label_issues
from finsent.models import regression
from finsent.store import datasets, items
from finsent.tasks.labels import one_hot, to_indices
from finsent.tasks.sentiment import LABELS

_START, _STEP, _SEEDS = 60, 60, 5


def _phrasebank(split: str) -> pd.DataFrame:
    return items.of_split(datasets.get("phrasebank"), split, 10_000)


def flipped_among_first(count: int, seed: int) -> int:
    """Flip 5% of PhraseBank's training labels, and count those at the head of the queue."""
    rows, rng = _phrasebank("train"), np.random.default_rng(seed)
    flipped = rng.permutation(len(rows)) < len(rows) // 20
    labels = (to_indices(rows["label"], LABELS) + flipped * rng.integers(1, 3, len(rows))) % len(
        LABELS
    )
    scored = label_issues.scores(rows["text"].tolist(), [LABELS[at] for at in labels], LABELS)
    return int(flipped[scored["error_probability"].nlargest(count).index].sum())


def learning_curve(seed: int, *, least_confident: bool) -> list[float]:
    """Test accuracy of `lr` as it is retrained after each round of labelling."""
    pool, test = _phrasebank("train"), _phrasebank("test")
    lexicon, x = regression.vectorise(pool["text"].tolist())
    x_test, targets = (
        regression.encode(test["text"].tolist(), lexicon),
        one_hot(pool["label"], LABELS),
    )
    order, curve = np.random.default_rng(seed).permutation(len(pool)), []
    for known in range(_START, 2000, _STEP):
        kernel, bias = regression.regress(x[order[:known]], targets[order[:known]], np.ones(known))
        curve.append(
            np.mean((x_test @ kernel + bias).argmax(axis=1) == to_indices(test["label"], LABELS))
        )
        if least_confident:
            rest = order[known:]
            order[known:] = rest[softmax(x[rest] @ kernel + bias).max(axis=1).argsort()]
    return curve


def main() -> None:
    from benchmarks.workspace import scratch
    from finsent.corpora import fetch

    with scratch():
        fetch.add("phrasebank")
        print("Flipped among the first 100:", [flipped_among_first(100, s) for s in range(_SEEDS)])
        for name, active in (("random order", False), ("least confident", True)):
            curves = [learning_curve(seed, least_confident=active) for seed in range(_SEEDS)]
            mean = np.mean(curves, axis=0)
            needed = {
                goal: int(_START + _STEP * np.argmax(mean >= goal)) if mean.max() >= goal else None
                for goal in (0.72, 0.75, 0.77)
            }
            print(f"Labels to reach an accuracy, {name}: {needed}")


if __name__ == "__main__":
    main()

"""A dataset's own models beside SetFit. Needs the corpora: `python -m benchmarks.dataset_models`.

Each run is the whole command `finsent train M --for D`, start-up and cross-validation included.
"""

import argparse
import json
import resource
import subprocess
import time
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.metrics import f1_score

import finsent
from benchmarks import few_labels
from benchmarks.harness import FINSENT
from benchmarks.workspace import scratch
from finsent.corpora import fetch, sample
from finsent.corpora.catalogue import CORPORA
from finsent.store import importing

_PUBLISHED = "published"
_FOMC_TRAINING_ROWS = 1984


def _rows(name: str, size: str, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """To learn from, and to test on."""
    if size != _PUBLISHED:
        return few_labels.labelled(name, int(size), seed), few_labels.tested(name)
    rows = fetch.read(CORPORA["fomc"])
    return rows[:_FOMC_TRAINING_ROWS], rows[_FOMC_TRAINING_ROWS:]


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _ours(model: str, name: str, size: str, seed: int, kept: Path) -> dict[str, Any]:
    result = kept / f"{model}-{name}-{size}-{seed}.json"
    if not result.exists():
        learnt, tested = _rows(name, size, seed)
        labels = tuple(sorted(set(few_labels.corpus(name)["label"])))
        with scratch():
            sample.ensure()
            importing.add("d", [learnt[["text", "label"]]], labels=labels, train_only=True)
            started, spent = time.perf_counter(), _children_seconds()
            command = [FINSENT, "train", model, "--for", "d", "--seed", str(seed)]
            subprocess.run(command, check=True, capture_output=True)
            times = {"wall": time.perf_counter() - started, "cpu": _children_seconds() - spent}
            answers = finsent.predict(tested["text"], for_dataset="d")[f"{model}_label"]
        kept.mkdir(parents=True, exist_ok=True)
        result.write_text(json.dumps(times | {"answers": answers.fillna("").tolist()}))
    return dict(json.loads(result.read_bytes()))


def _figures(model: str, name: str, size: str, seed: int, asked: argparse.Namespace) -> pd.Series:
    """A text with no verdict counts as wrong."""
    if model == "setfit":
        run = few_labels.setfit(
            asked.setfit, name, int(size), seed, asked.kept, hastened=asked.hastened
        )
    else:
        run = _ours(model, name, size, seed, asked.kept)
    truth = _rows(name, size, seed)[1]["label"]
    return pd.Series(
        {
            "accuracy": truth.eq(run["answers"]).mean(),
            "weighted F1": f1_score(truth, run["answers"], average="weighted"),
            "seconds": run["wall"],
            "processor seconds": run["cpu"],
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kept", type=Path, help="A folder for results; a run resumes from it.")
    parser.add_argument("--corpora", nargs="+", default=["fomc", "stocktwits"])
    parser.add_argument("--sizes", nargs="+", default=["50", "200", "1000", _PUBLISHED])
    parser.add_argument("--models", nargs="+", default=["quick", "transformer"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--setfit", help="The Python of an environment with torch and setfit.")
    parser.add_argument("--hastened", action="store_true", help="SetFit with little padding.")
    asked = parser.parse_args()
    for size in asked.sizes:
        peers = ["setfit"] if asked.setfit and size != _PUBLISHED else []
        for name in ["fomc"] if size == _PUBLISHED else asked.corpora:
            for model in asked.models + peers:
                runs = pd.DataFrame(
                    _figures(model, name, size, s, asked) for s in range(asked.seeds)
                )
                means = ", ".join(f"{what} {value:.3f}" for what, value in runs.mean().items())
                each = runs["accuracy"].round(3).tolist()
                print(f"{name}, {size} labels, {model}: {means}; by seed {each}", flush=True)


if __name__ == "__main__":
    main()

"""What an update learns from corrections, and what it costs. Needs the corpora.

python -m benchmarks.updates conventions [--model M] [--seeds 3] [--kinds tuning] [--quick]
python -m benchmarks.updates mistakes [--model M]
python -m benchmarks.updates companies
"""

import subprocess
import time
import tomllib
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd
import psutil
import typer

from benchmarks.harness import FINSENT
from benchmarks.workspace import scratch
from finsent.corpora import fetch
from finsent.corpora.catalogue import CORPORA, NEWS
from finsent.models import companies, versions
from finsent.models.registry import BEST, EVERYDAY
from finsent.store import corrections
from finsent.tasks.labels import most_likely
from finsent.tasks.sentiment import LABELS
from finsent.text import split

_MISTAKES, _COMPANY_MISTAKES = 50, 30
_COMPANY_CORPORA = ("finentity", "sentfin-entities")
_MOST_COMPANIES = 1000

cli = typer.Typer()


@cache
def _rows(names: tuple[str, ...], part: str) -> pd.DataFrame:
    with scratch():
        rows = pd.concat(fetch.read(CORPORA[name]).assign(corpus=name) for name in names)
    return rows[rows["text"].map(split.split) == part].reset_index(drop=True)


def _right(version: str, rows: pd.DataFrame) -> pd.Series:
    model, texts = versions.load(version), rows["text"].tolist()
    if "company" in rows and rows["company"].notna().all():
        probabilities = companies.judge(model, texts, rows["company"].tolist())
    else:
        probabilities = model.best_guess(texts)
    return most_likely(probabilities, LABELS) == rows["label"]


def _update(model: str, seed: int) -> tuple[str, str]:
    """The new version, and how the command went."""
    started, used = time.perf_counter(), psutil.Process().cpu_times().children_user
    subprocess.run([FINSENT, "train", model, f"--seed={seed}"], check=True, capture_output=True)
    seconds = time.perf_counter() - started
    used = psutil.Process().cpu_times().children_user - used
    card = versions.cards(model)[0]
    objection = card.comparison and card.comparison.objection
    state = "activated" if versions.active()[model] == card.version else f"REFUSED: {objection}"
    return card.version, f"{seconds:.0f} s ({used:.0f} s of processor), {state}"


def _measure(
    model: str,
    sets: dict[str, pd.DataFrame],
    others: pd.DataFrame,
    runs: list[tuple[bool, int]],
) -> None:
    """Learn `sets["corrections"]` once for each run: whether the corpora are added, and a seed."""
    with scratch():
        before = {name: _right(model, rows).mean() for name, rows in sets.items()}
        others_before = _right(model, others).astype(int) if len(others) else None
    for with_corpora, seed in runs:
        with scratch():
            for name in NEWS if with_corpora else ():
                fetch.add(name)
            for row in sets["corrections"].to_dict("records"):
                company = row["company"] if pd.notna(row.get("company")) else None
                corrections.correct(row["text"], row["label"], "benchmark", company=company)
            version, outcome = _update(model, seed)
            figures = [
                f"{name} {before[name]:.0%} -> {_right(version, rows).mean():.0%}"
                for name, rows in sets.items()
            ]
            if others_before is not None:
                change = (_right(version, others) - others_before).groupby(others["corpus"]).mean()
                figures += [f"{corpus} {100 * points:+.1f}" for corpus, points in change.items()]
        corpora = "with" if with_corpora else "without"
        print(f"{model}, {corpora} the corpora, seed {seed}: {outcome};", *figures, flush=True)


@cli.command()
def conventions(
    model: list[str] | None = None, seeds: int = 3, kinds: str = "reported", quick: bool = False
) -> None:
    """Corrections of eight kinds of event. --quick leaves the corpora unscored, for timing."""
    path = Path(__file__).with_name("conventions") / f"{kinds}.toml"
    events = tomllib.loads(path.read_text(encoding="utf-8")).values()
    sets = {
        part: pd.DataFrame(
            {"text": text, "label": kind["label"]} for kind in events for text in kind[part]
        )
        for part in ("corrections", "rewordings")
    }
    others = _rows(NEWS, split.TEST if kinds == "reported" else split.VALIDATION)
    runs = [(with_corpora, seed) for seed, with_corpora in product(range(seeds), (False, True))]
    for name in model or EVERYDAY:
        _measure(name, sets, others.head(0) if quick else others, runs)


def _first_mistakes(model: str, rows: pd.DataFrame, count: int) -> pd.DataFrame:
    pool = rows.sample(count * 16, random_state=0)
    with scratch():
        return pool[~_right(model, pool)].head(count)


@cli.command()
def mistakes(model: list[str] | None = None) -> None:
    """Corrections with nothing in common: validation rows that the model gets wrong."""
    for name in model or EVERYDAY:
        wrong = _first_mistakes(name, _rows(NEWS, split.VALIDATION), _MISTAKES)
        _measure(name, {"corrections": wrong}, _rows(NEWS, split.TEST), [(False, 0)])


@cli.command("companies")
def company_mistakes() -> None:
    """Validation companies that the transformer gets wrong, and the loss on test companies."""
    validation, test = (
        _rows(_COMPANY_CORPORA, part).dropna(subset="company")
        for part in (split.VALIDATION, split.TEST)
    )
    wrong = _first_mistakes(BEST, validation, _COMPANY_MISTAKES)
    others = test.groupby("corpus").head(_MOST_COMPANIES)
    _measure(BEST, {"corrections": wrong}, others, [(False, 0)])


if __name__ == "__main__":
    cli()

"""The figures that `finsent evaluate` prints."""

import json
from typing import Any

import numpy as np

from finsent.cli import terminal
from finsent.evaluation import companies, metrics, report
from finsent.models.base import Model
from finsent.models.card import Specialised
from finsent.store.datasets import SAMPLE, Dataset

Report = dict[str, Any]


def measure(model: Model, dataset: Dataset, against: str | None, *, strict: bool) -> Report | None:
    """Of its texts, and under `companies` of its companies.

    A dataset that labels only companies is an error for a model without them if `strict`.
    """
    rows = report.held_out(dataset)
    named = rows.dropna(subset="company")
    if against != "corrected":
        named = named.assign(label=named["original_label"].fillna(named["label"]))
    named = named.dropna(subset="label")
    if named.empty or not (model.card.finds_companies and dataset.is_sentiment):
        has_texts = rows["company"].isna().any()
        return report.evaluate(model, dataset, against) if has_texts or strict else None
    figures: Report = {"version": model.card.version, "dataset": dataset.name}
    if rows["company"].isna().any():
        figures = report.evaluate(model, dataset, against)
    complete = companies.names_every_company(dataset)
    return figures | {"companies": companies.evaluate(model, named, complete=complete).model_dump()}


def _interval(figures: Report, name: str) -> metrics.Estimate:
    return metrics.Estimate(figures[name], *figures[f"{name}_interval"])


def _accuracy(matrix: list[list[int]]) -> str:
    return str(metrics.accuracy(np.array(matrix))) if np.sum(matrix) else ""


def _show_texts(reports: list[Report]) -> None:
    terminal.table(
        ["dataset", "labels", "rows", "accuracy", "macro-F1", "majority", "calibration error"],
        [
            (
                *(figures[name] for name in ("dataset", "against", "rows")),
                *(str(_interval(figures, name)) for name in ("accuracy", "macro_f1")),
                *(f"{figures[name]:.3f}" for name in ("majority_baseline", "calibration_error")),
            )
            for figures in reports
        ],
    )
    if left_out := sum(figures["rows_without_verdict"] for figures in reports):
        terminal.say(f"Rows with no verdict, which are left out: {left_out:,}.")


def _show_companies(by_dataset: dict[str, Report]) -> None:
    terminal.table(
        ["dataset", "companies", "accuracy", "where they conflict", "finding, F1"],
        [
            (
                name,
                np.sum(figures["judged"]),
                _accuracy(figures["judged"]),
                _accuracy(figures["conflicting"]),
                str(metrics.Estimate(*figures["finding"]["f1"])) if figures["finding"] else "",
            )
            for name, figures in by_dataset.items()
        ],
    )


def show(reports: list[Report]) -> None:
    if of_texts := [figures for figures in reports if "accuracy" in figures]:
        _show_texts(of_texts)
    if named := {each["dataset"]: each["companies"] for each in reports if "companies" in each}:
        _show_companies(named)
    if any(figures["dataset"] == SAMPLE for figures in reports):
        terminal.say("The sample is model-written and model-labelled: a demonstration only.")


def show_trained(version: str, dataset: Dataset, own: Specialised, *, as_json: bool) -> None:
    """For a dataset with no test rows, what training measured."""
    accuracy, *interval = own.accuracy
    figures = {
        "version": version,
        "dataset": dataset.name,
        "cross_validated": own.is_cross_validated,
        "rows": len(own.is_right),
        "accuracy": accuracy,
        "accuracy_interval": interval,
        "majority_baseline": own.majority,
    }
    print(json.dumps(figures, indent=1) if as_json else "\n".join(own.lines()))

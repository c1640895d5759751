"""Fills in a new version's card. Validation rows decide; test rows are read only to report."""

import pandas as pd

from finsent.evaluation import metrics, report
from finsent.evaluation.companies import evaluate, names_every_company
from finsent.models import companies, versions
from finsent.models.base import Model, has_verdict
from finsent.models.linear import LinearModel
from finsent.models.neural import NeuralModel
from finsent.models.registry import BEST, recipe
from finsent.store import datasets
from finsent.tasks.labels import to_indices
from finsent.training import calibration, gate
from finsent.training.run import Run

_LEAST_TO_CALIBRATE = 200
# An update of the transformer has two minutes, and scoring a row takes it 4 ms.
_UPDATE_ROWS = {BEST: 800}
_UPDATE_COMPANIES = 300


def _most_rows(run: Run) -> int:
    return _UPDATE_ROWS.get(run.model, gate.MOST_ROWS) if run.parent else gate.MOST_ROWS


def _sample(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    return rows.sample(min(len(rows), most), random_state=0)


def calibrate(run: Run, new: Model) -> None:
    run.progress.step("Calibrating", 0)
    card, validation = new.card, _sample(run.rows.validation, _most_rows(run))
    if run.parent:
        card.temperature = run.parent.card.temperature
        card.company_temperature = run.parent.card.company_temperature
        if doubt := run.parent.doubt:
            doubt.write(new.folder)
            new.doubt = doubt
    if len(validation):
        output = new.forward(validation["text"].tolist())
        logits, truth = output.logits, to_indices(validation["label"], run.labels)
        card.validation_accuracy = float((logits.argmax(axis=1) == truth).mean())
        if len(validation) >= _LEAST_TO_CALIBRATE and recipe(run.model).everyday:
            doubted = logits if output.doubts is None else logits / output.doubts[:, None]
            card.temperature = metrics.temperature(doubted, truth)
            if not run.parent and isinstance(new, LinearModel | NeuralModel):
                calibration.by_kind(new, run.rows.train, validation, logits, truth)
    named = _sample(run.rows.validation_companies.dropna(subset="company"), gate.MOST_ROWS)
    if card.finds_companies and not run.parent and len(named) >= _LEAST_TO_CALIBRATE:
        logits = companies.logits_for(new, named["text"].tolist(), named["company"].tolist())
        judged, truth = has_verdict(logits), to_indices(named["label"], run.labels)
        card.company_temperature = metrics.temperature(logits[judged], truth[judged])


def compare(run: Run, new: Model) -> None:
    """A rebuild whose company head is poor is still of use for texts, so only that head goes."""
    run.progress.step("Comparing with the active version", 0.3)
    card, objection = new.card, None
    if card.finds_companies:
        most = _UPDATE_COMPANIES if run.parent else gate.MOST_ROWS
        objection = gate.company_objection(companies.model(), new, run.rows, most)
    if objection and not run.parent:
        card.notes.append(
            f"Its company head is not used, since {objection}. The bundled transformer judges "
            "companies; an update of that one learns their labels."
        )
        card.finds_companies, objection = False, None
    card.comparison = gate.compare(versions.load(run.model), new, run.rows, most=_most_rows(run))
    card.comparison.objection = card.comparison.objection or objection


def test(run: Run, new: Model) -> None:
    run.progress.step("Measuring", 0.6)
    used = {*run.rows.train["dataset"], *run.rows.companies["dataset"]}
    for name, dataset in datasets.every().items():
        if name not in used or dataset.train_only:
            continue
        rows = report.held_out(dataset)
        # As the published figures are: against a corpus's own labels, whatever was corrected.
        rows = rows.assign(label=rows["original_label"].fillna(rows["label"]))
        if len(texts := rows[rows["company"].isna()]):
            probabilities = new.probabilities(texts["text"].tolist())
            matrix = report.matrix_of(probabilities, texts["label"], run.labels)
            new.card.test_matrices[name] = matrix.tolist()
        if new.card.finds_companies and len(named := rows.dropna(subset="company")):
            complete = names_every_company(dataset)
            new.card.company_figures[name] = evaluate(new, named, complete=complete)

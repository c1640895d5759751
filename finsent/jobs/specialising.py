"""Starts the job that trains a dataset's own models."""

import json
from collections.abc import Sequence

from finsent.jobs import control
from finsent.labelling import given
from finsent.store import jobs
from finsent.store.datasets import Dataset
from finsent.store.schema import Job
from finsent.training.specialising import rows


def start(dataset: Dataset, models: Sequence[str]) -> Job:
    """Asking again while it runs gives the same job."""
    rows.usable(given.labelled(dataset), dataset)  # Refuses now what the job would fail on later.
    return control.for_dataset(jobs.SPECIALISE, dataset, json.dumps(list(models)), again=True)


def latest(dataset: Dataset) -> Job | None:
    control.unfinished()  # Marks a job whose process is gone as failed.
    return next(iter(jobs.recent(jobs.SPECIALISE, str(dataset.id), 1)), None)

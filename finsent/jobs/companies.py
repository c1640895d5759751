"""Keeps the Companies page's results up to date: at once for a few new rows, or else by a job."""

import json

from finsent.analysis import company_scoring
from finsent.jobs import control
from finsent.progress import Progress
from finsent.store import company_runs, jobs
from finsent.store.datasets import Dataset
from finsent.store.schema import Job

# So many headlines are scored in about the time that a job takes to start.
_MOST_AT_ONCE = 1500
_SECONDS_AT_ONCE = 3


def keep_up(dataset: Dataset, *, again: bool = False) -> Job | None:
    """The job for the rows that remain, if any do. One that stopped is only started `again`."""
    if not control.is_running(jobs.COMPANIES, dataset):
        company_scoring.relink(dataset)
        if 0 < company_scoring.standing(dataset).waiting <= _MOST_AT_ONCE:
            company_scoring.catch_up(dataset, Progress(), _SECONDS_AT_ONCE)
    standing = company_scoring.standing(dataset)
    if not standing.waiting:
        return None
    state = json.dumps([dataset.revision, standing.version])
    job = control.for_dataset(jobs.COMPANIES, dataset, state, again=again)
    # It was done for a state that has come round again, as when a version is activated anew.
    is_stale = job.state == jobs.DONE and company_scoring.standing(dataset).waiting
    return control.for_dataset(jobs.COMPANIES, dataset, state, again=True) if is_stale else job


def after_import(dataset: Dataset) -> None:
    """Only a dataset that has been looked at by company is worth the work unasked."""
    if company_runs.of(dataset):
        keep_up(dataset)

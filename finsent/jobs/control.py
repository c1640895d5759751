"""Starts, watches and cancels jobs."""

import contextlib
import json
import shutil
import subprocess
import sys
import threading
from datetime import timedelta
from pathlib import Path

import pandas as pd
import psutil
from filelock import FileLock

from finsent.errors import DISK_FULL
from finsent.models import versions
from finsent.models.registry import everyday, recipe
from finsent.settings import MEGABYTE, settings
from finsent.store import jobs
from finsent.store.datasets import Dataset
from finsent.store.schema import Job, now
from finsent.training import rows
from finsent.training.options import Options

_WORKER = "finsent.jobs.worker"
_TIME_TO_START = timedelta(seconds=30)
_FULL_DISK_BYTES = 50 * MEGABYTE  # With less free than this, a dead job is put down to the disk.
_START_UP_SECONDS = 15
# Windows ends every process of a console that closes, and has no sessions to leave it by.
_OWN_CONSOLE = 0
if sys.platform == "win32":
    _OWN_CONSOLE = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP


def _starting() -> FileLock:
    """Two clicks at once, in any tabs or processes, must not both find that nothing runs."""
    return FileLock(settings().folder("locks") / "jobs")


def log_file(job: int) -> Path:
    return settings().folder("logs") / f"job-{job}.log"


def _start(kind: str, subject: str, options: str, *, activate: bool = False) -> int:
    job = jobs.create(kind, subject, options, activate=activate)
    with log_file(job).open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", _WORKER, str(job)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=settings().environment(),
            start_new_session=True,
            creationflags=_OWN_CONSOLE,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    jobs.update(job, process=process.pid)
    return job


def train(model: str, options: Options, *, activate: bool) -> int:
    """Asking for a run that is waiting or under way already gives that run's job."""
    rows.chosen(model, options)
    if rows.updated(model, options) is None:
        rows.gather(model, options)  # Refuses now what the job would fail on later.
    wanted = jobs.TRAIN, model, options.model_dump_json(), activate
    with _starting():
        for job in unfinished():
            if (job.kind, job.subject, job.options, job.activate) == wanted:
                return job.id
        return _start(*wanted[:3], activate=activate)


def _process(job: Job) -> psutil.Process | None:
    """The job's own process: its number alone may have passed to another program."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(job.process) if job.process else None
        if process and process.cmdline()[-2:] == [_WORKER, str(job.id)]:
            return process
    return None


def unfinished() -> list[Job]:
    """Open jobs, newest first. One whose process is gone is marked as failed here."""
    alive = []
    for job in jobs.unfinished():
        if _process(job) or (not job.process and now() - job.created < _TIME_TO_START):
            alive.append(job)
            continue
        full = shutil.disk_usage(settings().folder()).free < _FULL_DISK_BYTES
        killed = (
            "Its process was killed, perhaps for lack of memory or by a restart. Start it again."
        )
        jobs.update(job.id, state=jobs.FAILED, message=DISK_FULL if full else killed)
    return alive


def cancel(job: int) -> None:
    if jobs.update(job, state=jobs.CANCELLED) and (process := _process(jobs.get(job))):
        with contextlib.suppress(psutil.Error):
            # On Windows, a virtual environment's Python runs the real one as its child.
            for each in (*process.children(recursive=True), process):
                each.kill()


def is_running(kind: str, dataset: Dataset) -> bool:
    return any((job.kind, job.subject) == (kind, str(dataset.id)) for job in unfinished())


def for_dataset(kind: str, dataset: Dataset, state: str, *, again: bool = False) -> Job:
    """The job for this `state` of the dataset and the models. One for another state gives way."""
    subject = str(dataset.id)
    with _starting():
        is_open = is_running(kind, dataset)
        latest = next(iter(jobs.recent(kind, subject, 1)), None)
        if latest and latest.options == state and (is_open or not again):
            return latest
        if latest:
            cancel(latest.id)
        return jobs.get(_start(kind, subject, state))


def score(dataset: Dataset, *, again: bool = False) -> Job:
    """The job that scores the dataset with the active versions; started if there is none."""
    active = versions.active()
    state = json.dumps([dataset.revision, *(active.get(model) for model in everyday())])
    return for_dataset(jobs.SCORE, dataset, state, again=again)


def estimate_seconds(model: str, options: Options, labels: pd.DataFrame) -> int:
    """From the recipe's figures, the standing `labels`, and this workspace's quickest update."""
    figures, count = recipe(model), rows.count_to_learn(model, options, labels)
    if rows.updated(model, options) is None:
        return int(_START_UP_SECONDS + count / figures.rows_a_second)
    earlier = [card.seconds for card in versions.cards(model) if card.parent]
    least = min([*earlier, figures.update_seconds])
    return round(least + count / figures.update_rows_a_second)

"""Runs one job: `python -m finsent.jobs.worker NUMBER`."""

import json
import sys
import time
import traceback

import psutil

from finsent.errors import cause
from finsent.jobs import control
from finsent.models import versions
from finsent.progress import Epoch, Progress
from finsent.store import datasets, jobs
from finsent.store.schema import Job
from finsent.training.options import Options

_REPORT_SECONDS = 0.5
_NICER_BY, _NICEST = 10, 19


class JobProgress(Progress):
    def __init__(self, job: int) -> None:
        super().__init__()
        self.job, self.stage, self.reported = job, "", 0.0

    def step(self, stage: str, fraction: float) -> None:
        if stage != self.stage:
            print(stage, flush=True)
        elif time.monotonic() - self.reported < _REPORT_SECONDS:
            return
        self.stage, self.reported = stage, time.monotonic()
        if not jobs.update(self.job, stage=stage, fraction=fraction, device=self.device):
            raise SystemExit  # Cancelled.

    def epoch(self, epoch: Epoch) -> None:
        super().epoch(epoch)
        jobs.update(self.job, curves=json.dumps([point.model_dump() for point in self.curves]))


def _train(job: Job, progress: Progress) -> None:
    from finsent.training.build import build

    card = build(job.subject, Options.model_validate_json(job.options), progress)
    objection = card.comparison and card.comparison.objection
    if jobs.update(job.id, version=card.version) and job.activate and not objection:
        versions.activate(card.version)


def _specialise(job: Job, progress: Progress) -> None:
    from finsent.training.specialising.build import specialise

    for model in json.loads(job.options):
        specialise(model, datasets.by_id(int(job.subject)), Options(), progress)


def _score(job: Job, progress: Progress) -> None:
    from finsent.labelling.scoring import score

    score(datasets.by_id(int(job.subject)), progress)


def _score_companies(job: Job, progress: Progress) -> None:
    from finsent.analysis.company_scoring import catch_up

    catch_up(datasets.by_id(int(job.subject)), progress)


_WORK = {
    jobs.TRAIN: _train,
    jobs.SPECIALISE: _specialise,
    jobs.SCORE: _score,
    jobs.COMPANIES: _score_companies,
}


def _give_way() -> None:
    """Below the app, so that pages stay quick while a job takes every core."""
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(min(process.nice() + _NICER_BY, _NICEST))


def main(number: int) -> None:
    _give_way()
    job = jobs.get(number)
    try:
        while any(other.kind == job.kind and other.id < number for other in control.unfinished()):
            time.sleep(1)
        if jobs.update(number, state=jobs.RUNNING):
            _WORK[job.kind](job, JobProgress(number))
            jobs.update(number, state=jobs.DONE, fraction=1.0)
    except Exception as error:
        jobs.update(number, state=jobs.FAILED, message=cause(error))
        traceback.print_exc()


if __name__ == "__main__":
    main(int(sys.argv[1]))

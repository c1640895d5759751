"""The records of background jobs."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session

from finsent.store import database
from finsent.store.schema import Job

TRAIN, SPECIALISE, SCORE, COMPANIES = "train", "specialise", "score", "companies"
QUEUED, RUNNING, DONE, FAILED, CANCELLED = "queued", "running", "done", "failed", "cancelled"
OPEN = (QUEUED, RUNNING)


def create(kind: str, subject: str, options: str, *, activate: bool = False) -> int:
    values = {"kind": kind, "subject": subject, "options": options, "activate": activate}
    with database.writing() as connection:
        insert = sa.insert(Job).values(state=QUEUED, **values).returning(Job.id)
        return connection.execute(insert).scalar_one()


def update(job: int, **values: Any) -> bool:
    """Change a job that is still open. One that has ended stays as it ended."""
    with database.writing() as connection:
        change = sa.update(Job).where(Job.id == job, Job.state.in_(OPEN)).values(values)
        return bool(connection.execute(change).rowcount)


def _select(*conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Job]:
    with Session(database.engine()) as session:
        query = sa.select(Job).where(*conditions).order_by(Job.id.desc()).limit(limit)
        return list(session.scalars(query))


def get(job: int) -> Job:
    return _select(Job.id == job)[0]


def recent(kind: str, subject: str | None = None, limit: int = 20) -> list[Job]:
    about = sa.true() if subject is None else Job.subject == subject
    return _select(Job.kind == kind, about, limit=limit)


def unfinished() -> list[Job]:
    return _select(Job.state.in_(OPEN))

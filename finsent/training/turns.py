"""Makes runs wait for each other, across processes."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from finsent.progress import Progress
from finsent.settings import settings


@contextmanager
def turn(name: str, progress: Progress) -> Iterator[None]:
    """One run at a time for each name. A run that waits can still be cancelled."""
    lock = FileLock(settings().folder("locks") / name)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress.step("Waiting for another run to finish", 0)
    try:
        yield
    finally:
        lock.release()
